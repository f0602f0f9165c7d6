"""The manual's examples run, its links lead somewhere, and its tables are those of the code."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from in_process import run, texture, write
from PIL import Image

import formspec_anim
from formspec_anim.base.color import parse_color
from formspec_anim.base.errors import FormspecError
from formspec_anim.cli import cli
from formspec_anim.form.elements import images, registry
from formspec_anim.lint.rules import structure
from formspec_anim.media.scene.recording import RecordedForm, write_recording
from formspec_anim.playing.story.script import STEP_TYPES
from formspec_anim.project import places

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    fenced = r"^```(\w*)(?: file=(\S+))?\n(.*?)^```"
    return re.findall(fenced, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def calls(language, text, program="formspec-anim"):
    lines = text.replace("\\\n", "").splitlines() if language == "sh" else ()
    words = (shlex.split(line, comments=True) for line in lines)
    return [each[1:] for each in words if each[:1] == [program]]


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    """A folder with what the guides take their reader to have."""
    (folder := tmp_path / "cauldron").mkdir()
    monkeypatch.chdir(folder)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    for name in "oven.formspec", "forms/oven.formspec":
        write(name, "formspec_version[6]\nsize[4,2]\nbutton[0.5,0.5;3,1;start;Start]\n")
    write(
        "furnace.formspec",
        "formspec_version[6]size[5,4]button[1,0.5;3,1;craft;Craft]field[1,2.5;2,1;query;;]"
        "animated_image[3,2.5;1,1;icon;air.png;1;0]",
    )
    write("animations.toml", '[sequences.spin]\ntexture = "gear"\nframes = 8\ndurations = [50]\n')
    for clip, frames in ("gear", 8), ("gear_start", 3), ("dial", 2):
        for frame in range(1, frames + 1):
            texture(f"textures/{clip}_{frame}.png", (30 * frame, 0, 0), (16, 16))
    texture("textures/spark.png", "yellow")
    (tmp_path / "default").mkdir()
    (folder / "docs").mkdir()


def copy_the_example_mod():
    unwanted = shutil.ignore_patterns("*.toml", "docs", ".*")
    shutil.copytree(ROOT / "docs/example_mod", ".", ignore=unwanted, dirs_exist_ok=True)


def example(name, language, number=0):
    found = [text for each, _, text in blocks(ROOT / f"docs/{name}.md") if each == language]
    return found[number]


def prints_as_shown(console):
    for session in console.split("$ formspec-anim ")[1:]:
        line, _, printed = session.partition("\n")
        output = run(*shlex.split(line), status=int("error[" in printed)).output
        assert output.replace(os.sep, "/") == printed.replace(os.sep, "/")


def follow(name):
    """Does all that a page shows. A `console` block has what each command prints."""
    scope = {}
    for language, file, text in blocks(ROOT / f"docs/{name}.md"):
        if file:
            write(file, text)
        elif language == "python":
            exec(text, scope)
        elif language == "console":
            prints_as_shown(text)
        for words in calls(language, text):
            assert "warning" not in run(*map(os.path.expanduser, words)).output
        for words in calls(language, text, "pytest"):
            subprocess.run([sys.executable, "-m", "pytest", *words], check=True)


@pytest.fixture
def no_browser(monkeypatch):
    pytest.importorskip("watchfiles")
    monkeypatch.setattr("formspec_anim.preview.server.USUAL_PORT", 0)
    monkeypatch.setattr("formspec_anim.preview.server.Server.serve_forever", lambda server: None)
    monkeypatch.setattr("webbrowser.open", lambda url: None)


def test_the_readme_shows_what_check_prints(server, monkeypatch):
    monkeypatch.chdir(ROOT)
    prints_as_shown(example("../README", "console"))


def test_the_readmes_story_empties_the_chest_until_its_advice_is_taken(server, tmp_path):
    mod = shutil.copytree(ROOT / "docs/chest_mod", tmp_path / "chest")
    steps = example("../README", "console").partition("story:\n")[2].partition("\n\n")[0]
    robbed = """lua 'assert(player:get_inventory():contains_item("main", "chest:gold 8"))'"""
    story = write(mod / "bug.story", f"{steps}\n{robbed}\n")
    run("check", story)
    refusal = "{allow_metadata_inventory_take = function() return 0 end}"
    with (mod / "init.lua").open("a") as lua:
        lua.write(f'core.override_item("chest:locked", {refusal})\n')
    assert "assertion failed" in run("check", story, status=1).output


def test_the_readmes_commands_need_only_a_mod(server, no_browser, tmp_path, monkeypatch):
    unwanted = shutil.ignore_patterns("*.story")
    monkeypatch.chdir(shutil.copytree(ROOT / "docs/first_mod", tmp_path / "hello", ignore=unwanted))
    for words in calls("sh", example("../README", "sh", -1)):
        run(*words)
    assert list(Path("pictures").glob("*.png")) and list(Path("docs").glob("*.gif"))


@pytest.mark.parametrize("name", ["forms", "named-animations", "project-file", "scenes", "stories"])
def test_the_reference_can_be_followed(name, workshop):
    follow(f"reference/{name}")


def test_the_reference_on_animation_can_be_followed(workshop):
    follow("reference/animation")
    texture("frames/001.png", "red")
    assert "frames.png" in run("import", "frames", "-o", "textures").output


def test_a_converted_module_plays_as_the_reference_says(workshop, server):
    follow("reference/animation")
    write("mod.conf", "name = mymod\n")
    load, show, stop = example("reference/animation", "lua").splitlines()
    write(
        "init.lua",
        f'{load}\ncore.register_chatcommand("spin", {{func = function(player_name)\n{show}\n'
        f"core.after(0.3, function() {stop}\nend) end}})",
    )
    with formspec_anim.play(mods=["."]) as player:
        player.chat("/spin")
        forms = []
        for _ in range(12):
            player.wait(50)
            forms.append(player.form.formspec)
    assert len(set(forms[:4])) == 2 and len(set(forms[-4:])) == 1


def test_a_legacy_form_is_upgraded_as_its_guide_says(workshop):
    write("old.formspec", "size[4,2]button[0,0;2,1;go;Go]")
    follow("upgrade")
    assert Path("old.formspec").read_text().startswith("formspec_version[2]")


def test_an_editor_can_run_the_linter_as_its_guide_says(workshop):
    write("mymod/init.lua", "")
    [words] = calls("sh", example("editors", "sh", -1))
    [fault] = json.loads(run(*words, stdin='a = "box[0,0;1,1;gren]"', status=1).stdout)
    assert [fault[key] for key in ("line", "column", "end_line", "end_column")] == [1, 18, 1, 22]


def test_the_comment_in_the_guide_hides_its_fault(workshop):
    write("mod.conf", "name = mymod\n")
    write("init.lua", text := example("check-your-mod", "lua", -1))
    assert "missing-texture" not in run("check", ".").output
    write("init.lua", text.partition("\n")[2])
    assert "missing-texture" in run("check", ".").output


def test_the_hooks_in_the_guide_exist():
    shown = re.findall(r"id: \S+", example("check-your-mod", "yaml"))
    assert shown == re.findall(r"id: \S+", (ROOT / ".pre-commit-hooks.yaml").read_text())


def test_an_element_can_be_added_as_the_architecture_says(monkeypatch):
    scope = {**vars(images), "RED": parse_color("red")}
    exec(example("architecture", "python"), scope)
    monkeypatch.setitem(registry.SHAPES, "stripe", [scope["Stripe"]])
    picture = formspec_anim.render("formspec_version[6]size[2,2]stripe[0,0;2,2]")
    assert picture.getpixel((50, 50)) == (255, 0, 0, 255)


def test_a_rule_can_be_added_as_the_architecture_says():
    scope = dict(vars(structure))
    exec(example("architecture", "python", 1), scope)
    rule = scope["todo_left"]
    forms = (SimpleNamespace(elements=registry.read(text)) for text in (rule.bad, rule.good))
    assert (rule.code, [len([*rule.faults(each)]) for each in forms]) == ("todo-left", [1, 0])


def test_the_reference_on_lua_can_be_followed(workshop):
    pytest.importorskip("lupa")
    follow("reference/lua")


@pytest.mark.parametrize("name", ["check-your-mod", "test-your-form", "reference/python"])
def test_the_page_can_be_followed_with_the_example_mod(name, game):
    copy_the_example_mod()
    known = set(registry.SHAPES)
    try:
        follow(name)
    finally:
        for custom in set(registry.SHAPES) - known:
            del registry.SHAPES[custom]


def test_the_first_mod_does_what_its_guide_says(server, tmp_path, monkeypatch):
    pytest.importorskip("lupa")
    (folder := tmp_path / "hello").mkdir()
    monkeypatch.chdir(folder)
    follow("getting-started")
    assert run("check", ".", "--strict").stdout.startswith("Found no faults")
    write("init.lua", Path("init.lua").read_text().replace("core.formspec_escape", ""))
    assert "error[missing-escape]" in run("check", ".", status=1).output


def test_an_artists_file_reaches_the_game_as_its_guide_says(workshop):
    first, *others = (Image.new("RGB", (16, 16), (60 * n, 0, 0)) for n in range(4))
    first.save(
        "flame.gif", save_all=True, append_images=others, duration=[100, 50, 400, 50], loop=0
    )
    follow("animate")
    write("mod.conf", "name = mymod\ndepends = formspec_anim\n")
    try:
        places.find_server()
    except FormspecError:
        pytest.skip("needs a server (Debian: minetest-server)")
    with formspec_anim.play(mods=[".", Path.home() / ".minetest/mods/formspec_anim"]) as player:
        player.chat("/forge")
        player.wait(1000)
        picture = player.render().convert("RGB")
        assert picture.getpixel((picture.width // 2, picture.height // 2)) == (180, 0, 0)


def test_the_progress_bar_fills_as_its_guide_says(workshop, server):
    run("mod", "-o", "..")
    write("mod.conf", "name = mymod\ndepends = formspec_anim\n")
    for name, color in ("empty", "blue"), ("full", "lime"):
        texture(f"textures/mymod_{name}.png", color, (4, 40))
    start = "function(pos) core.get_node_timer(pos):start(4) update_form(pos) end"
    node = f'core.register_node("mymod:oven", {{on_construct = {start}}})'
    write("init.lua", example("animate", "lua", -1) + node)
    with formspec_anim.play(mods=["."]) as player:
        player.open("mymod:oven")
        player.wait(2000)
        picture = player.render().convert("RGB")
    row = [picture.getpixel((picture.width * x // 12, picture.height // 2)) for x in (3, 5, 7, 9)]
    assert row == [(0, 255, 0)] * 2 + [(0, 0, 255)] * 2


def test_the_preview_starts_as_its_guide_says(workshop, no_browser):
    follow("preview")


@pytest.fixture
def game(workshop, server, link):
    try:
        found = places.find_game(Path("minetest_game"))
    except FormspecError:
        pytest.skip("needs Minetest Game (Debian: minetest-server)")
    for name in ".game", Path.home() / ".minetest/games/minetest_game":
        link(name, found)


def test_a_mod_is_documented_as_its_guide_says(game):
    copy_the_example_mod()
    follow("make-a-gif")
    run("check", "--format", "github", ".")
    run("build", "--check", "--strict")
    story = "docs/brewing.story"
    assert Path(story).read_text() == (ROOT / "docs/example_mod" / story).read_text()


def test_forms_are_captured_as_their_guide_says(game):
    copy_the_example_mod()
    write("My World/world.mt", "")
    write_recording(
        Path("My World/formspec_anim/a.recording"), [RecordedForm(0, "size[4,2]", {}, "")]
    )
    follow("see-your-form")
    assert list(Path("pictures").glob("cauldron_handbook.*")) and list(Path("sketches").iterdir())


@by_page
def test_every_command_and_flag_shown_exists(page):
    for language, _, text in blocks(page):
        for words in calls(language, text):
            command = cli
            while isinstance(command, click.Group):
                command = command.get_command(None, words.pop(0))
            flags = {flag for each in command.params for flag in each.opts + each.secondary_opts}
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags


@by_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-").lower() for t in titles]


@by_page
def test_the_tables_are_up_to_date(page):
    filled = runpy.run_path(str(ROOT / "docs/generate.py"))["filled"]
    text = page.read_text(encoding="utf-8")
    assert filled(text) == text, "run: python docs/generate.py"


def test_the_pictured_mod_is_the_one_in_the_guide():
    shown = {file: text for _, file, text in blocks(ROOT / "docs/getting-started.md") if file}
    assert shown == {file.name: file.read_text() for file in (ROOT / "docs/first_mod").iterdir()}


def test_a_player_lacks_only_the_steps_that_the_reference_names():
    page = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    named = re.findall(r"`(\w+)`", re.findall(r"a method for each [^|]*", page)[0])
    assert {*named} == {name for name in STEP_TYPES if not hasattr(formspec_anim.Player, name)}


def test_help_lists_each_command_once_and_a_newcomers_first():
    jobs = run("--help").output.partition("Start here:")[2].split("\n\n")
    names = [re.findall(r"(?m)^  (\w+)", each) for each in jobs]
    assert names[0] == ["demo", "render", "check", "preview", "init"]
    assert sorted(name for each in names for name in each) == sorted(cli.list_commands(None))


def test_the_shell_completes_commands_and_options():
    def complete(line):
        env = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env["_FORMSPEC_ANIM_COMPLETE"] = "bash_complete"
        return CliRunner().invoke(cli, env=env, prog_name="formspec-anim").output.split()

    assert complete("formspec-anim ren") == ["plain,render"]
    assert complete("formspec-anim render --back") == ["plain,--backdrop"]

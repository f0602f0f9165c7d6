"""The manual's examples run, its links lead somewhere, and its tables are those of the code."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from in_process import run, texture, write
from PIL import Image

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.cli import cli
from formspec_anim.form.elements import registry
from formspec_anim.media.scene.recording import RecordedForm, write_recording
from formspec_anim.project import places

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("docs/reference/*.md")])]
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


def follow(name):
    """Does all that a page shows. A `console` block has what each command prints."""
    scope = {}
    for language, file, text in blocks(ROOT / f"docs/{name}.md"):
        if file:
            write(file, text)
        elif language == "python":
            exec(text, scope)
        for words in calls(language, text):
            assert "warning" not in run(*map(os.path.expanduser, words)).output
        for words in calls(language, text, "pytest"):
            subprocess.run([sys.executable, "-m", "pytest", *words], check=True)
        for session in text.split("$ formspec-anim ")[1:] if language == "console" else ():
            line, _, printed = session.partition("\n")
            output = run(*shlex.split(line), status=int("error[" in printed)).output
            assert output.replace(os.sep, "/") == printed.replace(os.sep, "/")


@pytest.mark.parametrize(
    "name", ["animation", "forms", "named-animations", "project-file", "scenes", "stories"]
)
def test_the_reference_can_be_followed(name, workshop):
    follow(f"reference/{name}")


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


def test_the_preview_starts_as_its_guide_says(workshop, monkeypatch):
    pytest.importorskip("watchfiles")
    monkeypatch.setattr("formspec_anim.preview.server.USUAL_PORT", 0)
    monkeypatch.setattr("formspec_anim.preview.server.Server.serve_forever", lambda server: None)
    monkeypatch.setattr("webbrowser.open", lambda url: None)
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


def test_forms_are_captured_as_their_guide_says(game):
    copy_the_example_mod()
    write("My World/world.mt", "")
    write_recording(
        Path("My World/formspec_anim/a.recording"), [RecordedForm(0, "size[4,2]", {}, "")]
    )
    follow("see-your-form")
    assert list(Path("pictures").glob("cauldron_handbook.*"))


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


def test_the_shell_completes_commands_and_options():
    def complete(line):
        env = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env["_FORMSPEC_ANIM_COMPLETE"] = "bash_complete"
        return CliRunner().invoke(cli, env=env, prog_name="formspec-anim").output.split()

    assert complete("formspec-anim ren") == ["plain,render"]
    assert complete("formspec-anim render --back") == ["plain,--backdrop"]

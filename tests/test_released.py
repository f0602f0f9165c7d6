"""What a release offered still works. Never edit a folder in released/: add one for a release."""

import inspect
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from PIL import Image

import formspec_anim
from formspec_anim.cli import cli
from formspec_anim.form.elements.registry import BUILT_IN, SHAPES
from formspec_anim.lint.catalog import RULES
from formspec_anim.playing.story.script import STEP_TYPES
from formspec_anim.project.options import OPTIONS

RELEASED = Path(__file__).parent / "released"
RED, LIME, BLUE, NAVY = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 128, 255)


def surface():
    """One line for each name that users can rely on."""

    def commands(group, path):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            flags = (flag for each in command.params for flag in each.opts + each.secondary_opts)
            yield " ".join([*path, name, *sorted(flag for flag in flags if flag[0] == "-")])
            if isinstance(command, click.Group):
                yield from commands(command, [*path, name])

    yield from commands(cli, ["command"])
    yield "api names " + " ".join(formspec_anim.__all__)
    yield "api options " + " ".join(OPTIONS)
    for name, member in vars(formspec_anim.Player).items():
        if not name.startswith("_"):
            arguments = inspect.signature(member).parameters if callable(member) else ()
            yield " ".join(["api player", name, *arguments])
    yield "api form " + " ".join([*formspec_anim.Form.__annotations__, "elements"])
    for name, kind in STEP_TYPES.items():
        options = (f"{each.option}=" for each in kind.fields if each.option)
        yield " ".join(["step", name, *options])
    yield "rule codes " + " ".join(sorted(RULES))
    for name in sorted(BUILT_IN):
        parameters = (each.name for shape in SHAPES[name] for each in shape.parameters)
        yield f"element {name} " + " ".join(dict.fromkeys(parameters))


@pytest.mark.parametrize(
    "file", sorted(RELEASED.glob("*/surface.txt")), ids=lambda f: f.parent.name
)
def test_no_released_name_is_gone(file):
    today = [set(line.split()) for line in surface()]
    for line in file.read_text().splitlines():
        assert any(set(line.split()) <= words for words in today), line


@pytest.fixture
def first(tmp_path):
    return shutil.copytree(RELEASED / "0.1.0", tmp_path / "mod")


def test_a_scene_of_0_1_0(first):
    image = formspec_anim.render(first / "oven.formspec")
    assert [image.getpixel((5, 5)), image.getpixel((5, 200))] == [RED, NAVY]


def test_a_recording_of_0_1_0(first):
    frames = formspec_anim.animate(first / "oven.recording")
    assert [(each.duration, each.image.getpixel((5, 5))) for each in frames] == [
        (700, NAVY),
        (700, RED),
    ]


def test_a_story_and_a_library_of_0_1_0(first):
    story = first / "oven.story"
    length = formspec_anim.animate(story).duration
    intro = formspec_anim.render(story, time=length - 1500)
    assert [intro.getpixel((x, 5)) for x in (70, 165, 220)] == [RED, LIME, BLUE]
    assert formspec_anim.render(story, time=length - 1400).getpixel((165, 5)) == (0, 16, 0, 255)


def test_a_project_file_of_0_1_0(first):
    assert CliRunner().invoke(cli, ["build", str(first), "--strict"]).exit_code == 0
    assert Image.open(first / "oven.png").size == (636, 426)  # a slot reaches one row higher
    assert {each.code for each in formspec_anim.check(first / "oven.formspec")} == {
        "newer-than-client"
    }


@pytest.fixture
def second(tmp_path):
    return shutil.copytree(RELEASED / "0.2.0/lamp", tmp_path / "lamp")


def test_a_captured_scene_of_0_2_0(second):
    form = second / "forms/lamp_lamp.formspec"
    assert formspec_anim.render(form).getpixel((5, 5)) == NAVY
    assert formspec_anim.check(form) == []
    with (second / "init.lua").open("a") as lua:
        lua.write("-- changed\n")
    assert [each.code for each in formspec_anim.check(form)] == ["stale-capture"]


def test_a_played_story_and_a_project_file_of_0_2_0(second, server):
    assert CliRunner().invoke(cli, ["build", str(second), "--strict"]).exit_code == 0
    assert Image.open(second / "lamp.gif").width == 200
    assert Image.open(second / "red.png").convert("RGBA").getpixel((5, 5)) == RED
    assert Image.open(second / "old.png").width == 6 * 43 // 2  # a unit had 43 pixels in 5.6


def test_a_project_file_of_0_2_0_with_a_server_and_mod_security_settings(second, server):
    file, setting = second / "formspec-anim.toml", "secure.http_mods=lamp"
    text = file.read_text().replace('settings = ["', f'settings = ["{setting}", "')
    file.write_text(f"server = '{server}'\n{text}")
    assert formspec_anim.render(second / "forms/lamp_lamp.formspec").getpixel((5, 5)) == NAVY
    refusal = CliRunner().invoke(cli, ["build", str(second)])
    assert refusal.exit_code == 2 and setting in refusal.output
    assert CliRunner().invoke(cli, ["build", str(second), "--setting", setting]).exit_code == 0
    assert Image.open(second / "red.png").convert("RGBA").getpixel((5, 5)) == RED


def test_a_story_with_two_players_and_a_project_file_of_0_3_0(tmp_path, server):
    third = shutil.copytree(RELEASED / "0.3.0/stall", tmp_path / "stall")
    done = CliRunner().invoke(cli, ["build", str(third), "--strict"])
    assert done.exit_code == 0, done.output
    assert Image.open(third / "stall.gif").size == (300, 200)
    still = Image.open(third / "counter.png").convert("RGBA")
    assert still.width == 4 * still.height
    assert [still.getpixel((x, still.height // 2)) for x in (5, still.width // 2)] == [LIME, NAVY]

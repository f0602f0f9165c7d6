"""The commands' options, as a set."""

import click
import pytest
from in_process import run

import formspec_anim
from formspec_anim.cli import cli


def options_of(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from (((*path, name), o) for o in command.params if isinstance(o, click.Option))
        if isinstance(command, click.Group):
            yield from options_of(command, (*path, name))


OPTIONS = list(options_of(cli))


def test_each_has_a_help_text_and_says_what_it_takes():
    for command, option in OPTIONS:
        assert (option.help or "").endswith("."), (command, option.name)
        assert option.is_flag or option.metavar or isinstance(option.type, click.Choice)


def test_a_name_has_one_unit_in_all_commands():
    units = {}
    for command, option in OPTIONS:
        if option.name != "output":  # a picture, a text or a folder
            assert units.setdefault(option.opts[-1], option.metavar) == option.metavar, command


@pytest.mark.parametrize(
    "words", ["demo --reset-inputs", "anim check --gui-scaling 2", "anim preview a --reset-inputs"]
)
def test_one_that_would_do_nothing_is_refused(words):
    assert "No such option" in run(*words.split(), status=2).stderr


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *[("duration", value) for value in (0, -5, 1.5, 2**40)],
        *[("speed", value) for value in (0, -1, float("nan"), float("inf"), "fast")],
        *[(option, -1) for option in ("hold", "time")],
        *[(option, 0) for option in ("scale", "gui_scaling", "model_fps")],
        *[("fps", value) for value in (0, 1001, float("nan"))],
        *[("model_fps", value) for value in (-1, float("nan"), float("inf"))],
        ("oneshots", "never"),
    ],
)
def test_a_value_out_of_range_is_named(option, value):
    with pytest.raises(formspec_anim.FormspecError, match=f"`{option}` must be"):
        formspec_anim.render("size[1,1]", **{option: value})
    flag = "--" + option.replace("_", "-")
    assert flag in run("render", flag, value, status=2).stderr

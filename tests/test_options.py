"""The commands' options, as a set."""

import click
import pytest
from in_process import run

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

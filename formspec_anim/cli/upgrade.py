"""`formspec-anim upgrade`."""

import re
from collections.abc import Callable, Iterator
from difflib import unified_diff
from functools import partial
from pathlib import Path

import click

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, LUA, ending_of, is_captured
from formspec_anim.base.guard import require_named
from formspec_anim.base.source import Place
from formspec_anim.base.terminal import print_data
from formspec_anim.base.words import counted
from formspec_anim.cli import messages
from formspec_anim.cli.form_files import expanded, files_at, read_form
from formspec_anim.cli.options import PATH
from formspec_anim.syntax.form_files import STDIN
from formspec_anim.upgrade.outcome import ChangedFile, Upgrade

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@click.command("upgrade", short_help="Move legacy forms to real coordinates.")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--write", is_flag=True, help="Change the files, and do not print the diff.")
def command(paths: tuple[Path, ...], write: bool) -> None:
    """Rewrite legacy forms in real coordinates, so that they look the same.

    PATH is a .formspec file, a Lua file, a mod or a modpack. A form is upgraded whole or not at
    all. For each one that stays, you get the line and the cause.
    """
    if write and STDIN in paths:
        raise click.UsageError("--write needs a file, not standard input")
    upgraded = left = pieces = status = 0
    named = [each for path in paths for each in expanded(path)]
    for job in _jobs(named):
        try:
            upgrade = job()
            if write:
                for file in upgrade.files:
                    require_named(Path(file.name), named)
                upgrade.save()
        except FormspecError as error:
            messages.error(error)
            status = 2
            continue
        for file in upgrade.files:
            if write:
                click.echo(f"upgraded {file.name}", err=True)
            else:
                print_data("".join(_diff(file)))
        _explain(upgrade)
        upgraded, left = upgraded + len(upgrade.upgraded), left + len(upgrade.left)
        pieces += len(upgrade.staying)
    if upgraded or left or not status:
        click.echo(_summary(upgraded, left, pieces, write), err=True)
    raise SystemExit(status)


def _jobs(paths: list[Path]) -> Iterator[Callable[[], Upgrade]]:
    from formspec_anim.lint.lua.mods import mods_of
    from formspec_anim.upgrade.paths import upgrade_form_file, upgrade_lua

    found = (file for path in paths for file in files_at(path, FORMSPEC, LUA))
    files = {file.absolute(): file for file in found}.values()
    for file in files:
        # What `capture` wrote is a record of the mod, and is only changed if it is named.
        if ending_of(file) != LUA and (file in paths or not is_captured(file)):
            yield partial(lambda file: upgrade_form_file(read_form(file)), file)
    for mod in mods_of(file for file in files if ending_of(file) == LUA):
        yield partial(upgrade_lua, mod)


def _diff(file: ChangedFile) -> Iterator[str]:
    name = Path(file.name).as_posix()
    for line in unified_diff(_LINE.findall(file.before), _LINE.findall(file.after), name, name):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _explain(upgrade: Upgrade) -> None:
    for form, place, cause in upgrade.left:
        click.echo(visible(f"{_line(form)}: this form is not upgraded"), err=True)
        click.echo(visible(f"  {_line(place)}: {cause}"), err=True)
    for line, cause in dict.fromkeys((_line(place), cause) for place, cause in upgrade.staying):
        click.echo(visible(f"{line}: this piece stays legacy: {cause}"), err=True)


def _line(place: Place) -> str:
    return f"{place.file}:{place.line}"


def _summary(upgraded: int, left: int, pieces: int, write: bool) -> str:
    if not upgraded and not left:
        return "Found no form in legacy coordinates."
    share = f"{upgraded} of {counted(upgraded + left, 'legacy form')}"
    if pieces:
        share += (
            f", but for {counted(pieces, 'piece')} that real_coordinates[false] keeps as before"
        )
    if write or not upgraded:
        return f"Upgraded {share}."
    return f"Can upgrade {share}. Add --write to do it."

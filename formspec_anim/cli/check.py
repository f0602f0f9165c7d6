"""`formspec-anim check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from formspec_anim.cli import options as shared
from formspec_anim.errors import FormspecError
from formspec_anim.lint.inputs import check_input, forms_under, holds_takes
from formspec_anim.lint.report import FORMATS, counted, summary
from formspec_anim.lint.run import LintOptions
from formspec_anim.pipeline.diagnostics import Diagnostic, visible
from formspec_anim.pipeline.source import STDIN
from formspec_anim.project.config import lint_settings_for, options_for


@click.command("check", short_help="Find the faults in forms, and name their causes.")
@click.argument("paths", type=shared.PATH, nargs=-1, required=True, metavar="PATH...")
@click.option("--format", "style", type=click.Choice([*FORMATS]), default="full", show_default=True)
@click.option("--select", multiple=True, metavar="RULES", help="Only these codes or categories.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Not these codes or categories.")
@click.option("--client", metavar="5.X", help="The oldest client that must show the form.")
@click.option("--fix", is_flag=True, help="Mend .formspec files where the mend is certain.")
@click.option("--strict", is_flag=True, help="Exit 1 for a warning too.")
@click.option("--awkward-text", is_flag=True, help="Send `; ] , \\` through a Lua file's inputs.")
@shared.setting_options
@shared.lua_options
def command(
    paths: tuple[Path, ...], style: str, fix: bool, strict: bool, awkward_text: bool, **values: Any
) -> None:
    """Check each PATH: a .formspec, .lua or .recording file, a folder, or - for standard input.

    An error means that the client drops, misreads or dies on something, and makes the exit
    status 1. `formspec-anim rule` lists the rules; RULES are separated by commas.
    """
    given = shared.given_options(values)
    chosen: dict[str, Any] = {
        name: given.pop(name) for name in ("select", "ignore", "client") if name in given
    }
    files = list(dict.fromkeys(_files(paths)))
    if awkward_text and not any(file.suffix.lower() == ".lua" for file in files):
        raise FormspecError("--awkward-text needs a .lua file")
    found: list[Diagnostic] = []
    failures: dict[str, None] = {}
    checked = fixed = 0
    for file in files:
        try:  # one unusable file does not hide the faults of the others
            home = None if file == STDIN else file
            options = options_for(home, given)
            lint = LintOptions(**dict(lint_settings_for(home)) | chosen, fixes=home is not None)
            if fix and home and not holds_takes(file):
                from formspec_anim.lint.fixing import fix_file

                fixed += fix_file(file, options, lint)
            found += check_input(file, options, lint, awkward_text=awkward_text)
            checked += 1
        except FormspecError as error:
            failures[str(error)] = None
    if checked or not failures:
        click.echo(FORMATS[style](found), nl=False)
        if style in ("full", "concise"):
            click.echo(f"Mended {counted(fixed, 'fault')}. " * fix + summary(found, checked))
    for failure in failures:
        click.echo(f"formspec-anim: error: {visible(failure)}", err=True)
    failing = ("error", "warning") if strict else ("error",)
    if failures or any(each.severity in failing for each in found):
        raise SystemExit(2 if failures else 1)


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path == STDIN or not path.is_dir():
            yield path
        elif forms := forms_under(path):
            yield from forms
        else:
            click.echo(f"note: there is no .formspec or .recording file in {path}", err=True)

"""`formspec-anim check`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, LUA, NOT_PLAIN, RECORDING, STORY, ending_of
from formspec_anim.base.terminal import print_trusted
from formspec_anim.inputs.load import unused_options
from formspec_anim.inputs.project.config import options_for, settings_for
from formspec_anim.inputs.reading import STDIN
from formspec_anim.lint.checks import check_input
from formspec_anim.lint.report import FORMATS, counted, failing, summary
from formspec_anim.lint.run import LintOptions
from formspec_anim.tools.cli import messages
from formspec_anim.tools.cli import options as shared
from formspec_anim.tools.cli.plain import files_at


@click.command("check", short_help="Find the faults in forms, and name their causes.")
@click.argument("paths", type=shared.PATH, nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--format",
    "style",
    type=click.Choice([*FORMATS]),
    default="full",
    show_default=True,
    help="How the faults are printed.",
)
@click.option(
    "--select", multiple=True, metavar="RULES", help="Report only these codes or categories."
)
@click.option(
    "--ignore", multiple=True, metavar="RULES", help="Leave out these codes or categories."
)
@click.option("--client", metavar="5.X", help="The oldest client that must show the form.")
@click.option("--fix", is_flag=True, help="Mend .formspec files where the mend is certain.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@click.option("--awkward-text", is_flag=True, help="Send `; ] , \\` through a Lua file's inputs.")
@shared.environment_options
@shared.lua_options
@shared.play_options
def command(
    paths: tuple[Path, ...], style: str, fix: bool, strict: bool, awkward_text: bool, **values: Any
) -> None:
    """Check each PATH: a .formspec, .lua, .story or .recording file, a folder, or - for stdin.

    An error means that the client drops, misreads or dies on something, and makes the exit
    status 1. `formspec-anim rule` lists the rules; RULES are separated by commas.
    """
    given = shared.given_options(values)
    chosen: dict[str, Any] = {
        name: given.pop(name) for name in ("select", "ignore", "client") if name in given
    }
    failures: dict[str, None] = {}
    files: list[Path] = []
    for path in paths:
        with _noting(failures):
            # Not .lua: most of a mod's Lua files are no forms, and checking one runs it.
            files += files_at(path, FORMSPEC, RECORDING, STORY)
    if awkward_text and LUA not in map(ending_of, files):
        raise FormspecError("--awkward-text needs a .lua file")
    messages.note(*unused_options(files, options_for(None, given)))
    found: list[Diagnostic] = []
    checked = fixed = 0
    # Stories come last, so that they see their forms mended and need not repeat their faults.
    for file in sorted(dict.fromkeys(files), key=lambda file: ending_of(file) == STORY):
        with _noting(failures):
            options, settings = settings_for(file, given)
            lint = LintOptions(**dict(settings) | chosen, fixes=file != STDIN)
            if fix and file != STDIN and ending_of(file) not in (*NOT_PLAIN, STORY):
                from formspec_anim.lint.fixing import fix_file

                fixed += fix_file(file, options, lint)
            fresh = check_input(file, options, lint, awkward_text=awkward_text)
            told = set(map(_identity, found)) if ending_of(file) == STORY else None
            found += [each for each in fresh if not told or _identity(each) not in told]
            checked += 1
    if checked:
        (print_trusted if style in ("github", "json") else sys.stdout.write)(FORMATS[style](found))
        if style in ("full", "concise"):
            click.echo(f"Mended {counted(fixed, 'fault')}. " * fix + summary(found, checked))
    for failure in failures:
        messages.error(failure)
    if failures or failing(found, strict=strict):
        raise SystemExit(2 if failures else 1)


@contextmanager
def _noting(failures: dict[str, None]) -> Iterator[None]:
    """One unusable file does not hide the faults of the others."""
    try:
        yield
    except FormspecError as error:
        failures[str(error)] = None


def _identity(diagnostic: Diagnostic) -> tuple[str, int, str]:
    return os.path.realpath(diagnostic.file), diagnostic.offset, diagnostic.message

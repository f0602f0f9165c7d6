"""`formspec-anim check`."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import kind_of, may_be_mod
from formspec_anim.base.terminal import print_trusted
from formspec_anim.base.words import counted
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.cli.form_files import expanded
from formspec_anim.lint.batch import Batch
from formspec_anim.lint.report import FORMATS, failing, failure_annotation, summary
from formspec_anim.load import unused_options
from formspec_anim.project.config import options_for
from formspec_anim.syntax.form_files import STDIN

# Reading much Lua leaves many small objects. To free them takes an eighth of the time, and the
# process is about to end.
_MANY_FILES, _MOST_UNCOLLECTED = 100, 2_000_000


@click.command("check", short_help="Find the faults in forms and mods, and name their causes.")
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
@click.option("--fix", is_flag=True, help="Fix .formspec and .lua files where that is certain.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@click.option("--awkward-text", is_flag=True, help="Send `; ] , \\` through a Lua file's inputs.")
@click.option("--no-run", is_flag=True, help="Only read the Lua files and stories that are named.")
@click.option(
    "--stdin-filename",
    "stdin_name",
    type=shared.PATH,
    metavar="NAME",
    help="Check standard input as this file, with the rest of its mod.",
)
@click.option("--play", is_flag=True, help="Also play each mod on the server, and try its forms.")
@shared.steps_option("How long --play may search.")
@click.option(
    "--window",
    "windows",
    multiple=True,
    metavar="WxH",
    help="The window's size in pixels, or phone, 720p, 1080p or 4k. Repeatable.",
)
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="CODE",
    help="Check this translation. Repeatable; `all` is each language that has one.",
)
@shared.options("media", "scene", "prepend", "theme", "luanti", "fallback_font", "system_fonts")
@shared.options("gui_scaling", "font_size")
@shared.lua_options
@shared.play_options
def command(paths: tuple[Path, ...], style: str, strict: bool, no_run: bool, **values: Any) -> None:
    """Check each PATH: a mod, modpack, game or other folder; a .lua, .formspec, .story or
    .recording file; or - for stdin. The Lua in a folder is read, and only --play runs it.

    An error means that the client drops, misreads or crashes on something, and makes the exit
    status 1. `formspec-anim rule` lists the rules; RULES are separated by commas.
    """
    names = "windows", "languages", "fix", "awkward_text", "stdin_name"
    own = {name: values.pop(name) for name in names}
    if own["stdin_name"] and STDIN not in paths:
        raise FormspecError("--stdin-filename needs - as a PATH, for standard input")
    play, steps = values.pop("play"), values.pop("steps")
    given = shared.given_options(values)
    rules = {name: given.pop(name) for name in given.keys() & {"select", "ignore", "client"}}
    batch = Batch(given, rules, **own, run=not no_run, play_stories=play)
    named = [each for path in paths for each in expanded(path)]
    files = batch.files_of(named)
    lua_files = sum(kind_of(file).is_lua for file in files)
    if batch.awkward_text and not lua_files:
        raise FormspecError("--awkward-text needs a .lua file")
    messages.note(*unused_options(files, options_for(None, given)))
    mods = list(filter(may_be_mod, named))
    if play and not mods:
        raise FormspecError("--play needs the folder of a mod, a modpack or a game")
    if lua_files > _MANY_FILES:
        gc.set_threshold(_MOST_UNCOLLECTED)
    batch.check(files, named)
    for mod in mods if play else ():
        try:
            batch.play(mod, steps, lambda done: messages.progress(done, steps, "steps"))
        finally:
            messages.progress(steps, steps)
    _report(batch, style)
    if batch.failures or failing(batch.found, strict=strict):
        raise SystemExit(2 if batch.failures else 1)


def _report(batch: Batch, style: str) -> None:
    messages.note(*batch.notes)
    if batch.checked or not batch.failures:
        write = print_trusted if style in ("github", "json") else sys.stdout.write
        write(FORMATS[style](batch.found))
        if style in ("full", "concise"):
            fixed = f"Fixed {counted(batch.fixed, 'fault')}. " * batch.fix
            click.echo(fixed + summary(batch.found, batch.checked, is_complete=not batch.failures))
    for failure in batch.failures:
        messages.error(failure)
    if style == "github":
        for level, said in ("error", batch.failures), ("notice", batch.notes):
            print_trusted("".join(failure_annotation(*each, level) for each in said.items()))

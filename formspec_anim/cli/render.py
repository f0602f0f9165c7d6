"""`formspec-anim render`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from formspec_anim.cli import options as shared
from formspec_anim.cli.progress import show_progress
from formspec_anim.export.output import output_kind
from formspec_anim.pipeline.diagnostics import visible
from formspec_anim.pipeline.options import Options
from formspec_anim.project.config import options_for

if TYPE_CHECKING:
    from formspec_anim.pipeline.film import Film

_MOST_SHOWN = 50


@click.command("render", short_help="Draw a form as a picture or an animation.")
@click.argument("file", type=shared.PATH)
@click.option(
    "-o",
    "--output",
    type=shared.PATH,
    required=True,
    metavar="OUT",
    help="a.png is a still; a.gif, a.apng and a.webp animate; dir/%03d.png is a sequence.",
)
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@shared.setting_options
@shared.picture_options
@shared.time_options
@shared.lua_options
def command(file: Path, output: Path, strict: bool, **values: Any) -> None:
    """Draw FILE: a .formspec, .lua, .story or .recording file, or - for standard input.

    A faulty form is drawn as the client would draw it, and its faults are printed.
    """
    options = options_for(file, shared.given_options(values))
    if not render_file(file, output, options) and strict:
        raise SystemExit(1)


def render_file(file: Path, output: Path, options: Options) -> bool:
    """Whether the form had no error and no warning."""
    from formspec_anim.films import load_film

    output_kind(output)  # refuse an unknown type before any work
    return write_film(load_film(file, options), output, options)


def write_film(film: "Film", output: Path, options: Options) -> bool:
    from formspec_anim.pipeline.frames import save_film, snapshots_of

    for diagnostic in film.diagnostics[:_MOST_SHOWN]:
        advice = f"\n  help: {visible(diagnostic.help)}" if diagnostic.help else ""
        click.echo(f"{diagnostic}{advice}", err=True)
    if (more := len(film.diagnostics) - _MOST_SHOWN) > 0:
        click.echo(f"... and {more} more; `formspec-anim check` lists them all", err=True)
    for note in save_film(film, output, options, show_progress):
        click.echo(f"note: {note}", err=True)
    for path, snapshot in snapshots_of(film):
        save_film(snapshot, path, options)
    return all(diagnostic.severity == "note" for diagnostic in film.diagnostics)

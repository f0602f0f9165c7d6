"""What the commands that draw share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from formspec_anim.base.diagnostics import Diagnostic, visible
from formspec_anim.base.terminal import has_told
from formspec_anim.cli import messages
from formspec_anim.project.options import Options

if TYPE_CHECKING:
    from formspec_anim.film.film import Film


def draw(make: Callable[[], "Film"], output: Path, options: Options) -> bool:
    """Saves a film and prints its faults. Returns whether one is an error or a warning."""
    from formspec_anim.film.pipeline import write_film
    from formspec_anim.paint.export.output import output_kind
    from formspec_anim.paint.export.stream import MinorNote

    output_kind(output)  # refuse an unknown type before any work
    faulty = print_faults(film := make())
    notes = write_film(film, output, options, messages.progress)
    weighty = [note for note in notes if not isinstance(note, MinorNote)]
    messages.note(*(weighty if weighty or has_told() else notes))
    return faulty


def print_faults(film: "Film") -> bool:
    """Returns whether one is an error or a warning."""
    from formspec_anim.base.diagnostics import shortened
    from formspec_anim.lint.report import failing

    for text in shortened(film.diagnostics, _with_help):
        click.echo(text, err=True)
    return bool(failing(film.diagnostics, strict=True))


def _with_help(diagnostic: Diagnostic) -> str:
    advice = f"\n  help: {visible(diagnostic.help)}" if diagnostic.help else ""
    return f"{diagnostic}{advice}"

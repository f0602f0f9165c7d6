"""`formspec-anim render --sketch`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import may_be_mod
from formspec_anim.base.paths import free_name
from formspec_anim.cli import messages
from formspec_anim.film.pipeline import film_from, write_film
from formspec_anim.film.sketches import Sketch, sketches_of
from formspec_anim.media.folders import walking_once
from formspec_anim.project.config import options_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options


@walking_once()
def draw_sketches(paths: Sequence[Path], folder: Path, kind: str, given: Mapping[str, Any]) -> int:
    """Draws each mod's sketches, and returns the exit status. A failure does not stop the rest."""
    status, taken = 0, set[str]()
    for path in paths:
        if not may_be_mod(path):
            raise FormspecError(f"--sketch needs the folder of a mod, or a .lua file, not {path}")
        options = options_for(path / "init.lua" if path.is_dir() else path, given)
        try:
            if not (sketches := sketches_of(path, options)):
                raise FormspecError(f"reading {path} finds no form; try it without --sketch")
        except FormspecError as error:
            messages.error(error)
            status, sketches = 2, []
        for sketch in sketches:
            taken.add(name := free_name(sketch.name, taken))
            try:
                _draw(sketch, folder / f"{name}.{kind}", options)
            except FormspecError as error:
                messages.error(f"{sketch.place.file}:{sketch.place.line}: {error}")
                status = 2
    return status


def _draw(sketch: Sketch, output: Path, options: Options) -> None:
    # Its faults may be those of the placeholders, so they are left to `check`.
    forms = Forms([TimedForm(sketch.source._replace(origin=None), sketch.environment)])
    sketch.environment.client.budget.renew()
    write_film(film_from(forms, sketch.name, options), output, options)
    gaps = "" if sketch.is_whole else "; some of it is only known in the game"
    click.echo(
        visible(f"wrote {output} from {sketch.place.file}:{sketch.place.line}{gaps}"), err=True
    )

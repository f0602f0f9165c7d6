"""`formspec-anim render`."""

from pathlib import Path
from typing import Any

import click

from formspec_anim.inputs.project.config import options_for
from formspec_anim.tools.cli import options as shared
from formspec_anim.tools.cli.drawing import draw


@click.command("render", short_help="Draw a form as a picture or an animation.")
@click.argument("file", type=shared.PATH)
@shared.picture_output()
@click.option("--strict", is_flag=True, help="Exit 1 if there is an error or a warning.")
@shared.environment_options
@shared.picture_options
@shared.time_options
@shared.options("model_fps", "reset_inputs")
@shared.lua_options
def command(file: Path, output: Path, strict: bool, **values: Any) -> None:
    """Draw FILE: a .formspec, .lua, .story or .recording file, or - for standard input.

    A faulty form is drawn as the client would draw it, and its faults are printed.
    """
    from formspec_anim.film.pipeline import load_film

    options = options_for(file, shared.given_options(values))
    if draw(lambda: load_film(file, options), output, options) and strict:
        raise SystemExit(1)

"""`formspec-anim demo`."""

from pathlib import Path
from typing import Any

import click

from formspec_anim.base.data import data_path
from formspec_anim.cli import messages
from formspec_anim.cli import options as shared
from formspec_anim.project.config import options_for


@click.command("demo", short_help="Draw a bundled example.")
@click.option("--oneshot", is_flag=True, help="Draw a form that plays once, not one that loops.")
@shared.picture_output("demo.gif")
@shared.picture_options
@shared.options("time", "client_support", "duration", "speed", "loop", "hold", "fps")
def command(oneshot: bool, output: Path, **values: Any) -> None:
    """Draw a bundled form: a machine that brews potions, or a chest that opens."""
    from formspec_anim.film.pipeline import load_film, write_film

    form = data_path("assets", "demo", "chest.formspec" if oneshot else "still.formspec")
    options = options_for(None, shared.given_options(values))
    write_film(load_film(form, options), output, options, messages.progress)
    click.echo(f"wrote {output}")

"""`formspec-anim demo`."""

from pathlib import Path
from typing import Any

import click

from formspec_anim.cli import options as shared
from formspec_anim.data import data_path
from formspec_anim.project.config import options_for


@click.command("demo", short_help="Draw a bundled example.")
@click.option("--oneshot", is_flag=True, help="Draw a form that plays once, not one that loops.")
@click.option(
    "-o",
    "--output",
    type=shared.PATH,
    default="demo.gif",
    show_default=True,
    metavar="OUT",
    help="Its name picks the format, as for `render`.",
)
@shared.picture_options
@shared.time_options
def command(oneshot: bool, output: Path, **values: Any) -> None:
    """Draw a bundled form: an alchemy still at work, or a chest that opens."""
    from formspec_anim.films import load_film
    from formspec_anim.pipeline.frames import save_film

    form = data_path("assets", "demo", "chest.formspec" if oneshot else "still.formspec")
    options = options_for(None, shared.given_options(values))
    save_film(load_film(form, options), output, options)
    click.echo(f"wrote {output}")

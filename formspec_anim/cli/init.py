"""`formspec-anim init`."""

import os
from pathlib import Path

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import write_text
from formspec_anim.base.words import counted
from formspec_anim.cli.options import PATH
from formspec_anim.project.config import FILE_NAME


@click.command("init", short_help=f"Write a first {FILE_NAME} for a mod.")
@click.argument("folder", type=PATH, metavar="[DIR]", default=".")
def command(folder: Path) -> None:
    """Write DIR/formspec-anim.toml, with a picture for each form that is found there.

    An existing file is never replaced.
    """
    from formspec_anim.cli.starter import starter_for

    if not folder.is_dir():
        raise FormspecError(f"{folder} is not a folder")
    if os.path.lexists(path := folder / FILE_NAME):
        raise FormspecError(f"{path} already exists, and was not changed")
    text, pictures, advice = starter_for(folder)
    write_text(path, text)
    for line in advice:
        click.echo(line, err=True)
    if pictures:
        click.echo(f"wrote {path} with {counted(pictures, 'picture')}; next: formspec-anim build")
    else:
        click.echo(
            f"wrote {path}, but found no form to list in it; "
            "`formspec-anim capture` saves the forms of a running mod"
        )

"""`formspec-anim parse`."""

import json
from pathlib import Path

import click

from formspec_anim.base.terminal import print_data
from formspec_anim.cli.form_files import read_form
from formspec_anim.cli.options import PATH


@click.command("parse", short_help="Print a form's elements as JSON.")
@click.argument("file", type=PATH)
def command(file: Path) -> None:
    """Print the elements of FILE, or of - for standard input, with their values and places.

    An element that the client drops is listed with the reason.
    """
    from formspec_anim.film.rewrite.tree import tree_of

    print_data(json.dumps(tree_of(read_form(file).text), indent=2, ensure_ascii=False) + "\n")

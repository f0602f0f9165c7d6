"""What `fmt`, `parse` and `convert` share: they take a form's own text, and print text."""

from pathlib import Path

import click

from formspec_anim.errors import FormspecError
from formspec_anim.pipeline.source import Source, read_source

_NOT_FORMS = (".lua", ".recording", ".story", ".json", ".toml")


def read_form(file: Path) -> Source:
    if file.suffix.lower() in _NOT_FORMS:
        command = click.get_current_context().info_name
        raise FormspecError(
            f"`{command}` takes a formspec's text, and {file} is a {file.suffix} file"
        )
    return read_source(file)


def print_text(text: str) -> None:
    """As UTF-8 with plain line ends on every system, and with the form's escapes left in."""
    click.echo(text.encode(), nl=False)

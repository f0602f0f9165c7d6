"""`formspec-anim preview`."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from formspec_anim.base.errors import FormspecError
from formspec_anim.cli import options as shared
from formspec_anim.syntax.form_files import STDIN


@click.command("preview", short_help="Show, edit and play forms in the browser.")
@click.argument("path", type=shared.PATH, default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port on 127.0.0.1. Default: 30080, or a free one if that is in use.",
)
@click.option("--no-open", is_flag=True, help="Only print the address; open no browser.")
@shared.environment_options
@shared.options("client", "backdrop", "aspect", "show_chat")
@shared.lua_options
@shared.play_options
def command(path: Path, port: int | None, no_open: bool, **values: Any) -> None:
    """Preview PATH: a .formspec, .lua, .story or .recording file, or a folder such as a mod.

    The page redraws on each save, and lets you edit a form by dragging. It plays a mod on a
    real server. Without PATH, it previews the current folder. Ctrl+C stops the server.
    """
    from formspec_anim.preview.secret import opened_in_browser
    from formspec_anim.preview.server import Server

    if path == STDIN:
        raise FormspecError("the preview watches a file, so it cannot read standard input")
    with Server(path, shared.given_options(values), port) as server, suppress(KeyboardInterrupt):
        click.echo(f"Previewing {path} at {server.url} (Ctrl+C stops)")
        with nullcontext() if no_open else opened_in_browser(server.url):
            server.serve_forever()

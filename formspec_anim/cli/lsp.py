"""`formspec-anim lsp`."""

import gc
import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec

import click

from formspec_anim.base.errors import FormspecError


@click.command("lsp", short_help="Be a code editor's language server for forms.")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Does nothing; many editors add it."
)
def command() -> None:
    """Speak the Language Server Protocol on standard input and output. An editor starts this.

    It marks `check`'s faults as you type, fixes them, completes forms and shows their pictures.
    It only reads: no code of the mod runs.
    """
    if find_spec("pygls") is None:
        raise FormspecError(
            "the language server needs the package pygls; in formspec-anim's folder, run "
            '`pip install ".[lsp]"`'
        )
    from formspec_anim.lsp.server import FormServer

    gc.freeze()  # what is imported stays, so a search for garbage need not look at it
    # A stray print would break the protocol.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output, redirect_stdout(sys.stderr):
        FormServer().start_io(sys.stdin.buffer, output)

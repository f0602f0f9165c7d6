"""What the commands say on standard error."""

import sys

import click

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.terminal import print_trusted

_LONG = 150  # frames
_WIDTH = 30


def note(*texts: str) -> None:
    for text in texts:
        click.echo(f"note: {visible(text)}", err=True)


def error(text: object) -> None:
    """Prints the error of one of several inputs. An error that ends a command is raised."""
    click.echo(f"formspec-anim: error: {text}", err=True)


def planning(done: int, total: int) -> None:
    progress(done, total, "frames planned")


def progress(done: int, total: int, unit: str = "frames") -> None:
    """A bar for long work, on a terminal only."""
    if total < _LONG or not sys.stderr.isatty():
        return
    filled = _WIDTH * done // total
    line = f"[{'#' * filled:-<{_WIDTH}}] {done}/{total} {unit}"
    print_trusted(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r", err=True)

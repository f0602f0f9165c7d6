"""The one way out to the terminal. What an input holds cannot drive it, nor a CI's log."""

import errno
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from formspec_anim.base.diagnostics import visible

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]+")
# GitHub obeys `::error::` at the start of a line, and it or Azure `##[error]` anywhere.
_COMMANDS = re.compile(r"(?m)(^[^\S\n]*:)(?=:)|(#)(?=#(?:vso)?\[)")


def _without_controls(text: str) -> str:
    return _CONTROLS.sub(lambda match: visible(match[0]), text)


def harmless(text: str) -> str:
    """Lines and tabs stay. Other control characters become pictures, and CI commands text."""
    return _COMMANDS.sub(r"\g<0> ", _without_controls(text))


@contextmanager
def _noticing_closed_pipes() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, "the pipe is closed") from None
        raise


class _Filtered(io.TextIOBase):
    """A stream that makes text harmless. It has no `buffer`, which click would write to."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.told: set[str] = set()

    def write(self, text: str) -> int:
        with _noticing_closed_pipes():
            self.stream.write(harmless(text))
        return len(text)

    def flush(self) -> None:
        with _noticing_closed_pipes():
            self.stream.flush()

    def close(self) -> None:
        """The stream is not ours to close."""

    def isatty(self) -> bool:
        return self.stream.isatty()

    def fileno(self) -> int:
        return self.stream.fileno()


@contextmanager
def filtered() -> Iterator[None]:
    """Within the block, all that is printed in any way is made `harmless`."""
    streams = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = (each and _Filtered(each) for each in streams)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = streams
        for stream in filter(None, streams):
            try:
                stream.flush()
            except OSError:  # Python would try again at the exit, and fail loudly
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _unfiltered(stream: TextIO) -> TextIO:
    return stream.stream if isinstance(stream, _Filtered) else stream


def tell(text: str, *, warn: bool = False) -> None:
    """A note from deep in the work, which a command prints once, as soon as it is known.

    Outside a command it is dropped, or with `warn` it is a Python warning.
    """
    if not isinstance(stream := sys.stderr, _Filtered):
        if warn:
            warnings.warn(text, stacklevel=2)
    elif text not in stream.told:
        stream.told.add(text)
        stream.write(f"note: {visible(text)}\n")  # in one piece, since workers share the stream
        stream.flush()


def has_told() -> bool:
    """Whether `tell` has printed a note in this command."""
    return isinstance(sys.stderr, _Filtered) and bool(sys.stderr.told)


def print_trusted(text: str, *, err: bool = False) -> None:
    """Prints our own control characters and CI commands. The caller has escaped the rest."""
    if stream := _unfiltered(sys.stderr if err else sys.stdout):
        with _noticing_closed_pipes():
            stream.write(text)
            stream.flush()


def print_data(text: str) -> None:
    """A result, such as a form: exact UTF-8 to a pipe or a file, and readable on a terminal."""
    stream = _unfiltered(sys.stdout)
    if not stream or stream.isatty():
        print_trusted(_without_controls(text))
        return
    with _noticing_closed_pipes():
        stream.flush()
        stream.buffer.write(text.encode(errors="backslashreplace"))
        stream.buffer.flush()

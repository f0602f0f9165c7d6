"""Reading a form's text from a file, and writing it back."""

import sys
from pathlib import Path

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import decode, read_text, rewrite_text
from formspec_anim.base.filetypes import kind_of
from formspec_anim.base.source import Source
from formspec_anim.syntax.pasted import unpasted

STDIN = Path("-")


def read_source(path: Path) -> Source:
    if path == STDIN:
        source = Source(decode(read_standard_input(), "<stdin>"), "<stdin>")
    else:
        source = Source(read_text(path), str(path), path)
    # A story has quotes and escapes of its own.
    return source if kind_of(path).is_story else plain_form(source)


def read_standard_input() -> bytes:
    if sys.stdin is None:
        raise FormspecError("cannot read standard input: it is closed")
    data = sys.stdin.buffer.read(limits.INPUT_BYTES.most + 1)
    limits.INPUT_BYTES.enforce(len(data), "<stdin>")
    return data


def plain_form(source: Source) -> Source:
    """The form without the quotes and escapes that it may have been pasted with."""
    if (text := unpasted(source.text, source.name)) is None:
        return source
    # Lines and columns count in the form, not in the file, and the name says so.
    return Source(text, f"{source.name}[unquoted]", source.file, pasted=True)


def write_source(source: Source, text: str) -> None:
    """Put new text in the file that `source` was read from, saved as the old text was."""
    assert source.file is not None
    if source.pasted:
        raise FormspecError(
            f"{source.file} was not changed: it holds a string pasted from Lua or from a log. "
            f"`formspec-anim fmt {source.file}` prints the plain form"
        )
    rewrite_text(source.file, text)

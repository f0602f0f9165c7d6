"""A form's text, and where it came from."""

import sys
from pathlib import Path
from typing import NamedTuple

from formspec_anim import limits
from formspec_anim.files import decode, read_text

STDIN = Path("-")


class Source(NamedTuple):
    text: str
    name: str = "<string>"  # for diagnostics
    file: Path | None = None  # its scene and its media are looked for around this


def read_source(path: Path) -> Source:
    if path == STDIN:
        data = sys.stdin.buffer.read(limits.INPUT_BYTES.most + 1)
        return Source(decode(data, "<stdin>"), "<stdin>")
    return Source(read_text(path), str(path), path)

"""Between the text of an element that the reader has found, and the Lua that spells it."""

from bisect import bisect_right
from pathlib import Path

from formspec_anim.lua.reader.elements import ElementPattern
from formspec_anim.lua.template import Hole, Known, Spot


def spot_in(element: ElementPattern, start: int, end: int) -> Spot:
    """The place in Lua of as much of a stretch of the element as is written in one piece."""
    for piece in element.pieces:
        if start < (length := len(piece.text) if isinstance(piece, Known) else 1):
            return piece.spot if isinstance(piece, Hole) else piece.spot_of(start, min(end, length))
        start, end = start - length, end - length
    return element.pieces[-1].spot


def offset_in(element: ElementPattern, path: Path, offset: int) -> int | None:
    """Where the element has the character that is at an offset of a file, if it has that."""
    done = 0
    for piece in element.pieces:
        file, start, end = piece.spot
        is_there = start <= offset < end and file.path == path
        if is_there and isinstance(piece, Known) and piece.is_string:
            return done + bisect_right(piece.offsets or range(start, end), offset) - 1
        done += len(piece.text) if isinstance(piece, Known) else 1
    return None

"""Pieces of a texture string that remember where they stand in it."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

_ESCAPE = re.compile(r"\\.?", re.DOTALL)
_BARE_COLON = re.compile(r"(?<!\\):")


class Substring(NamedTuple):
    text: str
    offsets: Sequence[int]
    """The place of each character in the whole string, and then that of the end."""

    @staticmethod
    def whole(text: str) -> Substring:
        return Substring(text, range(len(text) + 1))

    @property
    def offset(self) -> int:
        return self.offsets[0]

    def cut(self, start: int, end: int) -> Substring:
        return Substring(self.text[start:end], self.offsets[start : end + 1])

    def unescaped(self) -> Substring:
        if "\\" not in self.text:
            return self
        parts, offsets, start = [], array("i"), 0
        for escape in _ESCAPE.finditer(self.text):
            parts.append(self.text[start : escape.start()])
            offsets.extend(self.offsets[start : escape.start()])
            start = escape.start() + 1
        offsets.extend(self.offsets[start:])
        return Substring("".join(parts) + self.text[start:], offsets)


class Cursor:
    """Hands out a modifier's arguments. A separator that never comes takes all that is left."""

    def __init__(self, piece: Substring, position: int = 0) -> None:
        self.piece = piece
        self.position = position

    @property
    def done(self) -> bool:
        return self.position >= len(self.piece.text)

    def until(self, separator: str) -> Substring:
        return self._advance(self.piece.text.find(separator, self.position))

    def rest(self) -> Substring:
        return self._advance(-1)

    def texture(self) -> Substring:
        """Reads an argument that is itself a texture, and takes off one level of escapes."""
        colon = _BARE_COLON.search(self.piece.text, self.position)
        return self._advance(colon.start() if colon else -1).unescaped()

    def _advance(self, end: int) -> Substring:
        length = len(self.piece.text)
        end = length if end < 0 else end
        taken = self.piece.cut(self.position, end)
        self.position = min(end + 1, length)
        return taken


def shown(text: str) -> str:
    """Text in backticks for a message, cut short if it is long."""
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"

"""Pieces of a texture string that remember where they stand in it."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

_ESCAPE = re.compile(r"\\.?", re.DOTALL)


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


def shown(text: str) -> str:
    """Text in backticks for a message, cut short if it is long."""
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"

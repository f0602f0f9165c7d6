"""The escape sequences that `core.colorize` and the like put into text."""

import re
from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple

from formspec_anim.base.color import CLEAR, Color, parse_color

ESCAPE = re.compile(r"\x1b(?:\(((?:[^)\\]++|\\[\s\S]?+)*+)\)?+|([\s\S]?+))")
LINE_BREAK = re.compile(r"\r\n|[\r\n]")
_OFFSET = itemgetter(0)


class Styled(NamedTuple):
    text: str
    # Where the colour changes. Text before the first mark has its widget's colour.
    marks: tuple[tuple[int, Color], ...] = ()
    background: Color | None = None

    def color_at(self, offset: int, default: Color) -> Color:
        count = bisect_right(self.marks, offset, key=_OFFSET)
        return self.marks[count - 1][1] if count else default

    def part(self, start: int, end: int) -> "Styled":
        first = max(bisect_right(self.marks, start, key=_OFFSET) - 1, 0)
        last = bisect_right(self.marks, end - 1, key=_OFFSET)
        marks = tuple((max(offset - start, 0), color) for offset, color in self.marks[first:last])
        return Styled(self.text[start:end], marks, self.background)


def join_lines(lines: list[Styled], background: Color | None) -> Styled:
    marks: list[tuple[int, Color]] = []
    start = 0
    for line in lines:
        marks += [(start + offset, color) for offset, color in line.marks]
        start += len(line.text) + 1
    return Styled("\n".join(line.text for line in lines), tuple(marks), background)


def fields_of(escape: re.Match[str]) -> list[str]:
    return (escape[1] or escape[2] or "").split("@")


def read_colors(text: str) -> Styled:
    """Take the escapes out of text that is translated already."""
    if "\x1b" not in text:
        return Styled(text)
    marks, background, removed = [], None, 0
    for escape in ESCAPE.finditer(text):
        match fields_of(escape):
            case ["c", name, *_] if color := parse_color(name):
                marks.append((escape.start() - removed, color))
            case ["b", name, *_]:
                background = parse_color(name) or background or CLEAR
        removed += len(escape[0])
    return Styled(strip_escapes(text), tuple(marks), background)


def strip_escapes(text: str) -> str:
    return ESCAPE.sub("", text) if "\x1b" in text else text

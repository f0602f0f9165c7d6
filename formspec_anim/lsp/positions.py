"""Offsets in a text as the editor counts them, and where they are after the text has changed."""

import re
from bisect import bisect_right
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from os.path import commonprefix

from lsprotocol import types
from pygls.workspace import PositionCodec

from formspec_anim.base.findings import Edit, Span

# Not `splitlines`, which also breaks at a form feed, where an editor does not.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
BOM = "\ufeff"


class Positions:
    def __init__(self, text: str, codec: PositionCodec, *, hides_bom: bool = False) -> None:
        """An editor hides the byte order mark of a file that it opens."""
        self._text, self._codec = text, codec
        first = int(hides_bom and text.startswith(BOM))
        self._starts = [first, *(end.end() for end in re.finditer("\r\n?|\n", text))]

    def offset_of(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self._text)
        start = self._starts[position.line]
        line = _LINE.match(self._text, start)
        units = accumulate(
            map(self._codec.client_num_units, line[0].rstrip("\r\n") if line else "")
        )
        return start + bisect_right([*units], position.character)

    def range_of(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        line = max(bisect_right(self._starts, offset) - 1, 0)
        before = self._text[self._starts[line] : offset]
        return types.Position(line, self._codec.client_num_units(before))


class Shift:
    """What two versions of a text have in common."""

    def __init__(self, before: str, after: str) -> None:
        self._before, self._after = before, after

    def moved(self, start: int, end: int) -> Span | None:
        """Where a stretch is now, or None if it has been changed."""
        if self._before == self._after:
            return Span(start, end)
        for old, new, length in self._common:
            if old <= start and end <= old + length:
                return Span(start - old + new, end - old + new)
        return None

    @cached_property
    def _common(self) -> list[tuple[int, int, int]]:
        """The same start, the same end, and the same lines between them."""
        before, after = self._before, self._after
        head = len(commonprefix([before, after]))  # noqa: RUF071  # these are not paths
        tail = len(commonprefix([before[head:][::-1], after[head:][::-1]]))  # noqa: RUF071
        old, new = (_LINE.findall(text, head, len(text) - tail) for text in (before, after))
        olds, news = ([*accumulate(map(len, lines), initial=head)] for lines in (old, new))
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        middle = ((olds[a], news[b], olds[a + size] - olds[a]) for a, b, size in blocks if size)
        return [(0, 0, head), *middle, (len(before) - tail, len(after) - tail, tail)]


def changes_between(before: str, after: str) -> list[Edit]:
    """The lines that differ, each run of them with its new text."""
    old, new = _LINE.findall(before), _LINE.findall(after)
    starts = [*accumulate(map(len, old), initial=0)]
    return [
        Edit(Span(starts[first], starts[last]), "".join(new[start:end]))
        for kind, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]

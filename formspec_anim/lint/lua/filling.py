"""Makes a formspec of one way through a template, with a harmless stand-in for each hole."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from formspec_anim.base.errors import nearest
from formspec_anim.base.findings import Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.lua.branches import ROUNDS
from formspec_anim.lint.lua.stand_ins import LOOP, MARK, MARKS, mark_of, stand_ins
from formspec_anim.lua.reader.facts import Shown
from formspec_anim.lua.template import Hole, Known, Leaf, Spot
from formspec_anim.syntax.escapes import split

_NODE = re.compile(r"((?:[^\[\]\\]++|\\[^\[]?+)*+)(?:\[((?:[^\]\\]++|\\[\s\S]?+)*+))?(\]?)")
_LAST_MARK = re.compile(f"(?s).*[{MARKS}]")
# A hole that may have ended its element, since another one starts after it.
_ENDING_HOLE = re.compile(rf"[{MARKS[:2]}][{MARKS}\s]*+(?=([a-z_9]+)\[)")
_POSITION = re.compile(rf"\s*(?:[-\d.{MARKS} ]+,[-\d.{MARKS} ]+(?:[;,]|$)|[{MARKS}]+;.*;)")


# Gets each element's name, and a parameter's kind, text and holes. It may give other stand-ins.
Filler = Callable[[str, str, str, Sequence[Hole]], Sequence[str] | None]


class FilledParameter(NamedTuple):
    """A parameter that has holes."""

    span: Span
    element: str
    kind: str
    holes: list[Hole]


class FilledForm:
    def __init__(
        self, leaves: Sequence[Leaf | None], shown: Shown | None, fill: Filler | None = None
    ) -> None:
        self._fill = fill
        self._leaves: list[Leaf] = []
        self._forks: set[int] = set()  # the leaves before which a choice starts or ends
        self._empty_ways: set[int] = set()  # those before which a choice has taken `""`
        for leaf in leaves:
            if leaf is None:
                self._forks.add(len(self._leaves))
            elif isinstance(leaf, Hole) or leaf.text:
                self._leaves.append(leaf)
            elif len(self._leaves) in self._forks and leaf.spot.start == leaf.spot.end:
                self._empty_ways.add(len(self._leaves))
        texts = [
            MARK.sub("?", each.text) if isinstance(each, Known) else mark_of(each)
            for each in self._leaves
        ]
        self._marked, self._starts = "".join(texts), [*accumulate(map(len, texts), initial=0)]
        self.shown, self.is_sent = shown, shown is not None
        self.has_gaps = False  # whole elements may be missing
        self.is_form = self.is_sent  # and not some other text with a bracket
        self.parameters: list[FilledParameter] = []
        self.elements: list[Span] = []
        self._pieces: list[str] = []
        # Where each piece starts in `text` and in the marked text, and whether it is a stand-in.
        self._own, self._theirs, self._is_stand_in = list[int](), list[int](), list[bool]()
        self._length = 0
        self._read()
        self.text = "".join(self._pieces)

    def leaf_at(self, offset: int) -> tuple[Leaf, int]:
        """What has made a character of `text`, and the character's offset in that."""
        index, at = self._index_at(offset)
        return self._leaves[index], at

    def forks_in(self, span: Span) -> int:
        """How many times a choice starts or ends inside a span."""
        first, last = self._index_at(span.start)[0], self._index_at(span.end - 1)[0]
        return len(self._forks.intersection(range(first + 1, last + 1)))

    def has_empty_way(self, span: Span) -> bool:
        """Whether a choice has taken `""` in a span, or at one of its ends."""
        first, last = self._index_at(max(span.start - 1, 0))[0], self._index_at(span.end)[0]
        return not self._empty_ways.isdisjoint(range(first + 1, last + 1))

    def _index_at(self, offset: int) -> tuple[int, int]:
        piece = max(bisect_right(self._own, offset) - 1, 0)
        at = self._theirs[piece] + (0 if self._is_stand_in[piece] else offset - self._own[piece])
        index = min(bisect_right(self._starts, at), len(self._leaves)) - 1
        return index, at - self._starts[index]

    def spot_of(self, span: Span) -> Spot:
        """The place in Lua of as much of a span as is written in one piece."""
        leaf, at = self.leaf_at(min(span.start, len(self.text) - 1))
        if isinstance(leaf, Hole):
            return leaf.spot
        return leaf.spot_of(at, min(at + span.end - span.start, len(leaf.text)))

    def _add(self, text: str, at: int, is_stand_in: bool = False) -> None:
        if text:
            self._pieces.append(text)
            self._own.append(self._length)
            self._theirs.append(at)
            self._is_stand_in.append(is_stand_in)
            self._length += len(text)

    def _read(self) -> None:
        text, at = self._marked, 0
        may_be_inside = not self.is_sent  # an element may have begun where we cannot see
        while at < len(text):
            node = _NODE.match(text, at)
            assert node is not None
            start, (head, body, close), at = at, node.groups(), node.end()
            if gap := _LAST_MARK.match(head):
                start, head = start + gap.end(), head[gap.end() :]
                self.has_gaps = True
                may_be_inside |= gap[0].strip(LOOP + " \t\n") != ""
            name = head.strip()
            if body is None and not (name or close):
                continue
            ends = (m for m in _ENDING_HOLE.finditer(body or "") if _starts_element(m))
            if end := next(ends, None):
                at, close = node.start(2) + end.end(), ""
            is_cut = not close and (not self.is_sent or end or MARK.search(body or ""))
            is_element = body is not None and _looks_like_element(name, body)
            if is_cut and is_element and name not in SHAPES:  # misspelt, however it goes on
                is_cut, body, close = False, (body or "").partition(";")[0], "]"
            is_trusted = is_element or (name in SHAPES and body is not None) or not may_be_inside
            if is_trusted and not is_cut and self._element(start, head, body, close):
                self.is_form |= is_element
                may_be_inside = False
            else:
                self.has_gaps = may_be_inside = True

    def _element(self, start: int, head: str, body: str | None, close: str) -> bool:
        """Adds an element, unless its holes leave too much open. Tells whether it did."""
        first, name = self._length + len(head) - len(head.lstrip()), head.strip()
        if body is None or not (self._fill or MARK.search(body)):
            self._add(head + ("" if body is None else f"[{body}") + close, start)
        elif (parameters := stand_ins(name, body)) is None:
            return False
        else:
            self._add(head + "[", start)
            at = start + len(head) + 1
            raws = split(body, ";")
            for count, (raw, (kind, values)) in enumerate(zip(raws, parameters, strict=True), 1):
                self._parameter(raw, at, name, kind, values)
                self._add(";" if count < len(raws) else close, at + len(raw))
                at += len(raw) + 1
        self.elements.append(Span(first, self._length))
        return True

    def _parameter(self, raw: str, at: int, name: str, kind: str, values: Sequence[str]) -> None:
        start, marks = self._length, [mark.start() for mark in MARK.finditer(raw)]
        leaves = (self._leaves[bisect_right(self._starts, at + mark) - 1] for mark in marks)
        holes = [each for each in leaves if isinstance(each, Hole)]
        if self._fill and (own := self._fill(name, kind, raw, holes)) is not None:
            values = own
        if isinstance(values, str):
            self._add(values, at + marks[0], True)
        else:
            done = 0
            for mark, value in zip(marks, values, strict=True):
                self._add(raw[done:mark], at + done)
                self._add(value, at + mark, True)
                done = mark + 1
            self._add(raw[done:], at + done)
        if marks:
            holes = [each for each in holes if each.name != ROUNDS]
            self.parameters.append(FilledParameter(Span(start, self._length), name, kind, holes))

    def literals_in(self, span: Span) -> list[Spot]:
        """The literals that have a part in the span."""
        leaves = self._leaves[self._index_at(span.start)[0] : self._index_at(span.end - 1)[0] + 1]
        return [leaf.spot for leaf in leaves if isinstance(leaf, Known)]

    def element_at(self, offset: int) -> Span:
        return self.elements[bisect_right(self.elements, offset, key=lambda span: span.start) - 1]

    def parameters_in(self, span: Span) -> list[FilledParameter]:
        at = bisect_right(self.parameters, span.start - 1, key=lambda parameter: parameter.span.end)
        return [each for each in self.parameters[at : at + 20] if each.span.start <= span.end]


def _starts_element(ending: re.Match[str]) -> bool:
    name = ending[1]
    return name in SHAPES or _looks_like_element(name, ending.string[ending.end(1) + 1 :])


def _looks_like_element(name: str, body: str) -> bool:
    if name in SHAPES:
        return ";" in body or not body or _POSITION.match(body) is not None
    return _POSITION.match(body) is not None and _is_misspelt(name)


@lru_cache(maxsize=1024)
def _is_misspelt(name: str) -> bool:
    is_word = re.fullmatch(r"[A-Za-z][\w ]{2,24}", name) is not None
    return is_word and nearest(name.lower(), SHAPES) is not None

"""The elements of a template, each with the places in Lua of its characters."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, takewhile

from formspec_anim.base.findings import Span
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.elements import HOLE, ElementPattern, patterns_of
from formspec_anim.lua.template import Choice, Hole, Known, Leaf, Loop, Spot, Template, leaves_of
from formspec_anim.upgrade.numbers import PLACED_START, ElementText
from formspec_anim.upgrade.plan import HEADER_NAMES

_HEADER = re.compile(rf"\b(?:{'|'.join(sorted(HEADER_NAMES - {'real_coordinates'}))})\[")
_NUMBER = re.compile(rf"[-+]?(?:\d+\.?\d*|\.\d+)|{HOLE}")
_TOSTRING = re.compile(r"tostring\s*\([\s(]*")
_MOST_HEADERS = 64

Key = tuple[LuaFile, int]  # where something starts in the Lua


class TracedElement(ElementText):
    def __init__(self, pattern: ElementPattern) -> None:
        super().__init__(pattern.text)
        self.pieces, self.is_gap, self.in_loop = pattern.pieces, pattern.is_gap, pattern.in_loop
        lengths = (len(each.text) if isinstance(each, Known) else 1 for each in self.pieces)
        self._starts = [*accumulate(lengths, initial=0)]
        self.start = self.spot_of(Span(0, 1))
        self.end = self.spot_of(Span(len(self.text) - 1, len(self.text)))

    def leaf_at(self, offset: int) -> tuple[Leaf, Span]:
        """What has made a character, and all that it has made of this element."""
        index = min(bisect_right(self._starts, offset), len(self.pieces)) - 1
        return self.pieces[index], Span(*self._starts[index : index + 2])

    def spot_of(self, span: Span) -> Spot:
        """Where a span is written, as far as one leaf has it."""
        leaf, (start, end) = self.leaf_at(span.start)
        if isinstance(leaf, Hole):
            return leaf.spot
        return leaf.spot_of(span.start - start, min(span.end, end) - start)

    def places(self) -> Iterator[Key]:
        """The places that an upgrade of another form might change."""
        yield self.start[:2]
        yield from self.number_places().values()

    def number_places(self) -> dict[int, Key]:
        """The place of each number and each hole, by its offset in the text."""
        starts = (number.start() for number in _NUMBER.finditer(self.text))
        return {start: place_of(self.spot_of(Span(start, start + 1))) for start in starts}


def place_of(spot: Spot) -> Key:
    """`tostring(x)` has the place of `x`, since the reader gives the one or the other."""
    call = _TOSTRING.match(spot.file.text, spot.start)
    return spot.file, call.end() if call else spot.start


def elements_of(template: Template) -> list[TracedElement]:
    elements = list(map(TracedElement, patterns_of(template)))
    for before, element in pairwise(elements):
        element.is_other_way = element.start == before.start
    return elements


def are_all_in(template: Template, elements: Sequence[TracedElement]) -> bool:
    """Whether no element is lost. Only so many ways of writing one element are followed."""

    def brackets(leaves: Iterable[Leaf]) -> set[Spot]:
        known = (each for each in leaves if isinstance(each, Known))
        return {k.spot_of(*found.span()) for k in known for found in PLACED_START.finditer(k.text)}

    pieces = (piece for each in elements for piece in each.pieces)
    return brackets(leaves_of(template)) <= brackets(pieces)


def tail_of(elements: Sequence[TracedElement]) -> list[TracedElement]:
    """The gaps that no known element follows."""
    return [*takewhile(lambda each: each.is_gap and not each.in_loop, reversed(elements))]


def certain_count(template: Template) -> int:
    """How many of the first elements are there in each branch."""
    fixed = tuple(takewhile(lambda part: not isinstance(part, Choice | Loop), template))
    return len(patterns_of(fixed))


def by_header(template: Template) -> list[Template]:
    """Splits a template at each choice that has a part in the header."""
    done, pending = list[Template](), [template]
    while pending:
        parts = pending.pop()
        at = next((at for at, part in enumerate(parts) if _chooses_header(part)), None)
        if at is None or len(done) + len(pending) >= _MOST_HEADERS:
            done.append(parts)
        else:
            ways = parts[at].ways  # type: ignore[union-attr]
            pending += ((*parts[:at], *way, *parts[at + 1 :]) for way in reversed(ways))
    return done


def has_one_header(template: Template) -> bool:
    return not any(map(_chooses_header, template))


def _chooses_header(part: object) -> bool:
    leaves = leaves_of((part,)) if isinstance(part, Choice) else ()
    return any(isinstance(each, Known) and _HEADER.search(each.text) for each in leaves)

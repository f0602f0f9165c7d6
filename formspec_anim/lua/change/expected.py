"""What a mod's templates must be after some changes, worked out without looking at the new Lua."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from formspec_anim.lua.change.changes import (
    Change,
    Copy,
    LuaElement,
    NewElements,
    NewText,
    Removal,
    UnprovedError,
)
from formspec_anim.lua.change.outline import MadeElement, Outline, Token, plain_number
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Known, Spot


class _NewTexts:
    def __init__(self, changes: Iterable[Change]) -> None:
        self._by_file: dict[LuaFile, list[NewText]] = defaultdict(list)
        texts = (each for each in changes if isinstance(each, NewText))
        for change in sorted(texts, key=lambda each: each.spot[1:]):
            self._by_file[change.spot.file].append(change)

    def in_tokens(self, tokens: Sequence[Token], met: set[Change]) -> list[Token]:
        """The tokens with their new texts. The changes that are made are added to `met`."""
        changed, end = list(tokens), None
        for at, (_, leaf) in enumerate(tokens):
            if isinstance(leaf, Known) and leaf.spelling != "computed":
                # An insertion between two tokens of one literal belongs to the first.
                follows = end == (leaf.spot.file, leaf.spot.start)
                if own := self._touching(leaf.spot, follows):
                    changed[at] = Token(_changed(leaf, own))
                    met.update(own)
                end = leaf.spot.file, leaf.spot.end
        return changed

    def _touching(self, spot: Spot, follows: bool) -> list[NewText]:
        file, start, end = spot
        changes = self._by_file.get(file, [])
        first = bisect_left(changes, start, key=lambda each: each.spot.end)
        last = bisect_right(changes, end, key=lambda each: each.spot.start)
        return [
            each
            for each in changes[first:last]
            if (each.spot.start < end and start < each.spot.end)
            or (each.spot.start == each.spot.end and not (follows and each.spot.start == start))
        ]


def _changed(leaf: Known, changes: Sequence[NewText]) -> str:
    if not leaf.is_string:
        return plain_number(changes[0].text)
    places, text = leaf.offsets or range(leaf.spot.start, leaf.spot.end + 1), leaf.text
    for (_, start, end), new in reversed(changes):
        own = new if start >= leaf.spot.start else ""
        text = text[: bisect_left(places, start)] + own + text[bisect_left(places, end) :]
    return text


class Expectation:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._texts = _NewTexts(changes)
        self._at: dict[tuple[Spot, bool], list[NewElements | Removal]] = defaultdict(list)
        for change in changes:
            if isinstance(change, NewElements):
                self._at[change.anchor, change.before].append(change)
            elif isinstance(change, Removal):
                self._at[change.element.first, True].append(change)

    def of(self, outline: Outline) -> tuple[list[Token], set[Change]]:
        """An outline's tokens after the changes, and the changes that bear on it."""
        met: set[Change] = set()
        tokens = self._texts.in_tokens(outline.tokens, met)
        added: dict[int, list[Token]] = defaultdict(list)
        removed: set[int] = set()
        # In one gap, what follows the earlier element comes before what leads the later one.
        targets = self._targets(outline).items()
        for change, elements in sorted(targets, key=lambda each: getattr(each[0], "before", False)):
            met.add(change)
            for number, element in enumerate(elements):
                if isinstance(change, Removal):
                    removed.update(_whole(element))
                    continue
                for new in change.texts:
                    own = [Token(new)] if isinstance(new, str) else []
                    if isinstance(new, Copy):
                        original = _original(outline, new.element, change, elements, number)
                        own = _NewTexts(new.changes).in_tokens(
                            tokens[original.start : original.stop], set()
                        )
                    added[element.start if change.before else element.stop] += own
        kept = (
            [*added.get(at, ()), *tokens[at : at + (at not in removed)]]
            for at in range(len(tokens) + 1)
        )
        return [token for some in kept for token in some] if added or removed else tokens, met

    def _targets(self, outline: Outline) -> dict[NewElements | Removal, list[MadeElement]]:
        found: dict[NewElements | Removal, list[MadeElement]] = defaultdict(list)
        starts = set()  # an element with two ends has one start
        for element in outline.elements if self._at else ():
            is_fresh = element.start not in starts
            starts.add(element.start)
            for key in [(element.first, True)] * is_fresh + [(element.last, False)]:
                for change in self._at.get(key, ()):
                    call = change.element.call if isinstance(change, Removal) else change.call
                    if outline.is_from(element, call):
                        found[change].append(element)
        return found


def made_by(outline: Outline, element: LuaElement) -> Iterator[MadeElement]:
    for each in outline.elements:
        if each.first == element.first and outline.is_from(each, element.call):
            yield each


def _whole(element: MadeElement) -> range:
    if element.conditions != element.final_conditions:
        reason = "this element starts or ends in several ways, so change it by hand"
        raise UnprovedError(reason, *element.last[:2])
    return range(element.start, element.stop)


def _original(
    outline: Outline,
    element: LuaElement,
    change: NewElements,
    anchors: Sequence[MadeElement],
    number: int,
) -> MadeElement:
    """The element that is copied to one of the anchors. It must stay under its conditions."""
    originals, anchor = list(made_by(outline, element)), anchors[number]
    place = (element.call or element.first)[:2]
    if len(originals) != len(anchors):
        raise UnprovedError("in the new place, this element would not be shown as often", *place)
    _whole(original := originals[number])
    old, new = original.conditions, anchor.conditions if change.before else anchor.final_conditions
    if lost := [each for each in old if each not in new]:
        raise UnprovedError(f"this element is shown only {lost[0]}, and must stay there", *place)
    if gained := [each for each in new if each not in old]:
        raise UnprovedError(f"in the new place, this element would show only {gained[0]}", *place)
    return original

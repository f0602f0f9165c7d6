"""The ways through a template's choices that are worth checking."""

import re
from collections.abc import Container, Hashable, Iterator
from typing import NamedTuple

from formspec_anim.lua.template import Choice, Hole, Known, Leaf, Loop, Spot, Template, leaves_of

ROUNDS = "the other rounds of a loop"  # the name of their hole
_OPENING = re.compile(r"(?<=[a-z9])\[")
_MOST_SINGLE = 12
_MOST_MIXED = 40

Picks = dict[str, bool]


class Branch(NamedTuple):
    leaves: list[Leaf | None]  # None stands at both ends of what a choice has made
    # Conditions may depend on each other, so many of them changed at once may never happen.
    is_possible: bool


def branches_of(template: Template) -> Iterator[Branch]:
    """The ways to check: no condition holds, then one, then many, until all text is seen."""
    seen: set[Hashable] = set()
    tried: list[Picks] = []
    for picks in _singles(template, {}):
        if picks not in tried:
            tried.append(picks)
            leaves = _followed(template, dict(picks), None)
            seen.update(map(identity_of, leaves))
            yield Branch(leaves, True)
        if len(tried) > _MOST_SINGLE:
            break
    else:
        return
    for _ in range(_MOST_MIXED):
        if (way := _way_to_unseen(template, {}, seen)) is None:
            return
        leaves = _followed(template, way, seen)
        seen.update(map(identity_of, leaves))
        yield Branch(leaves, False)


def richest_ways(template: Template, seen: Container[Spot]) -> Iterator[list[Leaf | None]]:
    """Ways that each show as many elements as they can that are not `seen` by then."""

    def gain(parts: Template) -> tuple[int, int]:
        spots = [spot for leaf in leaves_of(parts) for spot in elements_in(leaf)]
        known = sum(isinstance(leaf, Known) and bool(leaf.text) for leaf in leaves_of(parts))
        return sum(spot not in seen for spot in spots), len(spots) or bool(known)

    def pick(parts: Template, picks: Picks) -> Picks:
        for part in parts:
            if isinstance(part, Loop):
                pick(part.body, picks)
            elif isinstance(part, Choice):
                # `tab == 1` and `tab == 2` never hold together.
                compared, sign, _ = part.condition.partition("==")
                rivals = (
                    holds for each, holds in picks.items() if each.startswith(compared + sign)
                )
                holds = not (sign and any(rivals)) and gain(part.yes) >= gain(part.no)
                pick(part.yes if picks.setdefault(part.condition, holds) else part.no, picks)
        return picks

    for _ in range(_MOST_SINGLE):
        yield _followed(template, pick(template, {}), None)


def elements_in(leaf: Leaf | None) -> list[Spot]:
    """Where the elements that start in a leaf have their `[`."""
    if not isinstance(leaf, Known) or "[" not in leaf.text:
        return []
    return [leaf.spot_of(*bracket.span()) for bracket in _OPENING.finditer(leaf.text)]


def identity_of(leaf: Leaf | None) -> Hashable:
    if not isinstance(leaf, Hole):
        return leaf and (leaf.spot, leaf.text)
    outside = leaf.outside
    return leaf.spot, leaf.is_escaped, outside and (outside.kind, outside.name, outside.is_tested)


def _singles(parts: Template, path: Picks) -> Iterator[Picks]:
    yield {condition: True for condition, holds in path.items() if holds}
    for part in parts:
        if isinstance(part, Choice | Loop):
            for inner, further in _ways_into(part, path):
                yield from _singles(inner, further)


def _way_to_unseen(parts: Template, path: Picks, seen: set[Hashable]) -> Picks | None:
    for part in parts:
        if isinstance(part, Choice | Loop):
            for inner, further in _ways_into(part, path):
                if (way := _way_to_unseen(inner, further, seen)) is not None:
                    return way
        elif identity_of(part) not in seen:
            return path
    return None


def _ways_into(part: Choice | Loop, path: Picks) -> Iterator[tuple[Template, Picks]]:
    if isinstance(part, Loop):
        yield part.body, path
        return
    for holds, way in (True, part.yes), (False, part.no):
        if path.get(part.condition, holds) == holds:
            yield way, path | {part.condition: holds}


def _followed(parts: Template, picks: Picks, seen: set[Hashable] | None) -> list[Leaf | None]:
    leaves: list[Leaf | None] = []
    for part in parts:
        if isinstance(part, Choice):
            if part.condition not in picks and seen is not None:
                fresh = [not seen.issuperset(map(identity_of, leaves_of(w))) for w in part.ways]
                if any(fresh):
                    picks[part.condition] = fresh[0]
            holds = picks.setdefault(part.condition, False)
            leaves += None, *_followed(part.yes if holds else part.no, picks, seen), None
        elif isinstance(part, Loop):
            if first := next(leaves_of(part.body), None):
                leaves += *_followed(part.body, picks, seen), Hole(first.spot, ROUNDS)
        else:
            leaves.append(part)
    return leaves

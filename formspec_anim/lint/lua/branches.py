"""The ways through a template's choices that are worth checking."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from formspec_anim.lua.template import Choice, Hole, Leaf, Loop, Template, leaves_of

ROUNDS = "the other rounds of a loop"  # the name of their hole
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

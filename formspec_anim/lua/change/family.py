"""Which of a mod's templates make the form that is shown, and which make others."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from formspec_anim.lua.change.outline import Condition, MadeElement, Outline
from formspec_anim.lua.template import Known, Spot


class Family:
    """One function gives several templates: one for each call of it, and one on its own."""

    def __init__(self, outlines: Sequence[Outline], shown: Collection[Spot]) -> None:
        """`shown` has the start of each element of the form."""

        def fitness(outline: Outline) -> tuple[int, int]:
            conditions = sum(len(each.conditions) for each in outline.elements)
            return len(_starts(outline) & {*shown}) - len(_certain(outline) - {*shown}), conditions

        self.main = main = max(outlines, key=fitness, default=Outline((), False))
        own, certain = _starts(main), _certain(main)
        for outline in outlines:  # with the branches that the arguments of `main` rule out
            if _certain(outline) <= own and 2 * len(_starts(outline) & own) > len(own):
                own = own | _starts(outline)
                certain -= _starts(outline) - _certain(outline)
        self._others: list[Outline] = []
        self._own: list[Outline] = []
        self._made: dict[Spot, list[list[MadeElement]]] = defaultdict(list)
        for outline in outlines:
            if _starts(outline) <= own and (not outline.is_sent or certain <= _starts(outline)):
                self._own.append(outline)
                for start, elements in _by_start(outline).items():
                    self._made[start].append(elements)
            else:
                self._others.append(outline)

    def conditions_of(self, start: Spot, *, at_end: bool) -> tuple[Condition, ...]:
        """All that must hold for the element with this start to be shown."""
        made = (each for elements in self._made.get(start, ()) for each in elements)
        found = (each.final_conditions if at_end else each.conditions for each in made)
        return max(found, key=len, default=())

    def has(self, start: Spot) -> bool:
        """Whether the reader sees how an element gets into the form. If not, it may miss others."""
        return start in self._made

    def is_in_other_branch(self, start: Spot) -> bool:
        return any(len({e.conditions for e in each}) > 1 for each in self._made.get(start, ()))

    def other_form_with(self, spot: Spot) -> Spot | None:
        """A place in another form's own Lua, if that form also has the text at a spot."""
        for outline in self._others:
            if _has(outline, spot):
                starts = [each.first for each in outline.elements]
                return next((each for each in starts if each not in self._made), starts[0])
        return None

    def other_call_with(self, spot: Spot) -> Spot | None:
        """A text that only another call gives, if that call's form also has the text at a spot."""
        calls = [_strings(each) for each in self._own if _has(each, spot)]
        fullest = max(calls, key=len, default={})
        return next((each for call in calls for each in call if each not in fullest), None)


def _has(outline: Outline, spot: Spot) -> bool:
    known = (leaf.spot for _, leaf in outline.tokens if isinstance(leaf, Known))
    return any(file is spot.file and start <= spot.start < end for file, start, end in known)


def _strings(outline: Outline) -> dict[Spot, None]:
    known = (leaf for _, leaf in outline.tokens if isinstance(leaf, Known))
    return dict.fromkeys(leaf.spot for leaf in known if leaf.is_string and leaf.text)


def _by_start(outline: Outline) -> dict[Spot, list[MadeElement]]:
    found = defaultdict(list)
    for element in outline.elements:
        found[element.first].append(element)
    return found


def _starts(outline: Outline) -> set[Spot]:
    return {each.first for each in outline.elements if not each.is_gap}


def _certain(outline: Outline) -> set[Spot]:
    return {each.first for each in outline.elements if not (each.is_gap or each.conditions)}

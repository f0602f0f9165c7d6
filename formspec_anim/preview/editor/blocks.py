"""Duplicating, deleting, reordering and regrouping whole elements.

Where Lua may not allow one way to do it, the ways are yielded, the best first.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit
from formspec_anim.lua.change.plan import FormPlan, Insertion, Repeat
from formspec_anim.preview.editor.form_text import planned
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, size_of
from formspec_anim.preview.editor.names import all_names, names_in, unused
from formspec_anim.preview.editor.places import FormChange, Places
from formspec_anim.preview.editor.structure import OPENERS

_COPY_SHIFT = 0.25
_NEW_CONTAINER = "container[0,0]", "container_end[]"


def duplicate(measured: MeasuredForm, numbers: Sequence[int], places: Places) -> FormChange:
    """Put a copy after each element, a little aside and with new names."""
    insertions, selected, names, added = [], [], all_names(measured), 0
    for block in _body_blocks(measured, numbers):
        edits: dict[int, list[Edit]] = {number: [] for number in block}
        for each in position_of(measured.elements[block.start]):
            if _is_own(places, shifted := each.set_to(each.value + _COPY_SHIFT)):
                edits[block.start] += shifted
        for number in block:
            for old, place in names_in(measured, [number]):
                names.add(new := unused(old.rstrip("0123456789") or old, names))
                edits[number].append(Edit(place, new))
        insertions.append(Insertion(block.stop, [Repeat(*each) for each in edits.items()]))
        selected.append(block.stop + added)
        added += len(block)
    return planned(measured, FormPlan(insertions=insertions), selected)


def _is_own(places: Places, edits: Sequence[Edit]) -> bool:
    """Whether edits would change only their element."""
    try:
        for edit in edits:
            places.require_written(edit.span)
    except FormspecError:
        return False
    return not any(places.warning(edit.span) for edit in edits)


def delete(measured: MeasuredForm, numbers: Sequence[int]) -> FormChange:
    blocks = measured.structure.outermost(numbers)
    if sum(map(len, blocks)) == len(measured.elements):
        raise FormspecError("a form needs at least one element")
    if measured.structure.size in numbers:
        raise FormspecError("this is the form itself, which needs its size[]")
    return planned(measured, FormPlan(removed=blocks), [])


def reorder(measured: MeasuredForm, numbers: Sequence[int], places: int) -> Iterator[FormChange]:
    """Move the elements past `places` of their siblings. Later ones are drawn in front."""
    chosen = _siblings(measured, numbers)
    siblings = measured.structure.children(measured.structure.parents[chosen[0].start])
    rest = [block for block in siblings if block not in chosen]
    now = sum(block.start < chosen[-1 if places > 0 else 0].start for block in rest)
    wanted, way = min(max(now + places, 0), len(rest)), 1 if places > 0 else -1
    if [*rest[:wanted], *chosen, *rest[wanted:]] == siblings:
        yield planned(measured, FormPlan(), numbers)
        return
    # One step may have to pass all that a loop makes. The way to the end may be shorter.
    further = range(wanted + way, len(rest) + 1 if way > 0 else -1, way)
    for at in wanted, *range(wanted - way, now, -way), *further:
        goal = rest[at - 1].stop if at else rest[0].start
        yield (change := _moved(measured, chosen, Insertion(goal, _repeats(chosen), way < 0)))
        if _are_adjacent(chosen) and at == wanted:  # the others can go the other way
            passed = rest[min(now, at) : max(now, at)]
            back = Insertion(
                chosen[0].start if way > 0 else chosen[-1].stop, _repeats(passed), way > 0
            )
            yield _moved(measured, passed, back)._replace(selected=change.selected)


def group(measured: MeasuredForm, numbers: Sequence[int]) -> FormChange:
    """Put the elements in a new container, where the first of them is."""
    chosen, (opener, closer) = _siblings(measured, numbers), _NEW_CONTAINER
    staying = next(n for n in range(len(chosen), 0, -1) if _are_adjacent(chosen[:n]))
    start, stop, moving = chosen[0].start, chosen[staying - 1].stop, chosen[staying:]
    ends = (
        Insertion(start, [opener], leans_ahead=True),
        Insertion(stop, [*_repeats(moving), closer]),
    )
    return planned(measured, FormPlan((), ends, moving, is_pair=True), [start])


def containers_for(measured: MeasuredForm, numbers: Sequence[int]) -> list[int]:
    """The containers that the elements could be moved into."""
    structure = measured.structure
    own = {each for block in structure.outermost(numbers) for each in block}
    openers = (n for n, each in enumerate(measured.elements) if each.node.name in OPENERS)
    return [each for each in openers if each not in own and len(structure.block(each)) > 1]


def regroup(
    measured: MeasuredForm, numbers: Sequence[int], into: int | None
) -> Iterator[FormChange]:
    """Move the elements into a container, or with None out of all. They keep their place."""
    structure, chosen = measured.structure, _siblings(measured, numbers)
    if into is not None and into not in containers_for(measured, numbers):
        raise FormspecError("these elements cannot be moved into that one")
    if (parent := structure.parents[chosen[0].start]) == into:
        yield planned(measured, FormPlan(), numbers)
        return
    old, new = _origin_of(measured, parent), _origin_of(measured, into)
    places = {block.start: position_of(measured.elements[block.start]) for block in chosen}
    shift = [old[axis] - new[axis] for axis in (0, 1)]
    for axis, room in enumerate(size_of(measured.elements[into]) if into is not None else ()):
        least = min((each[axis].value for each in places.values() if len(each) > axis), default=0)
        if not 0 <= least + shift[axis] < room.value:  # a scroll_container[] would hide them
            shift[axis] = -least
    edits = {
        number: [
            e for each, by in zip(place, shift, strict=False) for e in each.set_to(each.value + by)
        ]
        for number, place in places.items()
    }
    first = structure.body_start if into is None else into + 1
    gaps = [first, *(each.stop for each in structure.children(into))]
    # The nearest gap changes the order of drawing least.
    for at in sorted(gaps, key=lambda gap: (gap <= chosen[0].start, abs(gap - chosen[0].start))):
        yield _moved(measured, chosen, Insertion(at, _repeats(chosen, edits), at == first))


def _origin_of(measured: MeasuredForm, container: int | None) -> list[float]:
    if container is None:
        return [0.0, 0.0]
    outer = _origin_of(measured, measured.structure.parents[container])
    own = [*(each.value for each in position_of(measured.elements[container])), 0, 0]
    return [outer[axis] + own[axis] for axis in (0, 1)]


def _repeats(blocks: Iterable[range], edits: Mapping[int, Sequence[Edit]] = {}) -> list[Repeat]:
    return [Repeat(number, edits.get(number, ())) for block in blocks for number in block]


def _moved(measured: MeasuredForm, blocks: Sequence[range], insertion: Insertion) -> FormChange:
    first = insertion.at - sum(len(block) for block in blocks if block.start < insertion.at)
    starts = [first + sum(map(len, blocks[:index])) for index in range(len(blocks))]
    return planned(measured, FormPlan((), [insertion], blocks), starts)


def _are_adjacent(blocks: Sequence[range]) -> bool:
    return blocks[-1].stop - blocks[0].start == sum(map(len, blocks))


def _siblings(measured: MeasuredForm, numbers: Sequence[int]) -> list[range]:
    blocks = _body_blocks(measured, numbers)
    if len({measured.structure.parents[block.start] for block in blocks}) > 1:
        raise FormspecError("these elements are in different containers; move them one by one")
    return blocks


def _body_blocks(measured: MeasuredForm, numbers: Sequence[int]) -> list[range]:
    if (first := min(numbers)) < measured.structure.body_start:
        name = measured.elements[first].node.name
        raise FormspecError(f"{name}[] is part of the form's header, and must stay where it is")
    return measured.structure.outermost(numbers)

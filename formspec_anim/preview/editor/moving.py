"""Dragging, resizing, nudging and aligning, as edits to a form's numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit
from formspec_anim.base.geometry import Point, Rect, union
from formspec_anim.preview.editor import snapping
from formspec_anim.preview.editor.measuring import Lever, Levers, MeasuredForm, unit_of
from formspec_anim.preview.editor.numbers import shortest, spelled
from formspec_anim.preview.editor.snapping import Snap

# The axis, and which of `lines_of` a box it is.
SIDES = {
    **{"left": (0, 0), "center": (0, 1), "right": (0, 2)},
    **{"top": (1, 0), "middle": (1, 1), "bottom": (1, 2)},
}
_LEAST_SIZE = 0.05


class Dragged(NamedTuple):
    edits: list[Edit]
    guides: list[Rect]  # the lines that it has snapped to


def drag(
    measured: MeasuredForm, numbers: Sequence[int], shift: Point, grip: Sequence[str], snap: Snap
) -> Dragged:
    """Move the elements or, if `grip` names edges, resize them by those edges."""
    levers = _levers(measured, numbers, resizing=bool(grip))
    box = union(measured.boxes[number].whole for number in levers)
    snaps = snap.reach and measured.structure.size not in levers
    others = [measured.boxes[each].whole for each in snapping.neighbours(measured, levers) if snaps]
    held = dict(SIDES[edge] for edge in grip)
    edits, guides = [], []
    for axis in held or (0, 1):
        pixels, sides = shift[axis], [held[axis]] if grip else [0, 1, 2]
        if abs(pixels) <= snap.reach // 2:  # a hand is never quite straight
            continue
        if pulled := snapping.pull(others, box, axis, sides, pixels, snap.reach):
            pixels, guide = pulled
            guides.append(guide)
        met, step = bool(pulled), 0 if pulled else snap.step
        if not pixels:
            continue
        if not grip:
            edits += _moved(measured, _along(levers, axis), pixels, step, met=met)
            continue
        for place, size in levers.values():
            near = place.get(axis) if held[axis] == 0 else None
            if axis in size and (near or held[axis]):
                edits += _resized(measured, near, size[axis], pixels, step, met=met)
    return Dragged(edits, guides)


def nudge(
    measured: MeasuredForm, numbers: Sequence[int], steps: Point, step: float, *, resizing: bool
) -> list[Edit]:
    """Move or resize by steps of the grid, or by about a pixel each if there is no grid."""
    edits = []
    for place, size in _levers(measured, numbers, resizing=resizing).values():
        for axis, lever in (size if resizing else place).items():
            unit = 1 if lever.whole else step or float(f"{1 / lever.pixels:.1g}")
            value = lever.number.value + steps[axis] * unit
            edits += lever.number.set_to(_at_least(lever, value) if resizing else value)
    return edits


def align(measured: MeasuredForm, numbers: Sequence[int], side: str) -> list[Edit]:
    """Line up several elements with each other, or a single one with what it is in."""
    (axis, which), levers = SIDES[side], _levers(measured, numbers, resizing=False)
    boxes = {number: measured.boxes[number].whole for number in levers}
    outer = union(boxes.values()) if len(boxes) > 1 else _around(measured, min(boxes))
    line = snapping.lines_of(outer, axis)[which]
    shifts = {number: line - snapping.lines_of(box, axis)[which] for number, box in boxes.items()}
    return _each_moved(measured, _along(levers, axis), shifts)


def _around(measured: MeasuredForm, number: int) -> Rect:
    """The box of an element's container. A container[] is as large as its other elements."""
    structure, boxes = measured.structure, measured.boxes
    if (parent := structure.parents[number]) is None:
        return measured.form.layout.rect
    if measured.elements[parent].node.name == "scroll_container":
        return boxes[parent].whole
    others = [each.start for each in structure.children(parent) if each.start != number]
    rects = [boxes[each].whole for each in others if each in boxes]
    return union(rects) if rects else _around(measured, parent)


def distribute(measured: MeasuredForm, numbers: Sequence[int], axis: int) -> list[Edit]:
    """Make the gaps between the elements equal. The outer two stay where they are."""
    levers = _along(_levers(measured, numbers, resizing=False), axis)
    if len(levers) < 3:
        raise FormspecError("select three elements or more to space them evenly")
    boxes = [(measured.boxes[each.element].whole, each.element) for each in levers]
    boxes.sort(key=lambda each: each[0][axis])
    room = boxes[-1][0][axis + 2] - boxes[0][0][axis] - sum(box.size[axis] for box, _ in boxes)
    shifts, start = {}, float(boxes[0][0][axis])
    for box, number in boxes:
        shifts[number] = round(start) - box[axis]
        start += box.size[axis] + room / (len(boxes) - 1)
    return _each_moved(measured, levers, shifts)


def _levers(
    measured: MeasuredForm, numbers: Sequence[int], *, resizing: bool
) -> dict[int, tuple[Levers, Levers]]:
    levers = {number: both for number, both in measured.levers(numbers).items() if both[resizing]}
    if not levers:
        name = measured.elements[numbers[0]].node.name
        raise FormspecError(f"this {name}[] has no {'size' if resizing else 'position'} to change")
    return levers


def _along(levers: Mapping[int, tuple[Levers, Levers]], axis: int) -> list[Lever]:
    return [place[axis] for place, _ in levers.values() if axis in place]


def _each_moved(measured: MeasuredForm, levers: list[Lever], shifts: dict[int, int]) -> list[Edit]:
    return [
        edit
        for lever in levers
        if shifts[lever.element]
        for edit in _moved(measured, [lever], shifts[lever.element], 0, met=True)
    ]


def _moved(
    measured: MeasuredForm, levers: list[Lever], pixels: int, step: float, *, met: bool
) -> list[Edit]:
    """Move the elements along an axis. The first snaps, and the others move by as much."""
    if not levers:
        return []
    lead = levers[0]
    length = snapping.length(measured, lead.element, lead.axis)
    lines = snapping.written_lines(measured, lead.element, lead.axis) if met else ()
    liked = (line - share * length for line in lines for share in (0, 0.5, 1))
    change = _position(measured, lead, pixels, step, liked) - lead.number.value
    edits = []
    for lever in levers:
        value = lever.number.value + change
        if lever.pixels != lead.pixels:
            value = _position(measured, lever, round(change * lead.pixels), 0, ())
        edits += lever.number.set_to(value)
    return edits


def _resized(
    measured: MeasuredForm, near: Lever | None, size: Lever, pixels: int, step: float, *, met: bool
) -> list[Edit]:
    """Resize along an axis. Given `near`, the position's lever, move the near edge instead."""
    number, axis = size.element, size.axis
    old, lines = size.number.value, snapping.written_lines(measured, number, axis) if met else ()
    if near is None:
        place = measured.levers([number])[number][0].get(axis)
        liked = (line - place.number.value for line in lines) if place else ()
        return size.number.set_to(_size(size, pixels, step, liked))
    start = _position(measured, near, pixels, step, lines)
    lost = (start - near.number.value) * near.pixels
    alike = near.pixels == size.pixels and not size.whole
    length = _at_least(size, old - lost / size.pixels) if alike else _size(size, -lost, 0, ())
    if size.whole or length == _LEAST_SIZE:
        start = near.number.value + (old - length) * size.pixels / near.pixels
        start = shortest(start, 0.5 / near.pixels, lambda _: True)
    return near.number.set_to(start) + size.number.set_to(length)


def _position(
    measured: MeasuredForm, lever: Lever, pixels: int, step: float, liked: Iterable[float]
) -> float:
    old, axis, grid = lever.number.value, lever.axis, measured.grid(lever.element)
    exact = old + pixels / lever.pixels
    if (snapped := _snapped(exact, lever, step, liked)) is not None:
        return snapped
    if lever.pixels != unit_of(grid)[axis]:
        return shortest(exact, 0.5 / lever.pixels, lambda _: True)
    goal = grid.point((old, old))[axis] + pixels
    return shortest(exact, 2 / lever.pixels, lambda new: grid.point((new, new))[axis] == goal)


def _size(lever: Lever, pixels: float, step: float, liked: Iterable[float]) -> float:
    exact = lever.number.value + pixels / lever.pixels
    if lever.whole:
        return _at_least(lever, round(exact))
    if (value := _snapped(exact, lever, step, liked)) is None:
        value = shortest(exact, 0.5 / lever.pixels, lambda _: True)
    return _at_least(lever, value)


def _snapped(exact: float, lever: Lever, step: float, liked: Iterable[float]) -> float | None:
    if step:
        return round(exact / step) * step
    near = (each for each in liked if abs(each - exact) * lever.pixels < 1.5)
    return min(near, key=lambda each: (abs(each - exact), len(spelled(each))), default=None)


def _at_least(lever: Lever, size: float) -> float:
    return max(size, 1 if lever.whole else _LEAST_SIZE)

"""Dragging, resizing, nudging and aligning, as edits to a form's numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit
from formspec_anim.base.geometry import Point, Rect, union
from formspec_anim.preview.editor import snapping
from formspec_anim.preview.editor.numbers import shortest, spelled
from formspec_anim.preview.editor.sketch import Lever, Levers, Sketch, unit_of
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
    sketch: Sketch, numbers: Sequence[int], shift: Point, grip: Sequence[str], snap: Snap
) -> Dragged:
    """`grip` names the edges that are held. With none, the whole box moves."""
    levers = _levers(sketch, numbers, resizing=bool(grip))
    box = union(sketch.boxes[number].whole for number in levers)
    is_form = sketch.structure.size in levers
    others = [sketch.boxes[each].whole for each in snapping.neighbours(sketch, levers)]
    held = dict(SIDES[edge] for edge in grip)
    edits, guides = [], []
    for axis in held or (0, 1):
        pixels, sides = shift[axis], [held[axis]] if grip else [0, 1, 2]
        if abs(pixels) <= snap.reach // 2:  # a hand is never quite straight
            continue
        pulled = snapping.pull(others, box, axis, sides, pixels, snap.reach)
        if met := bool(pulled and snap.reach and not is_form):
            pixels, guide = pulled or (0, box)
            guides.append(guide)
        step = 0 if met else snap.step
        if not pixels:
            continue
        if not grip:
            edits += _moved(sketch, _along(levers, axis), axis, pixels, step, met=met)
            continue
        for number, (place, size) in levers.items():
            near = place.get(axis) if held[axis] == 0 else None
            if axis in size and (near or held[axis]):
                edits += _resized(sketch, number, axis, near, size[axis], pixels, step, met=met)
    return Dragged(edits, guides)


def nudge(
    sketch: Sketch, numbers: Sequence[int], steps: Point, step: float, *, resizing: bool
) -> list[Edit]:
    """By steps of the grid, or by about a pixel each where there is no grid."""
    edits = []
    for place, size in _levers(sketch, numbers, resizing=resizing).values():
        for axis, lever in (size if resizing else place).items():
            unit = 1 if lever.whole else step or float(f"{1 / lever.pixels:.1g}")
            value = lever.number.value + steps[axis] * unit
            edits += lever.number.set_to(_at_least(lever, value) if resizing else value)
    return edits


def align(sketch: Sketch, numbers: Sequence[int], side: str) -> list[Edit]:
    """Several line up with each other, and a single one with the form."""
    (axis, which), levers = SIDES[side], _levers(sketch, numbers, resizing=False)
    boxes = {number: sketch.boxes[number].whole for number in levers}
    outer = union(boxes.values()) if len(boxes) > 1 else sketch.form.layout.rect
    line = snapping.lines_of(outer, axis)[which]
    shifts = {number: line - snapping.lines_of(box, axis)[which] for number, box in boxes.items()}
    return _each_moved(sketch, _along(levers, axis), axis, shifts)


def distribute(sketch: Sketch, numbers: Sequence[int], axis: int) -> list[Edit]:
    """The outer two stay, and the gaps between all become equal."""
    levers = _along(_levers(sketch, numbers, resizing=False), axis)
    if len(levers) < 3:
        raise FormspecError("select three elements or more to space them evenly")
    boxes = sorted(((sketch.boxes[each].whole, each) for each in levers), key=lambda b: b[0][axis])
    room = boxes[-1][0][axis + 2] - boxes[0][0][axis] - sum(box.size[axis] for box, _ in boxes)
    shifts, start = {}, float(boxes[0][0][axis])
    for box, number in boxes:
        shifts[number] = round(start) - box[axis]
        start += box.size[axis] + room / (len(boxes) - 1)
    return _each_moved(sketch, levers, axis, shifts)


def _levers(
    sketch: Sketch, numbers: Sequence[int], *, resizing: bool
) -> dict[int, tuple[Levers, Levers]]:
    levers = {number: both for number, both in sketch.levers(numbers).items() if both[resizing]}
    if not levers:
        name = sketch.elements[numbers[0]].node.name
        raise FormspecError(f"this {name}[] has no {'size' if resizing else 'position'} to change")
    return levers


def _along(levers: Mapping[int, tuple[Levers, Levers]], axis: int) -> dict[int, Lever]:
    return {number: place[axis] for number, (place, _) in levers.items() if axis in place}


def _each_moved(
    sketch: Sketch, levers: Mapping[int, Lever], axis: int, shifts: Mapping[int, int]
) -> list[Edit]:
    return [
        edit
        for number, lever in levers.items()
        if shifts[number]
        for edit in _moved(sketch, {number: lever}, axis, shifts[number], 0, met=True)
    ]


def _moved(
    sketch: Sketch, levers: Mapping[int, Lever], axis: int, pixels: int, step: float, *, met: bool
) -> list[Edit]:
    """The first finds its number, and the others follow by as much, so that they stay in line."""
    if not levers:
        return []
    number, lead = next(iter(levers.items()))
    length = snapping.length(sketch, number, axis)
    lines = snapping.written_lines(sketch, number, axis) if met else ()
    liked = (line - share * length for line in lines for share in (0, 0.5, 1))
    change = _position(sketch, number, axis, lead, pixels, step, liked) - lead.number.value
    edits = []
    for other, lever in levers.items():
        alike = lever.pixels == lead.pixels
        value = lever.number.value + change
        if not alike:
            value = _position(sketch, other, axis, lever, round(change * lead.pixels), 0, ())
        edits += lever.number.set_to(value)
    return edits


def _resized(
    sketch: Sketch,
    number: int,
    axis: int,
    near: Lever | None,
    size: Lever,
    pixels: int,
    step: float,
    *,
    met: bool,
) -> list[Edit]:
    """With `near`, the position's lever, the near edge moves and the far one stays."""
    old, lines = size.number.value, snapping.written_lines(sketch, number, axis) if met else ()
    if near is None:
        place = sketch.levers([number])[number][0].get(axis)
        liked = (line - place.number.value for line in lines) if place else ()
        return size.number.set_to(_size(size, pixels, step, liked))
    start = _position(sketch, number, axis, near, pixels, step, lines)
    lost = (start - near.number.value) * near.pixels
    alike = near.pixels == size.pixels and not size.whole
    length = _at_least(size, old - lost / size.pixels) if alike else _size(size, -lost, 0, ())
    if size.whole or length == _LEAST_SIZE:
        start = near.number.value + (old - length) * size.pixels / near.pixels
        start = shortest(start, 0.5 / near.pixels, lambda _: True)
    return near.number.set_to(start) + size.number.set_to(length)


def _position(
    sketch: Sketch,
    number: int,
    axis: int,
    lever: Lever,
    pixels: int,
    step: float,
    liked: Iterable[float],
) -> float:
    old, grid = lever.number.value, sketch.grid(number)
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

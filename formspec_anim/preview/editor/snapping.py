"""Snaps a dragged box to the edges and middles of its neighbours."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect, union
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, size_of


class Snap(NamedTuple):
    step: float  # of the grid, in units
    reach: int  # pixels from which a neighbour pulls


def lines_of(rect: Rect, axis: int) -> tuple[int, int, int]:
    """Return a box's near edge, middle and far edge along an axis."""
    return rect[axis], rect.center[axis], rect[axis + 2]


def neighbours(measured: MeasuredForm, moving: Collection[int]) -> Iterator[int]:
    """Yield the visible elements that do not move with the drag. size[] stands for the form."""
    for number, box in measured.boxes.items():
        block = measured.structure.block(number)
        carried = any(number in measured.structure.block(each) for each in moving)
        if not (box.seen.empty or carried or any(each in block for each in moving)):
            yield number


def pull(
    others: Sequence[Rect], box: Rect, axis: int, sides: Sequence[int], shift: int, reach: int
) -> tuple[int, Rect] | None:
    """Find the nearest shift that puts one of the sides on a neighbour's line, and that line."""
    own = lines_of(box, axis)
    offers = (
        (abs(line - own[side] - shift), side != kind, line - own[side], line, other)
        for other in others
        for kind, line in enumerate(lines_of(other, axis))
        for side in sides
        if (side == 1) == (kind == 1)  # a middle meets only a middle
    )
    if (best := min(offers, default=None)) is None or best[0] > reach:
        return None
    *_, snapped, line, other = best
    left, top, right, bottom = union([box, other])
    return snapped, Rect(left, line, right, line) if axis else Rect(line, top, line, bottom)


def written_lines(measured: MeasuredForm, number: int, axis: int) -> set[float]:
    """Return the neighbours' edges and middles, in the units that this element is written in.

    A box that meets a neighbour takes the neighbour's own number, not one that is merely near.
    """
    lines, own = set(), measured.grid(number).offset[axis]
    for other in neighbours(measured, [number]):
        place = position_of(measured.elements[other])
        start = place[axis].value + measured.grid(other).offset[axis] if place[axis:] else 0
        lines |= {start + share * length(measured, other, axis) - own for share in (0, 0.5, 1)}
    return lines


def length(measured: MeasuredForm, number: int, axis: int) -> float:
    """Return an element's written size in units. A list[] is taken to have the usual gaps."""
    if not (size := size_of(element := measured.elements[number]))[axis:]:
        return 0
    slots = element.node.name == "list" and measured.grid(number).real
    return size[axis].value * 1.25 - 0.25 if slots else size[axis].value

"""Drawing a dragged box to the edges and middles of its neighbours."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect, union
from formspec_anim.preview.editor.sketch import Sketch, position_of, size_of


class Snap(NamedTuple):
    step: float = 0  # of the grid, in units
    reach: int = 0  # pixels from which a neighbour pulls


def lines_of(rect: Rect, axis: int) -> tuple[int, int, int]:
    """Its near edge, its middle and its far edge."""
    return rect[axis], rect.center[axis], rect[axis + 2]


def neighbours(sketch: Sketch, moving: Collection[int]) -> Iterator[int]:
    """Those that show and stay where they are. The form is one, through its size[]."""
    for number, box in sketch.boxes.items():
        block = sketch.structure.block(number)
        carried = any(number in sketch.structure.block(each) for each in moving)
        if not (box.seen.empty or carried or any(each in block for each in moving)):
            yield number


def pull(
    others: Sequence[Rect], box: Rect, axis: int, sides: Sequence[int], shift: int, reach: int
) -> tuple[int, Rect] | None:
    """The nearest shift that brings one of the sides onto a neighbour's line, and that line."""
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


def written_lines(sketch: Sketch, number: int, axis: int) -> set[float]:
    """The other elements' edges and middles, in the units that this one is written in.

    A box that meets a neighbour takes the neighbour's own number, not one that is merely near.
    """
    lines, own = set(), sketch.grid(number).offset[axis]
    for other in neighbours(sketch, [number]):
        place = position_of(sketch.elements[other])
        start = place[axis].value + sketch.grid(other).offset[axis] if place[axis:] else 0
        lines |= {start + share * length(sketch, other, axis) - own for share in (0, 0.5, 1)}
    return lines


def length(sketch: Sketch, number: int, axis: int) -> float:
    """In units, as written. A list[] is taken to have the usual gaps."""
    if not (size := size_of(element := sketch.elements[number]))[axis:]:
        return 0
    slots = element.node.name == "list" and sketch.grid(number).real
    return size[axis].value * 1.25 - 0.25 if slots else size[axis].value

"""A picture that follows a changing display list, repainting only what changed."""

from collections.abc import Container, Sequence
from itertools import compress, count
from operator import ne

from formspec_anim.base import budget
from formspec_anim.base.geometry import Rect, union
from formspec_anim.paint.ops import Op
from formspec_anim.paint.painter import Painter
from formspec_anim.paint.surface import Backdrop

# Each rectangle costs a pass over the display list, so many become one.
_MOST_RECTANGLES = 24


class Canvas:
    def __init__(self, painter: Painter, ops: Sequence[Op], area: Rect, backdrop: Backdrop) -> None:
        self._painter, self._area, self._backdrop = painter, area, backdrop
        self._ops = ops
        self.image = painter.paint(ops, area, backdrop)

    def show(self, ops: Sequence[Op]) -> tuple[Rect, ...]:
        """Update `image` in place, and return the rectangles of it that may have changed."""
        area, changed = self._area, []
        differing, only_shifted = _differing(self._ops, ops)
        differing = [op for op in differing if op.bounds.overlaps(area)]
        boxes = dict.fromkeys([op.bounds for op in differing])
        with budget.one_picture():
            reaches = {self._painter.reach(op) for op in differing if op not in only_shifted}
        for rect in _merged([box.clipped(area) for box in boxes]):
            if reaches != boxes.keys():  # then less than the whole box has changed
                rect = union([reach.clipped(rect) for reach in reaches])
            if rect.empty:
                continue
            changed.append(rect.moved(-area.left, -area.top))
            self.image.paste(self._painter.repaint(ops, rect, self._backdrop), changed[-1])
        self._ops = ops
        return tuple(changed)


def _differing(old: Sequence[Op], new: Sequence[Op]) -> tuple[list[Op], Container[Op]]:
    """The operations that are not in their old place, and those of them that only shifted."""
    if len(old) == len(new):
        places = compress(count(), map(ne, old, new))
        return [op for at in places for op in (old[at], new[at])], ()
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[~i] != new[~i]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    shared = set(old).intersection(new)
    in_order = [op for op in old if op in shared] == [op for op in new if op in shared]
    return [*old, *new], shared if in_order else ()


def _merged(rects: list[Rect]) -> list[Rect]:
    merged: list[Rect] = []
    for rect in dict.fromkeys(rect for rect in rects if not rect.empty):
        while touching := [other for other in merged if other.overlaps(rect)]:
            merged = [other for other in merged if other not in touching]
            rect = union([rect, *touching])
        merged.append(rect)
        if len(merged) > _MOST_RECTANGLES:
            return [union(rects)]
    return merged

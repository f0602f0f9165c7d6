"""A picture that follows a changing display list, repainting only what changed."""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne

from formspec_anim.base import budget
from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect, union
from formspec_anim.paint.ops import Op
from formspec_anim.paint.painter import Painter

# Each rectangle costs a pass over the display list, so many become one.
_MOST_RECTANGLES = 24


class Canvas:
    def __init__(self, painter: Painter, ops: Sequence[Op], area: Rect, backdrop: Color) -> None:
        self._painter, self._area, self._backdrop = painter, area, backdrop
        self._ops = ops
        self.image = painter.paint(ops, area, backdrop)

    def show(self, ops: Sequence[Op]) -> tuple[Rect, ...]:
        """Update `image` in place, and return the rectangles of it that may have changed."""
        area, changed = self._area, []
        differing = [op for op in _differing(self._ops, ops) if op.bounds.overlaps(area)]
        boxes = dict.fromkeys([op.bounds for op in differing])
        with budget.one_picture():
            reaches = set(map(self._painter.reach, differing))
        for rect in _merged([box.clipped(area) for box in boxes]):
            if reaches != boxes.keys():
                rect = union([reach.clipped(rect) for reach in reaches])
            if rect.empty:
                continue
            changed.append(rect.moved(-area.left, -area.top))
            self.image.paste(self._painter.repaint(ops, rect, self._backdrop), changed[-1])
        self._ops = ops
        return tuple(changed)


def _differing(old: Sequence[Op], new: Sequence[Op]) -> list[Op]:
    if len(old) == len(new):
        return [op for at in compress(count(), map(ne, old, new)) for op in (old[at], new[at])]
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[~i] != new[~i]), shorter - head)
    return [*old[head : len(old) - tail], *new[head : len(new) - tail]]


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

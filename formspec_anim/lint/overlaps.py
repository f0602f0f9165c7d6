"""Finding the boxes that lie over a box, at a cost that does not grow with their number."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from formspec_anim.base.geometry import Rect

T = TypeVar("T")

# So many boxes of a size in one place are a pile, and to find one of them is enough.
_MOST_IN_A_CELL = 12
_MOST_COMPARED = 200_000


def _level(rect: Rect) -> int:
    return max(rect.size).bit_length()


def _cells(rect: Rect, level: int) -> Iterator[tuple[int, int, int]]:
    for x in range(rect.left >> level, (rect.right - 1 >> level) + 1):
        for y in range(rect.top >> level, (rect.bottom - 1 >> level) + 1):
            yield level, x, y


class Overlaps(Generic[T]):
    """An index of boxes. Each is in a grid of cells about its size, so it touches at most four."""

    def __init__(self) -> None:
        self._levels: set[int] = set()
        self._cells: dict[tuple[int, int, int], deque[tuple[Rect, T]]] = defaultdict(
            lambda: deque(maxlen=_MOST_IN_A_CELL)
        )

    def add(self, rect: Rect, item: T) -> None:
        self._levels.add(level := _level(rect))
        for cell in _cells(rect, level):
            self._cells[cell].append((rect, item))

    def over(self, rect: Rect) -> Iterator[tuple[int, T]]:
        """The items that may cover a quarter of `rect`, with the area covered. Some repeat."""
        least = _level(rect) - 2
        left, top, right, bottom = rect
        for level in sorted(level for level in self._levels if level >= least):
            for cell in _cells(rect, level):
                for other, item in reversed(self._cells.get(cell, ())):
                    x0, y0, x1, y1 = other
                    if x0 < right and left < x1 and y0 < bottom and top < y1:
                        x0, y0, x1, y1 = other.clipped(rect)
                        yield (x1 - x0) * (y1 - y0), item


def crossing(rects: Sequence[Rect]) -> Iterator[tuple[int, int]]:
    """The places of each two that overlap, however little, the earlier first."""
    order = sorted(range(len(rects)), key=lambda index: rects[index].top)
    left = _MOST_COMPARED
    for at, first in enumerate(order):
        rect = rects[first]
        for second in map(order.__getitem__, range(at + 1, len(order))):
            if (left := left - 1) < 0:
                return
            if rects[second].top >= rect.bottom:
                break
            if rect.overlaps(rects[second]):
                yield min(first, second), max(first, second)

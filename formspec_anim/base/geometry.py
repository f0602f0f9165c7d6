"""Pixel rectangles, and the C arithmetic that decides where the client puts them."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[int, int]
Size = tuple[int, int]

_pack, _unpack = struct.Struct("f").pack, struct.Struct("f").unpack
INT_MIN = -(2**31)
# Rectangles are the hottest code there is: this saves a call, as `if` saves `min` and `max`.
_new = tuple.__new__


def f32(value: float) -> float:
    """Round to single precision: the client's truncations depend on it."""
    try:
        rounded: float = _unpack(_pack(value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)
    return rounded


def trunc(value: float) -> int:
    """A cast to a 32-bit integer. On x86, what does not fit becomes the least one."""
    return int(value) if INT_MIN <= value < -INT_MIN else INT_MIN


def div(dividend: int, divisor: int) -> int:
    """Integer division that rounds toward zero."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


class Rect(NamedTuple):
    """Right and bottom are exclusive, so it is also a Pillow box."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def at(corner: Point, size: Size) -> Rect:
        return _new(Rect, (corner[0], corner[1], corner[0] + size[0], corner[1] + size[1]))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    @property
    def corner(self) -> Point:
        return self.left, self.top

    @property
    def center(self) -> Point:
        return div(self.left + self.right, 2), div(self.top + self.bottom, 2)

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if left < right and top < bottom else 0

    def moved(self, x: int, y: int) -> Rect:
        left, top, right, bottom = self
        return _new(Rect, (left + x, top + y, right + x, bottom + y))

    def inset(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def clipped(self, other: Rect) -> Rect:
        """The intersection; it may be empty."""
        (left, top, right, bottom), (x0, y0, x1, y1) = self, other
        left, top = left if left > x0 else x0, top if top > y0 else y0
        right, bottom = right if right < x1 else x1, bottom if bottom < y1 else y1
        return _new(Rect, (left, top, right, bottom))

    def overlaps(self, other: Rect) -> bool:
        (left, top, right, bottom), (x0, y0, x1, y1) = self, other
        return (
            left < x1 and x0 < right and top < y1 and y0 < bottom
            and left < right and x0 < x1 and top < bottom and y0 < y1
        )  # fmt: skip

    def holds(self, point: Point) -> bool:
        """The client's hit test, which counts the right and bottom edges as inside."""
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def covers(self, other: Rect) -> bool:
        return other.clipped(self) == other


NOWHERE = Rect(0, 0, 0, 0)


def union(rects: Iterable[Rect]) -> Rect:
    """The least rectangle around all that are not empty."""
    filled = [rect for rect in rects if rect[0] < rect[2] and rect[1] < rect[3]]
    if not filled:
        return NOWHERE
    lefts, tops, rights, bottoms = zip(*filled, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))

"""Pixel rectangles, and the C arithmetic that decides where the client puts them."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[int, int]
Size = tuple[int, int]

_FLOAT = struct.Struct("f")
INT_MIN = -(2**31)


def f32(value: float) -> float:
    """Round to single precision: the client's truncations depend on it."""
    try:
        rounded: float = _FLOAT.unpack(_FLOAT.pack(value))[0]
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
        return Rect(corner[0], corner[1], corner[0] + size[0], corner[1] + size[1])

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
        return 0 if self.empty else self.width * self.height

    def moved(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def inset(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def clipped(self, other: Rect) -> Rect:
        """The intersection; it may be empty."""
        return Rect(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def overlaps(self, other: Rect) -> bool:
        return not self.clipped(other).empty

    def holds(self, point: Point) -> bool:
        """The client's hit test, which counts the right and bottom edges as inside."""
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def covers(self, other: Rect) -> bool:
        return other.clipped(self) == other


NOWHERE = Rect(0, 0, 0, 0)


def union(rects: Iterable[Rect]) -> Rect:
    """The least rectangle around all that are not empty."""
    filled = [rect for rect in rects if not rect.empty]
    if not filled:
        return NOWHERE
    lefts, tops, rights, bottoms = zip(*filled, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))

"""The geometry of a zoom."""

from math import ceil, floor
from typing import NamedTuple

from formspec_anim.base.geometry import Rect


class Lens(NamedTuple):
    """Fills `frame` with the part of the window that starts at (`left`, `top`), enlarged."""

    frame: Rect
    left: float
    top: float
    times: float

    def source_of(self, x: int, y: int) -> tuple[float, float]:
        """The place in the window that a point of the frame shows."""
        across, down = x - self.frame.left, y - self.frame.top
        return self.left + across / self.times, self.top + down / self.times

    def source(self, part: Rect) -> Rect:
        """The pixels of the window that a part of the frame shows."""
        (left, top), (right, bottom) = self.source_of(*part[:2]), self.source_of(*part[2:])
        return Rect(floor(left), floor(top), ceil(right), ceil(bottom))

    def enlarged(self, rect: Rect) -> Rect:
        """The part of the frame that shows these pixels of the window."""
        left, right = ((x - self.left) * self.times for x in rect[::2])
        top, bottom = ((y - self.top) * self.times for y in rect[1::2])
        whole = Rect(floor(left), floor(top), ceil(right), ceil(bottom))
        return whole.moved(*self.frame.corner).clipped(self.frame)

"""Formspec coordinates to pixels. Every offset of the legacy system is here.

The client computes in single precision and truncates after each step, and so must we.
"""

from typing import NamedTuple

from formspec_anim.base.geometry import Point, Rect, Size, div, f32, trunc
from formspec_anim.form.layout.header import Units
from formspec_anim.syntax.kinds import Pair


def _plus(pixels: int, length: float) -> int:
    return trunc(f32(pixels + f32(length)))


class Grid(NamedTuple):
    units: Units
    real: bool
    offset: Pair = (0.0, 0.0)  # of the open containers

    def point(self, pos: Pair) -> Point:
        if self.real:
            return self.real_point(pos)
        return self._legacy_point(pos, self.units.padding)

    def real_point(self, pos: Pair) -> Point:
        return self.in_slots((f32(pos[0] + self.offset[0]), f32(pos[1] + self.offset[1])))

    def _legacy_point(self, pos: Pair, padding: int) -> Point:
        (x, y), (across, down) = self.offset, self.units.spacing
        return (
            trunc(f32(f32(padding + f32(x * across)) + f32(pos[0] * across))),
            trunc(f32(f32(padding + f32(y * down)) + f32(pos[1] * down))),
        )

    def in_slots(self, size: Pair) -> Size:
        return trunc(f32(size[0] * self.units.slot)), trunc(f32(size[1] * self.units.slot))

    def _spaced(self, size: Pair, less: Pair = (0, 0)) -> Size:
        across, down = self.units.spacing
        return trunc(f32(f32(size[0] * across) - less[0])), trunc(
            f32(f32(size[1] * down) - less[1])
        )

    @property
    def gap(self) -> Pair:
        """The pixels between two inventory slots, across and down."""
        slot, (across, down) = self.units.slot, self.units.spacing
        return (slot / 4, slot / 4) if self.real else (f32(across - slot), f32(down - slot))

    def real_rect(self, pos: Pair, size: Pair) -> Rect:
        return Rect.at(self.real_point(pos), self.in_slots(size))

    def image(self, pos: Pair, size: Pair) -> Rect:
        return Rect.at(self.point(pos), self.in_slots(size))

    def box(self, pos: Pair, size: Pair) -> Rect:
        return self.image(pos, size) if self.real else Rect.at(self.point(pos), self._spaced(size))

    def background(self, pos: Pair, size: Pair) -> Rect:
        rect = self.box(pos, size)
        if self.real:
            return rect
        corner = _plus(rect.left, -self.gap[0] / 2), _plus(rect.top, -self.gap[1] / 2)
        return Rect.at(corner, rect.size)

    def image_button(self, pos: Pair, size: Pair) -> Rect:
        if self.real:
            return self.image(pos, size)
        return Rect.at(self.point(pos), self._spaced(size, self.gap))

    def button(self, pos: Pair, size: Pair, shift: int = 0) -> Rect:
        """Return a button's box. A legacy one has a fixed height; its H only centres it."""
        rect = self.image_button(pos, size)
        if self.real:
            return rect
        rect, half = rect.moved(shift, shift), self.units.half_button
        middle = _plus(rect.top, f32(size[1] * self.units.slot) / 2)
        return Rect(rect.left, middle - half, rect.right, middle + half)

    def field(self, pos: Pair, size: Pair) -> Rect:
        return self.button(pos, size, -self.units.padding)

    def textarea(self, pos: Pair, size: Pair) -> Rect:
        rect = self.image_button(pos, size)
        if self.real:
            return rect
        slot, _, padding, half_button = self.units
        height = trunc(f32(f32(size[1] * slot) - self.gap[1]))
        return Rect.at(rect.corner, (rect.width, height)).moved(-padding, half_button - padding)

    def dropdown(self, pos: Pair, size: Pair) -> Rect:
        if self.real:
            return self.image(pos, size)
        width = trunc(
            f32(size[0] * self.units.spacing[1])
        )  # the client really uses the vertical spacing
        return Rect.at(self.point(pos), (width, 2 * self.units.half_button))

    def checkbox(self, pos: Pair) -> Point:
        """Return the middle of a checkbox's left edge."""
        x, y = self.point(pos)
        return x, y if self.real else y + div(self.units.slot, 2)

    def tabs(self, pos: Pair, height: int) -> Point:
        """Return the top left of a tab header, whose position is its bottom left."""
        if self.real:
            x, y = self.point(pos)
            return x, y - height
        down = self.units.spacing[1]
        y = trunc(f32(f32(self.offset[1] * down) + f32(f32(pos[1] * down) - height)))
        return self._legacy_point(pos, 0)[0], y

    def label(self, pos: Pair, line: int, width: int) -> Rect:
        slot, (across, down), _, half = self.units
        if self.real:
            x, y = self.point(pos)
            return Rect.at((x, _plus(y, slot * (line - 1) / 2)), (width, slot))
        x, y = self.point((0, 0))
        y = _plus(y, f32(pos[1] + f32(7 / 30)) * down)
        y = trunc(y + f32(line * down) * 2 / 5)
        return Rect.at((_plus(x, pos[0] * across), y - half), (width, 2 * half))

    def vertical_label(self, pos: Pair, characters: int, line_height: int) -> Rect:
        (x, y), slot = self.point(pos), self.units.slot
        if self.real:
            return Rect.at((x - div(slot, 2), y), (slot, line_height * characters))
        top = y + div(slot, 2) - self.units.half_button
        return Rect.at((x, top), (15, line_height * (characters + 1)))

"""A figure at one instant, and its pixels."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from formspec_anim.base.geometry import NOWHERE, Rect, Size
from formspec_anim.paint.ops import Solid

if TYPE_CHECKING:
    from formspec_anim.media.meshes.figure import Figure


class Tile(NamedTuple):
    image: Image.Image
    place: Rect


class Pose(NamedTuple):
    """All that is visible at once, so that a repaint of a part gives the same pixels."""

    figure: Figure
    frames: tuple[int, ...]
    size: Size
    visible: Rect

    def pixels_in(self, frames: int) -> int:
        """The most that its figure takes to draw in so many frames. A short loop repeats."""
        return self.visible.area * min(frames, prod(track.frames for track in self.figure.tracks))

    def draw(self) -> Tile:
        """Without its empty margin, and placed from the corner of `visible`."""
        image = self.figure.draw(self.size, self.visible, self.frames)
        drawn = Rect(*image.getbbox() or NOWHERE)
        return Tile(image.crop(drawn), drawn)


def pose_of(op: Solid) -> Pose:
    return Pose(op.figure, op.frames, op.rect.size, op.bounds.moved(-op.rect.left, -op.rect.top))

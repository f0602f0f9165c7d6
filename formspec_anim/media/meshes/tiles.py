"""A tile's texture, frame by frame."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image

from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Size, f32, trunc
from formspec_anim.media.meshes.node import NodeTile, SheetAnimation, StripAnimation
from formspec_anim.media.textures.store import Textures
from formspec_anim.schedule.track import Track

# What OpenGL samples where there is no texture.
UNBOUND = Image.new("RGBA", (1, 1), "black")


class Flipbook(NamedTuple):
    """A texture, cut into a grid of frames if it is animated."""

    image: Image.Image
    problems: tuple[Problem, ...]
    grid: Size = (1, 1)
    track: Track | None = None

    @property
    def frame_size(self) -> Size:
        return self.image.width // self.grid[0], self.image.height // self.grid[1]

    def frame(self, frames: Mapping[Track, int]) -> Image.Image:
        if self.track is None:
            return self.image
        row, column = divmod(frames[self.track], self.grid[0])
        width, height = self.frame_size
        return self.image.crop(
            (column * width, row * height, (column + 1) * width, (row + 1) * height)
        )


def load_flipbook(tile: NodeTile, textures: Textures) -> Flipbook:
    texture = textures.get(tile.name)
    image = texture.image or UNBOUND
    grid, milliseconds = _timing(tile.animation, image.size)
    frames = grid[0] * grid[1]
    if frames <= 1 or grid[0] > image.width or grid[1] > image.height:
        return Flipbook(image, texture.problems)
    return Flipbook(
        image, texture.problems, grid, Track(frames, (trunc(milliseconds) % 2**16 or 1,))
    )


def _timing(animation: StripAnimation | SheetAnimation | None, size: Size) -> tuple[Size, float]:
    """The grid of frames, and how long each shows."""
    if isinstance(animation, SheetAnimation):
        return animation.grid, f32(1000 * f32(animation.seconds))
    if isinstance(animation, StripAnimation) and animation.aspect[0]:
        height = trunc(f32(f32(size[0] / animation.aspect[0]) * animation.aspect[1]))
        if 0 < height <= size[1]:
            frames = size[1] // height
            return (1, frames), f32(f32(1000 * f32(animation.seconds)) / frames)
    return (1, 1), 0

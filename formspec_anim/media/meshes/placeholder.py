"""What stands in for a mesh that cannot be drawn."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes.arrays import Array
from formspec_anim.schedule.track import Track

_COLORS = np.array([(0, 0, 0, 0), (255, 0, 255, 255), (40, 40, 40, 255)], np.uint8)


class Placeholder(NamedTuple):
    """A square of four by four checks in the middle of the box."""

    problems: tuple[Problem, ...]
    tracks: tuple[Track, ...] = ()

    def draw(self, size: Size, window: Rect, frames: tuple[int, ...]) -> Image.Image:
        check = max(min(size) / 6, 1)

        def checks(start: int, end: int, extent: int) -> Array:
            number = (np.arange(start, end) + 0.5 - extent / 2) // check + 2
            return np.where((number >= 0) & (number < 4), number, -1).astype(np.int8)

        columns = checks(window.left, window.right, size[0])
        rows = checks(window.top, window.bottom, size[1])[:, None]
        kind = ((columns >= 0) & (rows >= 0)) * (1 + (columns + rows) % 2)
        return Image.frombytes("RGBA", kind.shape[::-1], _COLORS[kind].tobytes())

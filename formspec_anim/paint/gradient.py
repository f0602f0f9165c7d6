"""A box with a colour at each corner: two triangles, each blended linearly."""

import numpy as np
from PIL import Image

from formspec_anim.base.geometry import Rect
from formspec_anim.paint.ops import Gradient


def shade(op: Gradient, window: Rect) -> Image.Image:
    box = op.bounds
    x = (np.arange(window.left, window.right, dtype=np.float32) - box.left + 0.125) / box.width
    y = (np.arange(window.top, window.bottom, dtype=np.float32) - box.top + 0.125) / box.height
    across, down = x[None, :], y[:, None]
    upper = across >= down
    channels = []
    for top_left, top_right, bottom_right, bottom_left in zip(*op.corners, strict=True):
        per_x = np.where(upper, top_right - top_left, bottom_right - bottom_left)
        per_y = np.where(upper, bottom_right - top_right, bottom_left - top_left)
        level = top_left + across * per_x + down * per_y + 0.5
        channels.append(Image.fromarray(level.astype(np.uint8)))
    return Image.merge("RGBA", channels)

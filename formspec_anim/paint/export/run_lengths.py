"""Rows of equal pixels. Forms and enlarged textures have long ones, so they are quick to handle.

This needs numpy, which only large animations are worth importing for.
"""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from formspec_anim.media.meshes.arrays import Array


class Runs:
    """An RGBA image as its colours, and the colour and the length of each run."""

    def __init__(self, image: Image.Image) -> None:
        pixels: Array = np.frombuffer(image.tobytes(), np.uint32)
        edges = np.empty(len(pixels) + 1, bool)
        edges[0] = edges[-1] = True
        np.not_equal(pixels[1:], pixels[:-1], out=edges[1:-1])
        starts = np.flatnonzero(edges)
        values = pixels[starts[:-1]]
        ordered = np.sort(values)  # `unique` takes several times as long
        self._colors: Array = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        self._which = _narrow(self._colors.searchsorted(values))
        self._lengths = _narrow(starts[1:] - starts[:-1])
        self._size = image.size
        self.weight = self._colors.nbytes + self._which.nbytes + self._lengths.nbytes

    def image(self) -> Image.Image:
        return Image.frombuffer("RGBA", self._size, self._spread(self._colors), "raw", "RGBA", 0, 1)

    def looked_up(self, places: Mapping[int, int]) -> bytes:
        found = bytes(map(places.__getitem__, self._colors.tolist()))
        return self._spread(np.frombuffer(found, np.uint8)).tobytes()

    def _spread(self, of_colors: Array) -> Array:
        of_runs: Array = of_colors.take(self._which)
        return of_runs.repeat(self._lengths)


def _narrow(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max()))

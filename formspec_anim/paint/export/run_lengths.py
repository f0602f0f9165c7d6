"""Rows of equal pixels. Forms and enlarged textures have long ones, so they are quick to handle.

This needs numpy, which only large animations are worth importing for.
"""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from formspec_anim.media.meshes.arrays import Array

_PIXEL_TYPES = {"RGBA": np.uint32, "L": np.uint8}


def _runs(image: Image.Image) -> tuple[Array, Array]:
    """Each run's pixel, and its length."""
    pixels: Array = np.frombuffer(image.tobytes(), _PIXEL_TYPES[image.mode])
    edges = np.empty(len(pixels) + 1, bool)
    edges[0] = edges[-1] = True
    np.not_equal(pixels[1:], pixels[:-1], out=edges[1:-1])
    starts = np.flatnonzero(edges)
    return pixels[starts[:-1]], starts[1:] - starts[:-1]


def packed(image: Image.Image) -> bytes:
    values, lengths = _runs(image)
    return lengths.astype(np.uint32).tobytes() + values.tobytes()


def unpacked(data: bytes, mode: str, size: tuple[int, int]) -> Image.Image:
    kind = np.dtype(_PIXEL_TYPES[mode])
    count = len(data) // (4 + kind.itemsize)
    lengths, values = (
        np.frombuffer(data, np.uint32, count),
        np.frombuffer(data, kind, -1, 4 * count),
    )
    return Image.frombuffer(mode, size, values.repeat(lengths), "raw", mode, 0, 1)


def looked_up(image: Image.Image, places: Mapping[int, int]) -> bytes:
    values, lengths = _runs(image)
    ordered = np.sort(values)  # `unique` takes several times as long
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    found = np.frombuffer(bytes(map(places.__getitem__, distinct.tolist())), np.uint8)
    of_runs: Array = found[distinct.searchsorted(values)]
    return of_runs.repeat(lengths).tobytes()

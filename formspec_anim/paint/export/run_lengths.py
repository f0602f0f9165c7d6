"""Rows of equal pixels. Forms and enlarged textures have long ones, so they are quick to handle.

This needs numpy, which only large animations are worth importing for.
"""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from formspec_anim.media.meshes.arrays import Array


def _runs(image: Image.Image) -> tuple[Array, Array]:
    """Each run's pixel, and its length."""
    pixels: Array = np.frombuffer(image.tobytes(), np.uint32)
    edges = np.empty(len(pixels) + 1, bool)
    edges[0] = edges[-1] = True
    np.not_equal(pixels[1:], pixels[:-1], out=edges[1:-1])
    starts = np.flatnonzero(edges)
    return pixels[starts[:-1]], starts[1:] - starts[:-1]


def packed(image: Image.Image) -> bytes:
    """An RGBA image as its runs, or a mask as its bits."""
    if image.mode == "L":
        return np.packbits(np.frombuffer(image.tobytes(), np.uint8)).tobytes()
    values, lengths = _runs(image)
    return lengths.astype(np.uint32).tobytes() + values.tobytes()


def unpacked(data: bytes, mode: str, size: tuple[int, int]) -> Image.Image:
    if mode == "L":
        pixels: Array = np.unpackbits(np.frombuffer(data, np.uint8)) * 255
    else:
        lengths, values = np.frombuffer(data, np.uint32).reshape(2, -1)
        pixels = values.repeat(lengths)
    return Image.frombuffer(mode, size, pixels, "raw", mode, 0, 1)


def looked_up(image: Image.Image, places: Mapping[int, int]) -> bytes:
    values, lengths = _runs(image)
    ordered = np.sort(values)  # `unique` takes several times as long
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    found = np.frombuffer(bytes(map(places.__getitem__, distinct.tolist())), np.uint8)
    of_runs: Array = found[distinct.searchsorted(values)]
    return of_runs.repeat(lengths).tobytes()

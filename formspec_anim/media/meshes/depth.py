"""Depth buffers: what a pixel shows when several triangles cover it.

A colour is red, green, blue and alpha in one little-endian number.
"""

import numpy as np

from formspec_anim.media.meshes.arrays import Array, ranks
from formspec_anim.media.meshes.coverage import Spans

_COLOR_BITS, _TURN_BITS = 24, 14
_TURNS = 2**_TURN_BITS - 1  # more than the spans of a batch
_DEPTH_RANGE = 2**25 - 2  # each way; true depths take 24 bits
_NOTHING = 2**63 - 1


class Nearest:
    """A buffer of opaque pixels. Each is one number: its depth, then its turn, then its colour.

    A later triangle has a lower turn, so the least number is the one to show.
    """

    def __init__(self, pixels: int) -> None:
        self._keys = np.full(pixels, _NOTHING, np.int64)
        self._turn = _TURNS

    def draw(self, rows: Spans, pixel: Array, depth: Array, colors: Array, passed: Array) -> None:
        later = np.zeros(len(rows.triangle), np.int64)
        np.cumsum(rows.triangle[1:] != rows.triangle[:-1], out=later[1:])
        if later[-1] >= self._turn:  # start again, with all that is drawn in the first turn
            self._keys |= _TURNS << _COLOR_BITS
            self._turn = _TURNS
        turns = self._turn - 1 - later
        self._turn = int(turns[-1])
        if depth.min() < -_DEPTH_RANGE or depth.max() > _DEPTH_RANGE:
            depth = depth.clip(-_DEPTH_RANGE, _DEPTH_RANGE)
        keys = depth.astype(np.int64)
        keys <<= _TURN_BITS + _COLOR_BITS
        keys |= (turns << _COLOR_BITS).repeat(rows.length)
        keys |= colors & 0xFFFFFF
        if not passed.all():
            keys[~passed] = _NOTHING
        np.minimum.at(self._keys, pixel, keys)

    def colors(self) -> Array:
        colors = self._keys.astype("<u4")
        colors |= 0xFF000000
        colors *= self._keys != _NOTHING
        return colors


class Blended:
    """A buffer of translucent pixels. As in the client, they write depth and are not sorted."""

    def __init__(self, pixels: int) -> None:
        self._colors = np.zeros((pixels, 4), np.uint8)
        self._depths = np.full(pixels, 2**31 - 1, np.int32)

    def draw(self, rows: Spans, pixel: Array, depth: Array, colors: Array, passed: Array) -> None:
        pixel, depth = pixel[passed], depth[passed]
        colors, canvas = colors[passed].view(np.uint8).reshape(-1, 4), self._colors
        by_pixel = np.argsort(pixel, kind="stable")
        layer = ranks(pixel[by_pixel])
        by_layer = by_pixel[np.argsort(layer, kind="stable")]
        for candidates in np.split(by_layer, np.cumsum(np.bincount(layer))[:-1]):
            shown = candidates[depth[candidates] <= self._depths[pixel[candidates]]]
            where = pixel[shown]
            self._depths[where] = depth[shown]
            over, under = colors[shown], canvas[where]
            near = over[:, 3:] / 255
            far = under[:, 3:] / 255 * (1 - near)
            canvas[where, :3] = np.rint((over[:, :3] * near + under[:, :3] * far) / (near + far))
            canvas[where, 3:] = np.rint((near + far) * 255)

    def colors(self) -> Array:
        return self._colors

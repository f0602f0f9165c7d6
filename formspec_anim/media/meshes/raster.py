"""From triangles to an image: textures, the alpha test, the depth buffer and blending."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes.arrays import Array, ranks
from formspec_anim.media.meshes.coverage import Fragments, Triangles, fragments

Wrap = Literal["repeat", "clamp", "mirror"]

# The least alpha that is drawn.
EVERY_TEXEL, VISIBLE_TEXELS, HALF_OPAQUE_TEXELS = 0, 1, 128

# A sample exactly between two texels takes the later one, whatever our rounding errors are.
_TIE = 1e-9
_SHARED_TRIANGLES, _SHARED_BATCHES = 256, 2


class Material(NamedTuple):
    image: Image.Image  # RGBA
    tint: Color = WHITE
    cutoff: int = EVERY_TEXEL
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    culled: bool = False
    recessed: bool = False


def rasterize(
    corners: Array,
    material_of: Array,
    materials: Sequence[Material],
    size: Size,
    window: Rect,
    *,
    blend: bool = False,
) -> Image.Image:
    """Draw triangles, laid out as `Triangles.corners`, in order. A tie in depth goes to the later.

    Without `blend`, every texel that passes its material's cutoff is opaque.
    """
    width, height = max(window.width, 0), max(window.height, 0)
    if window.empty or min(size) <= 0 or not len(corners):
        return Image.new("RGBA", (width, height))
    flags = np.array([(each.culled, each.recessed) for each in materials])[material_of]
    atlas = _Atlas(materials)
    canvas = _Canvas(width * height)
    # A file may hold any numbers; those that overflow give wrong pixels, as in the client.
    with np.errstate(all="ignore"):
        for batch in _fragments(Triangles(corners, flags[:, 0], flags[:, 1]), size, window):
            material = material_of[batch.triangle]
            texels, drawn = atlas.sample(batch, material)
            if not blend:
                drawn = drawn[canvas.claim(batch.pixel[drawn], batch.depth[drawn])]
            colors = atlas.lit(texels[drawn], material[drawn], batch.brightness[drawn])
            if blend:
                canvas.blend(batch.pixel[drawn], batch.depth[drawn], colors)
            else:
                canvas.cover(batch.pixel[drawn], colors)
    return Image.frombytes("RGBA", (width, height), canvas.colors.tobytes())


def _fragments(triangles: Triangles, size: Size, window: Rect) -> Iterable[Fragments]:
    """An inventory shows many icons of a few shapes, so small results are kept."""
    batches = fragments(triangles, size, window)
    if len(triangles.corners) > _SHARED_TRIANGLES:
        return batches
    shared = _shelf(b"".join(array.tobytes() for array in triangles), size, window)
    if not shared:
        first = list(islice(batches, _SHARED_BATCHES + 1))
        if len(first) > _SHARED_BATCHES:
            return chain(first, batches)
        shared += first
    return shared


@lru_cache(maxsize=32)
def _shelf(geometry: bytes, size: Size, window: Rect) -> list[Fragments]:
    return []


class _Atlas:
    """All the materials' texels in one array, so that one look-up serves every fragment."""

    def __init__(self, materials: Sequence[Material]) -> None:
        starts: dict[int, int] = {}
        texels = bytearray()
        for material in materials:
            if id(material.image) not in starts:
                starts[id(material.image)] = len(texels) // 4
                texels += material.image.tobytes()
        self._texels = np.frombuffer(texels, np.uint32)
        self._starts = np.array([starts[id(each.image)] for each in materials])
        self._sizes = np.array([each.image.size for each in materials], np.float64).T
        self._wraps = tuple(zip(*(each.wrap for each in materials), strict=True))
        self._cutoffs = np.array([each.cutoff for each in materials], np.uint8)
        self._tints = np.array([each.tint[:3] for each in materials], np.float32).T

    def sample(self, batch: Fragments, material: Array) -> tuple[Array, Array]:
        """Each fragment's texel, and the indices of those that pass the alpha test."""
        width, height = (extents[material] for extents in self._sizes)
        column = _texel(batch.u, width, self._wraps[0], material)
        row = _texel(batch.v, height, self._wraps[1], material)
        index = (row * width + column).astype(np.intp) + self._starts[material]
        texels = self._texels.take(index, mode="clip")
        return texels, np.flatnonzero(_channels(texels)[:, 3] >= self._cutoffs[material])

    def lit(self, texels: Array, material: Array, brightness: Array) -> Array:
        """RGBA rows. The client rounds the lit tint to whole levels before it applies it."""
        colors, brightness = _channels(texels), brightness.astype(np.float32)
        for channel, tints in zip(colors.T[:3], self._tints, strict=True):
            channel[:] = np.rint(np.rint(tints[material] * brightness) * channel / 255)
        return colors


def _channels(packed: Array) -> Array:
    return packed.view(np.uint8).reshape(-1, 4)


def _texel(coordinate: Array, extent: Array, wraps: Sequence[Wrap], material: Array) -> Array:
    """The nearest texel along one axis."""
    index: Array = np.floor(coordinate * extent + _TIE)
    outside = np.flatnonzero((index < 0) | (index >= extent))
    if len(outside):
        stray, extent = index[outside], extent[outside]
        wrap = np.array(wraps)[material[outside]]
        folded = stray % (2 * extent)
        index[outside] = np.select(
            [wrap == "clamp", wrap == "mirror"],
            [stray.clip(0, extent - 1), np.minimum(folded, 2 * extent - 1 - folded)],
            stray % extent,
        )
    return index


class _Canvas:
    def __init__(self, pixels: int) -> None:
        self.colors = np.zeros(pixels, np.uint32)
        self._depths = np.full(pixels, 2**31 - 1, np.int32)

    def claim(self, pixel: Array, depth: Array) -> Array:
        """Enter fragments in the depth buffer, and tell which are the nearest so far."""
        np.minimum.at(self._depths, pixel, depth)
        nearest: Array = depth == self._depths[pixel]
        return nearest

    def cover(self, pixel: Array, colors: Array) -> None:
        colors[:, 3] = 255
        self.colors[pixel] = colors.view(np.uint32)[:, 0]

    def blend(self, pixel: Array, depth: Array, colors: Array) -> None:
        """The client writes depth here too and does not sort, so the order decides what shows."""
        by_pixel = np.argsort(pixel, kind="stable")
        layer = ranks(pixel[by_pixel])
        by_layer = by_pixel[np.argsort(layer, kind="stable")]
        canvas = _channels(self.colors)
        for candidates in np.split(by_layer, np.cumsum(np.bincount(layer))[:-1]):
            passed = candidates[depth[candidates] <= self._depths[pixel[candidates]]]
            where = pixel[passed]
            self._depths[where] = depth[passed]
            over, under = colors[passed], canvas[where]
            near = over[:, 3:] / 255
            far = under[:, 3:] / 255 * (1 - near)
            canvas[where, :3] = np.rint((over[:, :3] * near + under[:, :3] * far) / (near + far))
            canvas[where, 3:] = np.rint((near + far) * 255)

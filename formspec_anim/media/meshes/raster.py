"""From triangles to an image: textures, light and the alpha test."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes.arrays import Array, batches, places
from formspec_anim.media.meshes.coverage import Spans, Triangles, spans
from formspec_anim.media.meshes.depth import Blended, Nearest

Wrap = Literal["repeat", "clamp", "mirror"]

# The least alpha that is drawn.
EVERY_TEXEL, VISIBLE_TEXELS, HALF_OPAQUE_TEXELS = 0, 1, 128

# A sample exactly between two texels takes the later one, whatever our rounding errors are.
_TIE = 1e-9
_SHARED_TRIANGLES, _SHARED_SPANS = 256, 2048
_BATCH = 2**15  # pixels, so that their values stay in the processor's cache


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
    lit = any(each.tint[:3] != WHITE[:3] for each in materials) or (corners[..., 6] != 1).any()
    canvas = (Blended if blend else Nearest)(width * height)
    # A file may hold any numbers; those that overflow give wrong pixels, as in the client.
    with np.errstate(all="ignore"):
        for rows in _spans(Triangles(corners, flags[:, 0], flags[:, 1]), size, window):
            material = material_of[rows.triangle]
            rows = atlas.in_texels(rows, material, lit=bool(lit))
            for batch in batches(rows.length, _BATCH):
                _draw(canvas, atlas, rows.part(batch), material[batch])
    return Image.frombuffer("RGBA", (width, height), canvas.colors(), "raw", "RGBA", 0, 1)


def _draw(canvas: Blended | Nearest, atlas: "_Atlas", rows: Spans, material: Array) -> None:
    """Draws spans. Repeating their values for each pixel is much faster than looking them up."""
    lengths = rows.length
    along = places(lengths)
    values = rows.steps.repeat(lengths, axis=1)
    values *= along.astype(np.float64)
    values += rows.starts.repeat(lengths, axis=1)
    values[2:] /= values[1]
    colors, passed = atlas.sample(values[2:4], material, lengths)
    if len(values) > 4:
        atlas.light(colors, values[4], material, lengths)
    along += rows.pixel.repeat(lengths)
    values[0] += 0.5
    canvas.draw(rows, along, values[0].astype(np.int32), colors, passed)


def _spans(triangles: Triangles, size: Size, window: Rect) -> Iterable[Spans]:
    """The triangles' spans. Small results are cached, since icons share shapes."""
    found = spans(triangles, size, window)
    if len(triangles.corners) > _SHARED_TRIANGLES:
        return found
    shared = _shelf(b"".join(array.tobytes() for array in triangles), size, window)
    if not shared:
        first = list(islice(found, 2))
        if len(first) != 1 or len(first[0].length) > _SHARED_SPANS:
            return chain(first, found)
        shared += first
    return shared


@lru_cache(maxsize=32)
def _shelf(geometry: bytes, size: Size, window: Rect) -> list[Spans]:
    return []


class _Atlas:
    """All the materials' texels in one array, so that one look-up serves every pixel."""

    def __init__(self, materials: Sequence[Material]) -> None:
        starts: dict[int, int] = {}
        texels = bytearray()
        for material in materials:
            if id(material.image) not in starts:
                starts[id(material.image)] = len(texels) // 4
                texels += material.image.tobytes()
        self._texels = np.frombuffer(texels, "<u4")
        self._starts = np.array([starts[id(each.image)] for each in materials], np.float64)
        self._sizes = np.array([each.image.size for each in materials], np.float64).T
        self._wraps = np.array([each.wrap for each in materials]).T
        self._cutoffs = np.array([each.cutoff << 24 for each in materials], np.uint32)
        self._tints = np.array([each.tint[:3] for each in materials], np.float32).T

    def in_texels(self, rows: Spans, material: Array, *, lit: bool) -> Spans:
        """Converts the spans' u and v to texels, and drops their brightness unless `lit`."""
        sizes = self._sizes.take(material, axis=1)
        starts, steps = (planes[: 5 if lit else 4].copy() for planes in (rows.starts, rows.steps))
        for planes in starts, steps:
            planes[2:4] *= sizes
            planes[2:4] += _TIE * planes[1]
        return rows._replace(starts=starts, steps=steps)

    def sample(self, at: Array, material: Array, lengths: Array) -> tuple[Array, Array]:
        """Each pixel's nearest texel, and whether that passes the alpha test. It changes `at`."""
        np.floor(at, out=at)
        material = material[:1] if (material == material[0]).all() else material.repeat(lengths)
        sizes = self._sizes.take(material, axis=1)
        if not (at.min() >= 0 and (at < sizes).all()):  # so written for the sake of NaN
            for index, extent, wraps in zip(at, sizes, self._wraps, strict=True):
                outside = np.flatnonzero((index < 0) | (index >= extent))
                wrap = wraps[material.take(outside, mode="clip")]
                index[outside] = _wrapped(index[outside], extent.take(outside, mode="clip"), wrap)
        column, row = at
        row *= sizes[0]
        row += column
        row += self._starts.take(material)
        texels = self._texels.take(row.astype(np.intp), mode="clip")
        return texels, texels >= self._cutoffs.take(material)

    def light(self, colors: Array, brightness: Array, material: Array, lengths: Array) -> None:
        """Tints `colors` in place. The client first rounds the lit tint to whole levels."""
        tints = self._tints.take(material, axis=1).repeat(lengths, axis=1)
        channels = colors.view(np.uint8).reshape(-1, 4).T[:3]
        channels[:] = np.rint(np.rint(tints * brightness.astype(np.float32)) * channels / 255)


def _wrapped(stray: Array, extent: Array, wrap: Array) -> Array:
    """The texels, along one axis, of samples that lie outside their texture."""
    folded = stray % (2 * extent)
    mirrored = np.minimum(folded, 2 * extent - 1 - folded)
    moved = np.where(wrap == "mirror", mirrored, stray % extent)
    return np.where(wrap == "clamp", stray.clip(0, extent - 1), moved)

"""Which pixels triangles cover, by the rules of OpenGL as Mesa's llvmpipe applies them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from formspec_anim.base import budget, limits
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.media.meshes.arrays import Array, batches, places

_SUBPIXELS = 256
_DEPTH_STEPS = 2**24 - 1
_PIXEL_WORK, _TRIANGLE_WORK = 2, 100  # in the form's budget
_BATCH = 2**13  # rows of triangles
# Geometry this far outside the window is cut off, which keeps edge arithmetic within 64 bits.
_GUARD = 8192


class Triangles(NamedTuple):
    """Triangles in drawing order. One faces the viewer when its corners run clockwise."""

    corners: Array  # (n, 3, 7): x, y, z and w in clip space, then u, v and brightness
    culled: Array  # (n,): hidden when it faces away
    recessed: Array  # (n,): pushed back a little, to lie under an overlay


class Spans(NamedTuple):
    """One entry for each row of pixels of each triangle, in drawing order."""

    triangle: Array
    pixel: Array  # its first; they are numbered row by row through the window
    length: Array  # above 0
    # (5, n): depth, 1/w, and u, v and brightness over w. At its first pixel, and to the next.
    starts: Array
    steps: Array

    def part(self, which: slice) -> "Spans":
        return Spans(*(values[..., which] for values in self))


def spans(triangles: Triangles, size: Size, window: Rect) -> Iterator[Spans]:
    """What shows in `window` of a viewport of `size`, in batches of a bounded size."""
    corners, source = _clipped(triangles.corners, size, window)
    inverse_w = 1 / corners[..., 3:4]
    values = corners * inverse_w
    values[..., 3:4] = inverse_w
    # Pixel centres are whole numbers from here on, and y runs down.
    values[..., 0] = (1 + values[..., 0]) * (size[0] / 2) - (window.left + 0.5)
    values[..., 1] = (1 - values[..., 1]) * (size[1] / 2) - (window.top + 0.5)
    values[..., 2] = (1 + values[..., 2]) * (_DEPTH_STEPS / 2)

    snapped = np.rint(values[..., :2] * _SUBPIXELS).astype(np.int64)
    area = _cross(snapped[:, 1] - snapped[:, 0], snapped[:, 2] - snapped[:, 0])
    shown = (area > 0) | ((area < 0) & ~triangles.culled[source])
    values, snapped, source = values[shown], snapped[shown], source[shown]
    snapped = np.where(area[shown, None, None] > 0, snapped, snapped[:, ::-1])
    cost = _cost(snapped, area[shown], window.size)
    limits.MESH_FRAGMENTS.enforce(cost, "a model or node")
    budget.spend_on_picture(cost * _PIXEL_WORK + len(triangles.corners) * _TRIANGLE_WORK)

    origin, along_x, along_y = _gradients(values)
    slope = np.maximum(abs(along_x[0]), abs(along_y[0]))
    origin[0] += np.where(triangles.recessed[source], slope + 1, 0)

    for triangle, y, left, lengths in _rows(snapped, window.size):
        steps, starts = along_x.take(triangle, axis=1), along_y.take(triangle, axis=1)
        starts *= y.astype(np.float64)
        starts += origin.take(triangle, axis=1)
        starts += steps * left.astype(np.float64)
        yield Spans(source.take(triangle), y * window.width + left, lengths, starts, steps)


def _cost(snapped: Array, doubled_areas: Array, size: Size) -> int:
    """About how many pixels the triangles cover; a row that covers none counts as one."""
    inside = (snapped / _SUBPIXELS).clip(0, size)
    widths, heights = (inside.max(axis=1) - inside.min(axis=1)).T
    areas = abs(doubled_areas) / (2 * _SUBPIXELS**2)
    return int((np.minimum(areas, widths * heights) + heights).sum())


def _cross(a: Array, b: Array) -> Array:
    result: Array = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    return result


def _gradients(values: Array) -> tuple[Array, Array, Array]:
    """Each value as a plane over the screen: at pixel (0, 0), per column and per row.

    Snapping decides only what is covered; the planes pass through the true corners.
    """
    first, second = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
    area = _cross(first, second)
    area[area == 0] = np.inf
    along_x = (first.T[2:] * second[:, 1] - second.T[2:] * first[:, 1]) / area
    along_y = (second.T[2:] * first[:, 0] - first.T[2:] * second[:, 0]) / area
    corner = values[:, 0].T
    return corner[2:] - along_x * corner[0] - along_y * corner[1], along_x, along_y


def _rows(snapped: Array, size: Size) -> Iterator[tuple[Array, Array, Array, Array]]:
    """The rows of clockwise triangles: whose it is, its y, its first x and its length.

    A pixel centre that lies on a left or a bottom edge is inside.
    """
    xs, ys = snapped[..., 0].T, snapped[..., 1].T
    runs, rises = xs[[1, 2, 0]] - xs, ys[[1, 2, 0]] - ys
    intercepts, divisors = ys * runs - xs * rises, np.where(rises, rises, 1) * _SUBPIXELS
    tops = np.maximum(ys.min(axis=0) // _SUBPIXELS + 1, 0)
    bottoms = np.minimum(ys.max(axis=0) // _SUBPIXELS + 1, size[1])
    heights = np.maximum(bottoms - tops, 0)
    edges = np.concatenate([intercepts, runs * _SUBPIXELS, divisors, rises])
    for batch in batches(heights, _BATCH):
        counts = heights[batch]
        y = places(counts, tops[batch])
        intercept, run, divisor, rise = edges[:, batch].repeat(counts, axis=1).reshape(4, 3, len(y))
        # The first pixel centre at or to the right of each edge.
        crossings = -((intercept - y * run) // divisor)
        left = (crossings * (rise < 0)).max(axis=0, initial=0)
        lengths = np.where(rise > 0, crossings, size[0]).min(axis=0, initial=size[0]) - left
        if len(kept := np.flatnonzero(lengths > 0)):
            triangle = np.arange(batch.start, batch.stop).repeat(counts)
            yield triangle[kept], y[kept], left[kept], lengths[kept]


def _clipped(corners: Array, size: Size, window: Rect) -> tuple[Array, Array]:
    """The parts of the triangles that the camera sees, and which triangle each came from."""
    source = np.flatnonzero(np.isfinite(corners).all(axis=(1, 2)))
    corners = corners[source]
    seen = window.inset(-_GUARD, -_GUARD).clipped(Rect.at((0, 0), size))
    planes = np.array(
        [
            (0, 0, 1, 1),
            (0, 0, -1, 1),
            (1, 0, 0, 1 - 2 * seen.left / size[0]),
            (-1, 0, 0, 2 * seen.right / size[0] - 1),
            (0, -1, 0, 1 - 2 * seen.top / size[1]),
            (0, 1, 0, 2 * seen.bottom / size[1] - 1),
        ]
    )
    for plane in planes[(corners[..., :4].reshape(-1, 4) @ planes.T < 0).any(axis=0)]:
        corners, pieces = _cut(corners, corners[..., :4] @ plane)
        source = source[pieces]
    return corners, source


def _cut(corners: Array, distances: Array) -> tuple[Array, Array]:
    """Keep what is at a distance of 0 or more from a plane."""
    inside = distances >= 0
    count = inside.sum(axis=1)
    pieces, owners = [corners[count == 3]], [np.flatnonzero(count == 3)]
    for kept in (1, 2):
        which = np.flatnonzero(count == kept)
        # Start at the corner that is alone on its side.
        order = ((inside[which] == (kept == 1)).argmax(axis=1) + np.arange(3)[:, None]) % 3
        points, away = corners[which, order], distances[which, order][..., None]
        cuts = (points[1:] * away[0] - points[0] * away[1:]) / (away[0] - away[1:])
        if kept == 1:
            fan = [(points[0], cuts[0], cuts[1])]
        else:
            fan = [(cuts[0], points[1], points[2]), (cuts[0], points[2], cuts[1])]
        pieces += [np.stack(triangle, axis=1) for triangle in fan]
        owners += [which] * len(fan)
    source = np.concatenate(owners)
    order = np.argsort(source, kind="stable")
    return np.concatenate(pieces)[order], source[order]

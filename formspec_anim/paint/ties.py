"""Samples that fall exactly between two texels.

Which texel wins is decided by rounding errors, so it differs between graphics drivers. This
follows Mesa's software driver: a picture is two triangles, and each gets its texture coordinate
from a plane whose coefficients are rounded to single precision.
"""

from functools import lru_cache

from formspec_anim.base.geometry import Rect, Size, f32

_SHIFT = 0.375

_Vertex = tuple[float, float, float]  # x, y and one texture coordinate


@lru_cache(maxsize=4096)
def rounded_down(
    axis: int, source: Rect, texture: Size, target: Rect, seen: Rect, window: Size
) -> tuple[Rect, ...]:
    """The parts of `seen` where a tie along `axis` goes to the earlier texel."""
    texels, pixels = source.size[axis], target.size[axis]
    if not texels or texels % 8:
        return ()
    ties = [
        (pixel, texel)
        for pixel in range(seen[axis], seen[axis + 2])
        for texel, rest in [divmod((8 * (pixel - target[axis]) + 1) * texels, 8 * pixels)]
        if not rest
    ]
    planes = _planes(axis, source, texture, target, window) if ties else ()
    parts = []
    for pixel, texel in ties:
        for part, (level, per_x, per_y) in zip(_halves(axis, target, pixel), planes, strict=True):
            sample = f32(f32(level + per_x * part.left) + per_y * part.top)
            if f32(sample * texture[axis]) < source[axis] + texel:
                parts.append(part.clipped(seen))
    return tuple(part for part in parts if not part.empty)


def _halves(axis: int, target: Rect, pixel: int) -> tuple[Rect, Rect]:
    """A column or a row, cut at the diagonal: its part in the upper and in the lower triangle."""
    left, top, right, bottom = target
    eighths = (8 * (pixel - target[axis]) + 1) * target.size[1 - axis] - target.size[axis]
    if axis == 0:
        y = top + eighths // (8 * target.width) + 1
        return Rect(pixel, top, pixel + 1, y), Rect(pixel, y, pixel + 1, bottom)
    x = left - (-eighths // (8 * target.height))
    return Rect(x, pixel, right, pixel + 1), Rect(left, pixel, x, pixel + 1)


def _planes(
    axis: int, source: Rect, texture: Size, target: Rect, window: Size
) -> tuple[_Vertex, _Vertex]:
    left, right = (_projected(x, window[0]) for x in target[::2])
    top, bottom = (_projected(y, window[1]) for y in target[1::2])
    near, far = (f32(texel * f32(1 / texture[axis])) for texel in source[axis::2])
    first, last = (left, top, near), (right, bottom, far)
    top_right, bottom_left = (
        (right, top, near if axis else far),
        (left, bottom, far if axis else near),
    )
    return _plane(top_right, last, first), _plane(last, bottom_left, first)


def _projected(pixel: int, length: int) -> float:
    """Converts a pixel's place to the range from -1 to 1 and back, with the rounding of that."""
    return f32(f32(f32((pixel + _SHIFT) * f32(2 / length)) - 1) * (length / 2) + length / 2)


def _plane(first: _Vertex, second: _Vertex, third: _Vertex) -> _Vertex:
    """The value at pixel 0,0 and its change per pixel each way."""
    x1, y1, value1 = (f32(a - b) for a, b in zip(first, second, strict=True))
    x2, y2, value2 = (f32(a - b) for a, b in zip(third, first, strict=True))
    scale = f32(1 / (f32(f32(x1 * y2) - f32(y1 * x2)) or 1))
    per_x = f32(f32(value1 * f32(y2 * scale)) - f32(value2 * f32(y1 * scale)))
    per_y = f32(f32(value2 * f32(x1 * scale)) - f32(value1 * f32(x2 * scale)))
    x, y, value = first
    return f32(value - f32(f32(per_x * f32(x - 0.5)) + f32(per_y * f32(y - 0.5)))), per_x, per_y

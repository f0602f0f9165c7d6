"""Scales textures as the client's graphics driver does."""

from collections.abc import Iterator
from itertools import product

from PIL import Image, ImageChops

from formspec_anim.base.color import WHITE
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.paint.ops import Look
from formspec_anim.paint.ties import rounded_down

# The client shifts all 2D drawing by 0.375 px, so a pixel samples this far into itself.
_SAMPLE_AT = 0.125
# Moves a sample that is exactly between two texels into one, and no other sample.
_NUDGE = 1e-7

_Range = tuple[int, int]


def stretch(texture: Image.Image, look: Look, rect: Rect, seen: Rect, window: Size) -> Image.Image:
    """The part `seen` of the texture drawn in `rect`. Both are in the window's pixels."""
    frames = min(look.frames, texture.height)
    height = texture.height // frames
    source = Rect.at((0, height * min(look.frame, frames - 1)), (texture.width, height))
    if look.opaque:
        texture = texture.convert("RGB").convert("RGBA")
    if look.tint != WHITE:
        texture = ImageChops.multiply(texture, Image.new("RGBA", texture.size, look.tint))
    if not look.middle.width or not look.middle.height:
        return _sample(texture, source, rect, seen, window)
    result = Image.new("RGBA", seen.size)
    columns = [*_slices(look.middle.left, look.middle.right, source.width, rect.width)]
    rows = [*_slices(look.middle.top, look.middle.bottom, source.height, rect.height)]
    overlapping = any(start > end for _, (start, end) in (*columns, *rows))
    for (from_y, to_y), (from_x, to_x) in product(rows, columns):
        target = Rect(to_x[0], to_y[0], to_x[1], to_y[1]).moved(*rect.corner)
        part = Rect(from_x[0], from_y[0], from_x[1], from_y[1]).moved(0, source.top)
        if not (box := target.clipped(seen)).empty:
            put = result.alpha_composite if overlapping else result.paste
            put(
                _sample(texture, part, target, box, window), box.moved(-seen.left, -seen.top).corner
            )
    return result


def _slices(start: int, end: int, source: int, target: int) -> Iterator[tuple[_Range, _Range]]:
    border = -end if end < 0 else source - end
    yield (0, start), (0, start)
    yield (start, source - border), (start, target - border)
    yield (source - border, source), (target - border, target)


def _sample(
    texture: Image.Image, source: Rect, target: Rect, seen: Rect, window: Size
) -> Image.Image:
    ties = [rounded_down(axis, source, texture.size, target, seen, window) for axis in (0, 1)]
    texture, source = _repeated(texture, source)
    step_x, step_y = source.width / target.width, source.height / target.height

    def nearest(box: Rect, nudge_x: float, nudge_y: float) -> Image.Image:
        # Pillow samples at each pixel's centre.
        x = source.left + (box.left - target.left + _SAMPLE_AT - 0.5) * step_x + nudge_x
        y = source.top + (box.top - target.top + _SAMPLE_AT - 0.5) * step_y + nudge_y
        return texture.transform(box.size, Image.Transform.AFFINE, (step_x, 0, x, 0, step_y, y))

    image = nearest(seen, _NUDGE, _NUDGE)
    if any(ties):
        columns, rows = (_mask(parts, seen) for parts in ties)
        both = ImageChops.darker(columns, rows)
        for mask, x, y in (columns, -1, 1), (rows, 1, -1), (both, -1, -1):
            if box := mask.getbbox():
                patch = nearest(Rect(*box).moved(*seen.corner), x * _NUDGE, y * _NUDGE)
                image.paste(patch, box, mask.crop(box))
    return image


def _mask(parts: tuple[Rect, ...], seen: Rect) -> Image.Image:
    mask = Image.new("L", seen.size)
    for part in parts:
        mask.paste(255, part.moved(-seen.left, -seen.top))
    return mask


def _repeated(texture: Image.Image, source: Rect) -> tuple[Image.Image, Rect]:
    """A slice that reaches past the texture's edge wraps around; we go one copy each way."""
    width, height = texture.size
    inside = min(source) >= 0 and max(source[::2]) <= width and max(source[1::2]) <= height
    if inside or width * height > 2**20:
        return texture, source
    tiled = Image.new("RGBA", (3 * width, 3 * height))
    for column, row in product(range(3), repeat=2):
        tiled.paste(texture, (column * width, row * height))
    return tiled, source.moved(width, height)

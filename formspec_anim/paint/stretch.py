"""Scales textures as the client's GPU does."""

from collections.abc import Iterator
from itertools import product

from PIL import Image, ImageChops

from formspec_anim.color import WHITE
from formspec_anim.geometry import Rect, Size
from formspec_anim.paint.ops import Look

# The client shifts all 2D drawing by 0.375 px, so a pixel samples this far into itself.
_SAMPLE_AT = 0.125
# Settles a sample that falls exactly between two texels, whatever the rounding of the rest.
_TIE_BREAK = 1e-7

_Range = tuple[int, int]


def stretch(texture: Image.Image, look: Look, size: Size, window: Rect) -> Image.Image:
    """The part `window` of the texture drawn at `size`."""
    frames = min(look.frames, texture.height)
    height = texture.height // frames
    source = Rect.at((0, height * min(look.frame, frames - 1)), (texture.width, height))
    if look.opaque:
        texture = texture.convert("RGB").convert("RGBA")
    if look.tint != WHITE:
        texture = ImageChops.multiply(texture, Image.new("RGBA", texture.size, look.tint))
    if not look.middle.width or not look.middle.height:
        return _sample(texture, source, Rect.at((0, 0), size), window)
    result = Image.new("RGBA", window.size)
    columns = _slices(look.middle.left, look.middle.right, source.width, size[0])
    rows = _slices(look.middle.top, look.middle.bottom, source.height, size[1])
    for (from_y, to_y), (from_x, to_x) in product(rows, columns):
        target = Rect(to_x[0], to_y[0], to_x[1], to_y[1])
        part = Rect(from_x[0], from_y[0], from_x[1], from_y[1]).moved(0, source.top)
        if not (seen := target.clipped(window)).empty:
            corner = (seen.left - window.left, seen.top - window.top)
            # Slices overlap where the target is smaller than its borders.
            result.alpha_composite(_sample(texture, part, target, seen), corner)
    return result


def _slices(start: int, end: int, source: int, target: int) -> Iterator[tuple[_Range, _Range]]:
    border = -end if end < 0 else source - end
    yield (0, start), (0, start)
    yield (start, source - border), (start, target - border)
    yield (source - border, source), (target - border, target)


def _sample(texture: Image.Image, source: Rect, target: Rect, window: Rect) -> Image.Image:
    texture, source = _repeated(texture, source)
    step_x, step_y = source.width / target.width, source.height / target.height
    # Pillow samples at each pixel's centre.
    x = source.left + (window.left - target.left + _SAMPLE_AT - 0.5) * step_x + _TIE_BREAK
    y = source.top + (window.top - target.top + _SAMPLE_AT - 0.5) * step_y + _TIE_BREAK
    return texture.transform(window.size, Image.Transform.AFFINE, (step_x, 0, x, 0, step_y, y))


def _repeated(texture: Image.Image, source: Rect) -> tuple[Image.Image, Rect]:
    """A slice that reaches past the texture's edge wraps around; we go one copy each way."""
    width, height = texture.size
    if min(source) >= 0 and max(source[::2]) <= width and max(source[1::2]) <= height:
        return texture, source
    tiled = Image.new("RGBA", (3 * width, 3 * height))
    for column, row in product(range(3), repeat=2):
        tiled.paste(texture, (column * width, row * height))
    return tiled, source.moved(width, height)

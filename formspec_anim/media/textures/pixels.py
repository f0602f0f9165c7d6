"""The client's two basic operations, with its rounding: scaling, and drawing on an image."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from PIL import Image, ImageChops

from formspec_anim.base.color import CLEAR, Color
from formspec_anim.base.geometry import Point, Rect, Size, f32
from formspec_anim.media.textures.arguments import admit

_BAND_PIXELS = 2**18
_PARTIAL = [0, *[255] * 254, 0]
ANY = [0, *[255] * 255]
"""For `Image.point`: a mask of the levels that are not zero."""
FULL = [*[0] * 255, 255]


def blank(size: Size, color: Color = CLEAR) -> Image.Image:
    admit(size)
    return Image.new("RGBA", size, color)


def editable(image: Image.Image) -> Image.Image:
    """An image that may be drawn on: a copy, if this one is shared and so marked read-only."""
    return image.copy() if image.readonly else image


def bands(size: Size) -> Iterator[Rect]:
    """Strips that cover an image, so that wide intermediate values take little memory."""
    rows = max(_BAND_PIXELS // size[0], 1)
    return (Rect(0, top, size[0], min(top + rows, size[1])) for top in range(0, size[1], rows))


def calculated(formula: Callable[..., Any], *channels: Image.Image) -> Image.Image:
    """A channel from integer arithmetic on others, cut to 0..255. `/` rounds toward zero."""
    from PIL import ImageMath

    operands = {f"_{index}": channel for index, channel in enumerate(channels)}
    result: Image.Image = ImageMath.lambda_eval(
        lambda given: formula(*(given[name] for name in operands)), **operands
    )
    return result.convert("L")


@lru_cache(maxsize=64)
def _samples(source: int, target: int) -> list[int]:
    """The texel for each pixel. Whole multiples repeat texels; other sizes keep both edges."""
    if target % source == 0:
        position, step = 0.0, f32(source / target)
    else:
        position, step = 0.5, f32((source - 1) / (target - 1)) if target > 1 else 0.0
    samples = []
    for _ in range(target):
        samples.append(min(int(position), source - 1))
        position = f32(position + step)  # the client's sum drifts, and so must ours
    return samples


def _with_height(image: Image.Image, height: int) -> Image.Image:
    if height == image.height:
        return image
    data, pitch = memoryview(image.tobytes()), image.width * 4
    rows = (data[row * pitch : (row + 1) * pitch] for row in _samples(image.height, height))
    return Image.frombytes("RGBA", (image.width, height), b"".join(rows))


def _with_width(image: Image.Image, width: int) -> Image.Image:
    if width == image.width:
        return image
    swap = Image.Transpose.TRANSPOSE
    return _with_height(image.transpose(swap), width).transpose(swap)


def scaled(image: Image.Image, size: Size) -> Image.Image:
    admit(size)
    width, height = size
    if height < image.height:  # shrink first, so that no image on the way is larger than both
        return _with_width(_with_height(image, height), width)
    return _with_height(_with_width(image, width), height)


def matched(base: Image.Image, other: Image.Image) -> tuple[Image.Image, Image.Image]:
    """Scales both images to the size of the one with more pixels; `base` wins a tie."""
    if base.width * base.height < other.width * other.height:
        return scaled(base, other.size), other
    return base, scaled(other, base.size)


def _mixed(below: Image.Image, above: Image.Image) -> Image.Image:
    """Blends as the client does: the colours ignore the lower alpha, which gains too little."""
    *lower, lower_alpha = below.split()
    *upper, alpha = above.split()
    channels = [
        calculated(lambda low, up, a: (low * (255 - a) + up * a) / 255, low, up, alpha)
        for low, up in zip(lower, upper, strict=True)
    ]
    gained = calculated(lambda low, a: low + (255 - low) * a * a / 65025, lower_alpha, alpha)
    return Image.merge("RGBA", [*channels, gained])


def draw_over(base: Image.Image, top: Image.Image, corner: Point = (0, 0)) -> Image.Image:
    """`top` drawn on `base`, which is changed in place unless it is shared."""
    area = Rect.at(corner, top.size).clipped(Rect.at((0, 0), base.size))
    if area.empty:
        return base
    base = editable(base)
    for band in bands(area.size):
        target = band.moved(*area.corner)
        above = top.crop(target.moved(-corner[0], -corner[1]))
        alpha = above.getchannel("A")
        partial = alpha.point(_PARTIAL)
        if partial.getbbox():
            below = base.crop(target)
            mixing = ImageChops.darker(partial, below.getchannel("A").point(ANY))
            if mixing.getbbox():
                above.paste(_mixed(below, above), mask=mixing)
        base.paste(above, target, alpha.point(ANY))
    return base

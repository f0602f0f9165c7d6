"""The modifiers that change each pixel on its own, as tables for Pillow to look up."""

import math
from collections.abc import Callable

from PIL import Image, ImageChops

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import clamp, f32
from formspec_anim.media.textures.pixels import ANY, editable, matched

_LEVELS = range(256)


def _each_color(image: Image.Image, rule: Callable[[int], int]) -> Image.Image:
    return image.point([*map(rule, _LEVELS)] * 3 + [*_LEVELS])


def _each_channel(image: Image.Image, color: Color, rule: Callable[[int, int], int]) -> Image.Image:
    return image.point([rule(level, tint) for tint in color for level in _LEVELS])


def brighten(image: Image.Image) -> Image.Image:
    return _each_color(image, lambda level: (255 + level) // 2)


def noalpha(image: Image.Image) -> Image.Image:
    return image.point([*_LEVELS] * 3 + [255] * 256)


def opacity(image: Image.Image, ratio: int) -> Image.Image:
    return image.point([*_LEVELS] * 3 + [level * ratio // 255 for level in _LEVELS])


def invert(image: Image.Image, channels: str) -> Image.Image:
    return image.point([n for c in "rgba" for n in (_LEVELS[::-1] if c in channels else _LEVELS)])


def multiply(image: Image.Image, color: Color) -> Image.Image:
    return _each_channel(image, color.with_alpha(255), lambda level, tint: level * tint // 255)


def screen(image: Image.Image, color: Color) -> Image.Image:
    return _each_channel(
        image, color.with_alpha(0), lambda level, tint: 255 - (255 - level) * (255 - tint) // 255
    )


def makealpha(image: Image.Image, *key: int) -> Image.Image:
    differs = image.point([255 * (n != wanted) for wanted in key for n in _LEVELS] + [*_LEVELS])
    red, green, blue, alpha = differs.split()
    image = editable(image)
    image.putalpha(
        ImageChops.darker(alpha, ImageChops.lighter(red, ImageChops.lighter(green, blue)))
    )
    return image


def colorize(image: Image.Image, color: Color, ratio: int, keep_alpha: bool) -> Image.Image:
    """Moves all four channels toward the colour, in every pixel that is not fully clear."""
    # The exact mix is never within 1/510 of a half, so integers round as the client's floats do.
    table = [(n * (255 - ratio) + tint * ratio + 127) // 255 for tint in color for n in _LEVELS]
    if keep_alpha and ratio == 255:
        table[-256:] = _LEVELS
    return Image.composite(image.point(table), image, image.getchannel("A").point(ANY))


def contrast(image: Image.Image, amount: int, brightness: int) -> Image.Image:
    """A straight line from old levels to new: `brightness` shifts it and `amount` tilts it."""
    # Each step is rounded to single precision, as in the client: it decides some levels.
    middle, shift = 127.5, f32(brightness * 127.5 / 127)
    flat = f32(math.atan(f32(1 - f32(abs(brightness) / 127))))
    turn = amount / 128 * (math.pi / 2 - flat) if amount > 0 else f32(amount / 128 * flat)
    slope = f32(math.tan(f32(flat + turn)))
    if slope > 1:
        start = f32(middle - f32(slope * f32(middle - shift)))
    else:
        start = f32(f32(middle - f32(slope * middle)) + shift)
    start = f32(start + 0.5)
    return _each_color(image, lambda n: clamp(int(f32(f32(slope * n) + start)), 0, 255))


def mask(image: Image.Image, stencil: Image.Image) -> Image.Image:
    """Combines two images by a bitwise AND of all four channels."""
    image, stencil = matched(image, stencil)
    kept = int.from_bytes(image.tobytes()) & int.from_bytes(stencil.tobytes())
    return Image.frombytes("RGBA", image.size, kept.to_bytes(image.width * image.height * 4))

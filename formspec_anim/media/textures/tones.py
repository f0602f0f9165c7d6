"""The rarer modifiers that need single-precision arithmetic on whole pixels, and so numpy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from formspec_anim.media.textures.pixels import bands, blank, matched

Floats = NDArray[Any]
_F = np.float32


def _per_pixel(rule: Callable[..., Floats], *images: Image.Image) -> Image.Image:
    """Makes an image operation of `rule`, which maps arrays of RGBA rows to one such array."""
    result = blank(images[0].size)
    for band in bands(result.size):
        levels = rule(*(np.asarray(image.crop(band), dtype=_F) for image in images))
        result.paste(Image.frombytes("RGBA", band.size, levels.astype(np.uint8).tobytes()), band)
    return result


def _overlaid(lower: Floats, upper: Floats) -> Floats:
    below, above = lower / 255, upper / 255
    levels = np.where(below < 0.5, 2 * below * above, 1 - 2 * (1 - below) * (1 - above)) * 255
    levels[..., 3] = lower[..., 3]
    return levels


def overlay(image: Image.Image, layer: Image.Image) -> Image.Image:
    return _per_pixel(_overlaid, *matched(image, layer))


def hardlight(image: Image.Image, layer: Image.Image) -> Image.Image:
    """An overlay with the layers swapped, so even the alpha comes from `layer`."""
    return _per_pixel(_overlaid, *reversed(matched(image, layer)))


def _faded(light: Floats, percent: int) -> Floats:
    return np.asarray(light + ((percent > 0) - light) * abs(percent) / 100)


def _rgb(hue: Floats | int, saturation: Floats | float, light: Floats) -> Floats:
    """Converts HSL. A channel falls off with the hue's distance from 0, 120 or 240 degrees."""
    distance = abs((hue - np.array([0, 120, 240]) + 180) % 360 - 180)
    reach = saturation * np.minimum(light, 1 - light)
    return np.asarray((light + reach * np.clip(3 - distance / 30, -1, 1)) * 255 + 0.5)


def hsl(image: Image.Image, hue: int, saturation: int, lightness: int) -> Image.Image:
    def adjusted(levels: Floats) -> Floats:
        rgb = levels[..., :3].astype(float) / 255
        high, low = rgb.max(-1, keepdims=True), rgb.min(-1, keepdims=True)
        light, chroma = (high + low) / 2, high - low
        strongest = rgb.argmax(-1, keepdims=True)
        after, before = (np.take_along_axis(rgb, (strongest + n) % 3, -1) for n in (1, 2))
        own_hue = 120 * strongest + 60 * (after - before) / np.maximum(chroma, 1e-9)
        own_saturation = chroma / np.maximum(1 - abs(2 * light - 1), 1e-9)
        grown = np.minimum(own_saturation * (1 + saturation / 100), 1)
        return np.dstack([_rgb(own_hue + hue, grown, _faded(light, lightness)), levels[..., 3]])

    return _per_pixel(adjusted, image)


def colorizehsl(image: Image.Image, hue: int, saturation: int, lightness: int) -> Image.Image:
    def tinted(levels: Floats) -> Floats:
        grey = (levels[..., :3] * np.array([30, 59, 11])).sum(-1, keepdims=True) / 25500
        rgb = _rgb(hue, min(max(saturation / 100, 0), 1), _faded(grey, lightness))
        return np.dstack([rgb, np.full_like(grey, 255)])

    return _per_pixel(tinted, image)

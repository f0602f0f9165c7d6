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
    """`rule` maps arrays of rows of RGBA levels to one such array."""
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


def _to_hsl(pixels: Floats) -> tuple[Floats, Floats, Floats]:
    """Hue in degrees; saturation and lightness in percent."""
    unit = pixels[..., :3] * _F(1 / 255)
    red, green, blue = np.moveaxis(unit, -1, 0)
    high, low = unit.max(axis=-1), unit.min(axis=-1)
    spread, lightness = high - low, (high + low) * 50
    with np.errstate(divide="ignore", invalid="ignore"):
        saturation = spread / np.where(lightness <= 50, high + low, 2 - high - low) * 100
        sixths = np.select(
            [high == red, high == green],
            [(green - blue) / spread, 2 + (blue - red) / spread],
            4 + (red - green) / spread,
        )
    hue = np.where(spread > 0, sixths * 60, _F(0))
    return np.where(hue < 0, hue + 360, hue), np.where(spread > 0, saturation, _F(0)), lightness


def _from_hsl(hue: Floats, saturation: Floats, lightness: Floats, alpha: Floats) -> Floats:
    hue = np.fmod(hue, _F(360))
    turn = np.where(hue < 0, hue + 360, hue) / 360
    middle = lightness / 100
    high = middle + np.where(lightness <= 50, middle, 1 - middle) * (saturation / 100)
    low = 2 * middle - high
    channels = []
    for third in (1, 0, -1):
        phase = turn + _F(third / 3)
        phase = np.select([phase < 0, phase > 1], [phase + 1, phase - 1], phase)
        unit = np.select(
            [phase < _F(1 / 6), phase < 0.5, phase < _F(2 / 3)],
            [low + (high - low) * phase * 6, high, low + (high - low) * (_F(2 / 3) - phase) * 6],
            low,
        )
        channels.append(np.floor(unit * 255 + 0.5))
    return np.stack([*channels, alpha], axis=-1)


def hsl(image: Image.Image, hue: int, saturation: int, lightness: int) -> Image.Image:
    gain, lift = _F(saturation / 100) + _F(1), _F(lightness / 100)

    def adjusted(pixels: Floats) -> Floats:
        angle, vivid, light = _to_hsl(pixels)
        light = light * (lift + _F(1)) if lift < 0 else light + lift * (100 - light)
        return _from_hsl(angle + hue, np.clip(vivid * gain, 0, 100), light, pixels[..., 3])

    return _per_pixel(adjusted, image)


def colorizehsl(image: Image.Image, hue: int, saturation: int, lightness: int) -> Image.Image:
    """The client's result is opaque, whatever went in."""
    lift = _F(lightness / 100)

    def tinted(pixels: Floats) -> Floats:
        grey = (0.3 * pixels[..., 0] + 0.59 * pixels[..., 1] + 0.11 * pixels[..., 2]) / 255
        grey = grey * (lift + _F(1)) if lift < 0 else grey * (_F(1) - lift) + lift
        angle, vivid, alpha = (
            np.full_like(grey, value) for value in (hue, min(max(saturation, 0), 100), 255)
        )
        return _from_hsl(angle, vivid, grey * 100, alpha)

    return _per_pixel(tinted, image)

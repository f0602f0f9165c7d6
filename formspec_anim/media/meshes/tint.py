"""The colour that multiplies an item's textures."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from formspec_anim.base.color import WHITE, Color, parse_color
from formspec_anim.base.geometry import clamp
from formspec_anim.base.numbers import to_int
from formspec_anim.media.scene.items import ItemDef, ItemStack

if TYPE_CHECKING:
    from formspec_anim.media.textures.store import Textures

_PALETTE_SIZE = 256


def item_color(item: ItemDef, stack: ItemStack, textures: Textures) -> Color:
    """The stack's own colour, else its entry in the item's palette, else the item's colour."""
    meta = stack.meta
    if (own := parse_color(meta.get("color", ""))) is not None:
        return own
    index, palette = meta.get("palette_index"), item.get("palette")
    if index and palette and isinstance(palette, str) and (image := textures.get(palette).image):
        # A small palette is stretched by a whole factor, and what that leaves over is white.
        colors = min(image.width * image.height, _PALETTE_SIZE)
        entry = clamp(to_int(index), 0, _PALETTE_SIZE - 1) // (_PALETTE_SIZE // colors)
        if entry >= colors:
            return WHITE
        row, column = divmod(entry, image.width)
        return Color(*image.crop((column, row, column + 1, row + 1)).tobytes())
    return color_spec(item.get("color")) or WHITE


def color_spec(value: Any) -> Color | None:
    """Read a colour string, a number 0xAARRGGBB or a table with `r`, `g`, `b` and `a`."""
    if isinstance(value, str):
        return parse_color(value)
    if is_number(value):
        alpha, red, green, blue = (int(value) % 2**32).to_bytes(4)
        return Color(red, green, blue, alpha)
    if isinstance(value, Mapping):
        channels: list[Any] = [*map(value.get, "rgb"), value.get("a", 255)]
        if all(map(is_number, channels)):
            return Color(*(clamp(int(channel), 0, 255) for channel in channels))
    return None


def is_number(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**63

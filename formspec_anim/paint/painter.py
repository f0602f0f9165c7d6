"""Turns draw operations into pixels."""

from collections.abc import Callable, Iterable

from PIL import Image

from formspec_anim.color import Color
from formspec_anim.geometry import Rect, Size
from formspec_anim.paint.ops import Fill, Glyphs, Gradient, Op, Picture, Solid
from formspec_anim.paint.stretch import stretch
from formspec_anim.textures.store import Textures

_SHADOW_ALPHA = 127
_CACHED_PIXELS = 4 * 2**20


class Painter:
    def __init__(self, textures: Textures, window: Size) -> None:
        self._textures, self._window = textures, window
        self._tiles: dict[object, Image.Image | None] = {}
        self._cached_pixels = 0

    def paint(self, ops: Iterable[Op], area: Rect, backdrop: Color) -> Image.Image:
        """The part `area` of the window."""
        image = Image.new("RGBA", area.size, backdrop)
        for op in ops:
            if (seen := op.bounds.clipped(area)).empty:
                continue
            box = seen.moved(-area.left, -area.top)
            if isinstance(op, Glyphs):
                _write(image, box, op, seen, opaque=backdrop.alpha == 255)
            elif isinstance(op, Fill) and op.color.alpha == 255:
                image.paste(op.color, box)
            elif tile := self._tile(op, seen):
                image.paste(Image.alpha_composite(image.crop(box), tile), box)
        return image

    def _tile(self, op: Fill | Gradient | Picture | Solid, seen: Rect) -> Image.Image | None:
        if isinstance(op, Fill):
            return Image.new("RGBA", seen.size, op.color)
        if isinstance(op, Gradient):
            from formspec_anim.paint.gradient import shade  # needs numpy

            return shade(op, seen)
        if isinstance(op, Solid):
            # All that is visible at once, so that a repaint of a part gives the same pixels.
            size, whole = op.rect.size, op.bounds.moved(-op.rect.left, -op.rect.top)
            key = (op.figure, op.frames, size, whole)
            tile = self._cached(key, lambda: op.figure.draw(size, whole, op.frames))
            return tile and tile.crop(seen.moved(-op.bounds.left, -op.bounds.top))
        texture, (_, rect, look) = self._textures.get(op.look.texture).image, op
        return self._cached(
            (look, rect, seen), lambda: texture and stretch(texture, look, rect, seen, self._window)
        )

    def _cached(self, key: object, make: Callable[[], Image.Image | None]) -> Image.Image | None:
        if key not in self._tiles:
            if self._cached_pixels > _CACHED_PIXELS:
                self._tiles.clear()
                self._cached_pixels = 0
            tile = self._tiles[key] = make()
            self._cached_pixels += tile.width * tile.height if tile else 1
        return self._tiles[key]


def _write(image: Image.Image, box: Rect, op: Glyphs, seen: Rect, *, opaque: bool) -> None:
    """Draws on a copy of the box, which is what clips the glyphs."""
    patch, font = image.crop(box), op.font
    shadow = Color(0, 0, 0, round(_SHADOW_ALPHA * op.color.alpha / 255))
    for color, shift in (shadow, 1), (op.color, 0):
        solid, top = color.with_alpha(255), op.top + shift - seen.top
        for x, char in op.chars:
            ink, mask = font.glyphs[char].ink, font.masks[char, color.alpha]
            place = ink.moved(x + shift - seen.left, top)
            if opaque:
                patch.paste(solid, place, mask)
            else:  # `paste` blends rightly over opaque pixels only
                glyph = Image.new("RGBA", mask.size, solid)
                glyph.putalpha(mask)
                patch.paste(Image.alpha_composite(patch.crop(place), glyph), place)
    image.paste(patch, box)

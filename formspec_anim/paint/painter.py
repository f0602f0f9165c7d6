"""Turns draw operations into pixels."""

from collections.abc import Callable, Iterable, Iterator

from PIL import Image

from formspec_anim.color import BLACK, Color
from formspec_anim.geometry import Rect, Size
from formspec_anim.paint.ops import Fill, Glyphs, Gradient, Op, Picture, Solid
from formspec_anim.paint.stretch import stretch
from formspec_anim.paint.surface import Stamp, Surface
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
        ops = [op for op in ops if op.bounds.overlaps(area)]
        # The fills behind a form only change the backdrop's colour.
        for first in ops[:2] if backdrop.alpha == 255 else ():
            if not (isinstance(first, Fill) and first.bounds.covers(area)):
                break
            backdrop, ops = _blended(backdrop, first.color), ops[1:]
        surface = Surface(area.size, backdrop)
        for op in ops:
            seen = op.bounds.clipped(area)
            box = seen.moved(-area.left, -area.top)
            if isinstance(op, Fill):
                surface.fill(box, op.color)
            elif isinstance(op, Glyphs):
                surface.stamp(box, _stamps(op, seen))
            elif tile := self._tile(op, seen):
                surface.blend(box, tile)
        return surface.finished()

    def _tile(self, op: Gradient | Picture | Solid, seen: Rect) -> Image.Image | None:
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


def _blended(below: Color, above: Color) -> Color:
    pixel = Surface((1, 1), below)
    pixel.fill(Rect(0, 0, 1, 1), above)
    return Color(*pixel.finished().tobytes())


def _stamps(op: Glyphs, seen: Rect) -> Iterator[Stamp]:
    glyphs, masks, alpha = op.font.glyphs, op.font.masks, op.color.alpha
    shadow = BLACK, round(_SHADOW_ALPHA * alpha / 255), 1
    for color, strength, shift in shadow, (op.color.with_alpha(255), alpha, 0):
        left, top = shift - seen.left, op.top + shift - seen.top
        for x, char in op.chars:
            yield color, glyphs[char].ink.moved(x + left, top), masks[char, strength]

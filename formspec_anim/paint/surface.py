"""Pixels to blend onto. Over an opaque backdrop that takes a third of the time."""

from collections.abc import Iterable

from PIL import Image

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect, Size

Stamp = tuple[Color, Rect, Image.Image]  # an opaque colour, where it goes, and its mask


def paste_stamps(image: Image.Image, stamps: Iterable[Stamp]) -> None:
    """Calls what `Image.paste` calls. Its checks take longer than pasting a glyph does."""
    paste = image.im.paste
    for color, place, mask in stamps:
        paste(color, place, mask.im)


class Surface:
    def __init__(self, size: Size, backdrop: Color) -> None:
        self._opaque = backdrop.alpha == 255
        self._image = Image.new("RGB" if self._opaque else "RGBA", size, backdrop)

    def finished(self) -> Image.Image:
        return self._image.convert("RGBA") if self._opaque else self._image

    def fill(self, box: Rect, color: Color) -> None:
        if color.alpha == 255:
            self._image.paste(color, box)
        else:
            self.blend(box, Image.new("RGBA", box.size, color))

    def blend(self, box: Rect, tile: Image.Image) -> None:
        """Blends `tile` in at `box`, which may reach beyond the surface."""
        if self._opaque:
            self._image.paste(tile, box, tile)
        else:  # `paste` blends rightly over opaque pixels only
            seen = box.clipped(Rect.at((0, 0), self._image.size))
            self._image.alpha_composite(tile, seen.corner, seen.moved(-box.left, -box.top))

    def stamp(self, box: Rect, stamps: Iterable[Stamp]) -> None:
        """Draws glyphs, which are placed from the corner of `box` and clipped to it."""
        patch = self._image.crop(box)
        if self._opaque:
            paste_stamps(patch, stamps)
        else:
            for color, place, mask in stamps:
                tile = Image.new("RGBA", mask.size, color)
                tile.putalpha(mask)
                patch.paste(Image.alpha_composite(patch.crop(place), tile), place)
        self._image.paste(patch, box)

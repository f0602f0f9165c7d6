"""Pixels to blend onto. Over an opaque backdrop that takes a third of the time."""

from collections.abc import Iterable

from PIL import Image

from formspec_anim.base.color import Color
from formspec_anim.base.geometry import Rect

Stamp = tuple[Color, Rect, Image.Image]  # an opaque colour, where it goes, and its mask


def paste_stamps(image: Image.Image, stamps: Iterable[Stamp]) -> None:
    """Calls what `Image.paste` calls. Its checks take longer than pasting a glyph does."""
    paste = image.im.paste
    for color, place, mask in stamps:
        paste(color, place, mask.im)


class Wallpaper:
    """A picture as the backdrop, with its place in the window."""

    def __init__(self, image: Image.Image, place: Rect) -> None:
        is_opaque = image.getchannel("A").getextrema() == (255, 255)
        self._image, self._place = image.convert("RGB") if is_opaque else image, place

    def part(self, area: Rect) -> Image.Image:
        return self._image.crop(area.moved(-self._place.left, -self._place.top))


Backdrop = Color | Wallpaper


class Surface:
    def __init__(self, area: Rect, backdrop: Backdrop) -> None:
        if isinstance(backdrop, Wallpaper):
            self._image = backdrop.part(area)
        else:
            self._image = Image.new("RGB" if backdrop.alpha == 255 else "RGBA", area.size, backdrop)
        self._opaque = self._image.mode == "RGB"

    def replace(self, box: Rect, tile: Image.Image) -> None:
        self._image.paste(tile, box)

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

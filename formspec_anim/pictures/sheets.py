"""Before, after and the difference, side by side in one picture."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageFont

from formspec_anim.base.data import data_path
from formspec_anim.paint.export.output import output_kind, save
from formspec_anim.paint.export.stream import FrameStream, PaintedFrame
from formspec_anim.pictures.compare import changed_pixels, moments

_GAP, _TITLE_HEIGHT, _LEAST_WIDTH = 8, 24, 80
_PAPER, _INK, _MARK = "#202020", "#ffffff", "#ff00ff"
_TITLES = ("Before", "After", "Difference")


def sheet_name(picture: str) -> str:
    """The name of a comparison's file, given the picture's path from its project's folder."""
    return re.sub(r"[^\w.-]+", "-", picture).strip(".-") + ".diff.png"


def save_sheet(old: Path | None, new: Path | None, target: Path) -> list[str]:
    """A still shows the first moment that differs, and an animation shows all. Returns notes."""

    def frames() -> Iterator[PaintedFrame]:
        pairs = moments(old, new)
        if output_kind(target) == "png":
            first = next(pairs)
            differing = (each for each in pairs if each.old != each.new)
            pairs = iter([first if first.old != first.new else next(differing, first)])
        return (PaintedFrame(_sheet(was, now), duration) for was, now, duration in pairs)

    return save(target, FrameStream(frames, loop=True))


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(data_path("assets", "fonts") / "Arimo-Regular.ttf"), 15)


def _sheet(old: Image.Image, new: Image.Image) -> Image.Image:
    """Old, new, and the new one dimmed with each changed pixel marked, side by side."""
    width, height = max(old.width, new.width), max(old.height, new.height)
    old, new = (image.crop((0, 0, width, height)) for image in (old, new))
    changes = ImageEnhance.Brightness(new).enhance(0.3)
    changes.paste(_MARK, mask=changed_pixels(old, new))
    step = max(width, _LEAST_WIDTH) + _GAP
    sheet = Image.new("RGBA", (3 * step + _GAP, _TITLE_HEIGHT + height + _GAP), _PAPER)
    for column, (title, image) in enumerate(zip(_TITLES, (old, new, changes), strict=True)):
        ImageDraw.Draw(sheet).text((left := _GAP + column * step, 3), title, _INK, _font())
        sheet.alpha_composite(image, (left, _TITLE_HEIGHT))
    return sheet

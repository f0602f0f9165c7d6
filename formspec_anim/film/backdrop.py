"""What is behind a form: --backdrop."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from formspec_anim.base import limits
from formspec_anim.base.color import CLEAR, Color, parse_color
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.layout.client import Client
from formspec_anim.paint.ops import Fill, Op
from formspec_anim.paint.surface import Backdrop, Wallpaper
from formspec_anim.project.options import Options
from formspec_anim.project.value_types import names_picture


def backdrop_color(options: Options) -> Color:
    """Behind a picture there is none."""
    if options.backdrop == "none" or names_picture(options.backdrop):
        return CLEAR
    if (color := parse_color(str(options.backdrop))) is None:
        raise FormspecError(
            "the backdrop must be a colour such as #4a6a8a or navy, a picture such as world.png, "
            f"or `none`, not `{options.backdrop}`"
        )
    return color


def backdrop_of(options: Options, client: Client, area: Rect) -> Backdrop:
    """A picture fills the window as the world does, and whatever `area` adds to that."""
    if not names_picture(options.backdrop):
        return backdrop_color(options)
    client.media.used.add(file := Path(options.backdrop))
    if not os.path.isfile(file):  # noqa: PTH113  # never raises
        raise FormspecError(f"the backdrop {file} does not exist")
    return _wallpaper(file.absolute(), file.stat().st_mtime_ns, union([client.window, area]))


@lru_cache(maxsize=1)
def _wallpaper(file: Path, _changed: int, place: Rect) -> Wallpaper:
    from PIL import Image, ImageOps

    from formspec_anim.film.importing.picture_files import read_picture

    limits.OUTPUT_PIXELS.enforce(place.area, "the backdrop")
    image = read_picture(file).frames[0]
    is_pixel_art = 2 * image.width <= place.width and 2 * image.height <= place.height
    method = Image.Resampling.NEAREST if is_pixel_art else Image.Resampling.LANCZOS
    return Wallpaper(ImageOps.fit(image, place.size, method), place)


def shaded_to(area: Rect, window: Rect, ops: Sequence[Op]) -> Sequence[Op]:
    """A form may shade the whole window. In a larger picture, the shade goes on to the edge."""
    if window.covers(area):
        return ops
    at = next((at for at, op in enumerate(ops) if type(op) is Fill and op.bounds == window), None)
    if at is None:
        return ops
    return [*ops[:at], ops[at]._replace(bounds=union([window, area])), *ops[at + 1 :]]

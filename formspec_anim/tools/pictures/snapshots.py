"""The pictures of the pytest plugin's snapshot fixture."""

import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PIL import Image, ImageEnhance

from formspec_anim.base import files
from formspec_anim.film.frames import save_film
from formspec_anim.film.pipeline import load_film
from formspec_anim.inputs.options import PathName
from formspec_anim.inputs.project.config import options_for
from formspec_anim.tools.pictures.compare import changed_pixels, difference

_ENDINGS = (".png", ".apng", ".gif", ".webp")
_GAP = 8
_PAPER, _MARK = "#202020", "#ff00ff"


def file_name(test: str, name: str | None, number: int) -> str:
    """`name` tells a test's snapshots apart, or else `number` does; its ending picks the format."""
    ending = next(filter((name or "").endswith, _ENDINGS), "")
    label = (name or "").removesuffix(ending)
    parts = test.replace("::", "."), label or (str(number) if number > 1 else "")
    whole = "-".join(filter(None, parts))
    safe = re.sub(r"[^\w.\[\]-]", "_", whole, flags=re.ASCII)[:120]
    # Parameters that differ only in what a file name cannot hold must not share a file.
    mark = "" if safe == whole else f"-{zlib.crc32(whole.encode(errors='replace')):08x}"
    return f"{safe}{mark}{ending or '.png'}"


def save_form(form: PathName, given: Mapping[str, Any], path: Path) -> None:
    source = form if isinstance(form, str) else Path(form)
    options = options_for(source if isinstance(source, Path) else None, given)
    save_film(load_film(source, options), path, options)


def compare(
    save: Callable[[Path], None], snapshot: Path, scratch: Path, *, update: bool
) -> str | None:
    """What is wrong, if anything. The new picture and the comparison are left in `scratch`."""
    save(new := scratch / f"new{snapshot.suffix}")
    if (change := difference(snapshot, new)) is None:
        return None
    if update:
        with files.replacing(snapshot) as file:
            file.write(new.read_bytes())
        return None
    complaint = f"the snapshot {snapshot} does not match: {change.words}\nnew picture: {new}"
    if change.frames:
        side_by_side(*change.frames).save(sheet := scratch / "diff.png")
        complaint += f"\nold, new and changes, side by side: {sheet}"
    return complaint


def side_by_side(old: Image.Image, new: Image.Image) -> Image.Image:
    """The two, and then the new one dimmed, with each pixel that differs marked."""
    width, height = max(old.width, new.width), max(old.height, new.height)
    old, new = (image.crop((0, 0, width, height)) for image in (old, new))
    changes = ImageEnhance.Brightness(new).enhance(0.3)
    changes.paste(_MARK, mask=changed_pixels(old, new))
    sheet = Image.new("RGBA", (3 * width + 2 * _GAP, height), _PAPER)
    for column, image in enumerate((old, new, changes)):
        sheet.alpha_composite(image, (column * (width + _GAP), 0))
    return sheet

"""The pictures of the pytest plugin's snapshot fixture."""

import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base import files, filetypes
from formspec_anim.film.frames import save_film
from formspec_anim.film.pipeline import load_film
from formspec_anim.pictures.compare import difference, readable
from formspec_anim.pictures.sheets import save_sheet
from formspec_anim.project.config import options_for
from formspec_anim.project.options import PathName


def file_name(test: str, name: str | None, number: int) -> str:
    """A snapshot's file name. `name`, or else `number`, tells a test's snapshots apart."""
    ending = next(filter((name or "").endswith, filetypes.PICTURES), "")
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
    if (fault := difference(snapshot, new)) is None:
        return None
    if update:
        files.write_bytes(snapshot, new.read_bytes())
        return None
    complaint = f"the snapshot {snapshot} does not match: {fault}\nnew picture: {new}"
    if readable(snapshot):
        save_sheet(snapshot, new, sheet := scratch / "diff.png")
        complaint += f"\nold, new and changes, side by side: {sheet}"
    return complaint

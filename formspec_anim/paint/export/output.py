"""Saving frames in the format that a file's name asks for."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Literal

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import replacing
from formspec_anim.paint.export.stream import Frame, FrameStream, Progress

Kind = Literal["png", "sequence", "gif", "apng", "webp"]

_KINDS: dict[str, Kind] = {".png": "png", ".gif": "gif", ".apng": "apng", ".webp": "webp"}
_NUMBER = re.compile(r"%0?([1-9]?)d")


def output_kind(target: Path) -> Kind:
    kind = _KINDS.get(target.suffix.lower())
    if kind is None:
        raise FormspecError(
            f"cannot write {target}: unknown output type; use .png, .gif, .apng, .webp, "
            "or a name like frames/%03d.png for a sequence"
        )
    numbers = len(_NUMBER.findall(target.name))
    if numbers and (kind != "png" or numbers > 1):
        raise FormspecError(
            f"cannot write {target}: a sequence has one number and ends in .png, like %03d.png"
        )
    return "sequence" if numbers else kind


def save(
    target: Path,
    frames: Callable[[], Iterable[Frame]],
    *,
    loop: bool,
    scale: int = 1,
    total: int | None = None,
    progress: Progress | None = None,
    keep_repeats: bool = False,
) -> list[str]:
    """Write `target` whole or not at all, and return notes for the user.

    `frames` is called a second time only for a GIF with too many changes to keep in memory;
    `progress` then counts from the start again. In an animated file, a frame that equals the
    one before only lengthens it, unless `keep_repeats` asks for a constant rate.
    """
    kind = output_kind(target)
    source = FrameStream(frames, loop, scale, keep_repeats, total, progress)
    if kind == "sequence":
        from formspec_anim.paint.export.sequence import Pattern, draft_frames, write_sequence

        pattern = Pattern.of(*_NUMBER.split(target.name))
        return write_sequence(target.parent, pattern, partial(draft_frames, pattern, source))
    with replacing(target) as file:
        return _write(kind, file, source)


def copy(saved: Path, target: Path) -> list[str]:
    """As `save`, from what it wrote under the same name in an empty folder."""
    if output_kind(target) == "sequence":
        from formspec_anim.paint.export.sequence import Pattern, copy_frames, write_sequence

        pattern = Pattern.of(*_NUMBER.split(target.name))
        return write_sequence(target.parent, pattern, partial(copy_frames, saved.parent))
    with replacing(target) as file:
        file.write(saved.read_bytes())
    return []


def encode(
    kind: Kind,
    frames: Callable[[], Iterable[Frame]],
    *,
    loop: bool,
    scale: int = 1,
    keep_repeats: bool = False,
) -> bytes:
    """The bytes that `save` would write to a single file."""
    file = BytesIO()
    _write(kind, file, FrameStream(frames, loop, scale, keep_repeats))
    return file.getvalue()


def _write(kind: Kind, file: BinaryIO, source: FrameStream) -> list[str]:
    # The writers import Pillow, so each loads only when it is used.
    if kind == "gif":
        from formspec_anim.paint.export.gif import write_gif

        return write_gif(file, source)
    if kind == "png":
        from formspec_anim.paint.export.png import still_png

        file.write(still_png(next(source.read()).image, source.scale))
    elif kind == "apng":
        from formspec_anim.paint.export.apng import write_apng

        return write_apng(file, source)
    elif kind == "webp":
        from formspec_anim.paint.export.webp import write_webp

        return write_webp(file, source)
    else:
        raise FormspecError(f"cannot encode {kind!r} as one file; use png, gif, apng or webp")
    return []

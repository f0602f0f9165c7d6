"""Saving frames in the format that a file's name asks for."""

import re
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from formspec_anim.base.byte_sizes import in_words
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import replacing, write_bytes
from formspec_anim.paint.export.stream import FrameStream

Kind = Literal["png", "sequence", "gif", "apng", "webp", "mp4", "webm"]

FORMATS: tuple[Kind, ...] = ("png", "gif", "apng", "webp", "mp4", "webm")
VIDEOS = ("mp4", "webm")

_KINDS = {f".{kind}": kind for kind in FORMATS}
_GITHUBS_LIMIT = 10**7  # bytes
_NUMBER = re.compile(r"%0?([1-9]?)d")


class Encoded(NamedTuple):
    data: bytes
    notes: list[str]


def output_kind(target: Path) -> Kind:
    kind = _KINDS.get(target.suffix.lower())
    if kind is None:
        raise FormspecError(
            f"cannot write {target}: unknown output type; use {', '.join(_KINDS)}, "
            "or a name like frames/%03d.png for a sequence"
        )
    numbers = len(_NUMBER.findall(target.name))
    if numbers and (kind != "png" or numbers > 1):
        raise FormspecError(
            f"cannot write {target}: a sequence has one number and ends in .png, like %03d.png"
        )
    return "sequence" if numbers else kind


def save(target: Path, source: FrameStream) -> list[str]:
    """Write `target` whole or not at all, and return notes for the user."""
    kind = output_kind(target)
    if kind == "sequence":
        from formspec_anim.paint.export.sequence import NumberedName, draft_frames, write_sequence

        pattern = NumberedName.of(*_NUMBER.split(target.name))
        return write_sequence(target.parent, pattern, partial(draft_frames, pattern, source))
    with replacing(target) as file:
        return _write(kind, file, source)


def copy(saved: Path, target: Path) -> list[str]:
    """Copies to `target` what `save` wrote under the same name in an empty folder."""
    if output_kind(target) == "sequence":
        from formspec_anim.paint.export.sequence import NumberedName, copy_frames, write_sequence

        pattern = NumberedName.of(*_NUMBER.split(target.name))
        return write_sequence(target.parent, pattern, partial(copy_frames, saved.parent))
    write_bytes(target, saved.read_bytes())
    return []


def encode(kind: Kind, source: FrameStream) -> Encoded:
    """What `save` would write to a single file."""
    notes = _write(kind, file := BytesIO(), source)
    return Encoded(file.getvalue(), notes)


def _write(kind: Kind, file: BinaryIO, source: FrameStream) -> list[str]:
    # The writers import Pillow, so each loads only when it is used.
    if kind == "gif":
        from formspec_anim.paint.export.gif import write_gif

        notes = write_gif(file, source)
        if (size := file.tell()) > _GITHUBS_LIMIT:
            notes.append(
                f"this GIF takes {in_words(size)}, and GitHub accepts 10 MB; "
                "--max-size 10MB makes it fit"
            )
        return notes
    if kind in VIDEOS:
        from formspec_anim.paint.export.video import write_video

        return write_video(kind, file, source)
    if kind == "png":
        from formspec_anim.paint.export.png import still_png

        file.write(still_png(next(source.read()).image, source.scale))
        return []
    if kind == "apng":
        from formspec_anim.paint.export.apng import write_apng

        return write_apng(file, source)
    if kind == "webp":
        from formspec_anim.paint.export.webp import write_webp

        return write_webp(file, source)
    raise FormspecError(f"cannot encode {kind!r} as one file; use {', '.join(FORMATS)}")

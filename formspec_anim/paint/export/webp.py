"""Lossless animated WebP."""

import struct
from io import BytesIO
from itertools import chain
from typing import BinaryIO

from PIL import Image, WebPImagePlugin

from formspec_anim.base.errors import FormspecError
from formspec_anim.paint.export.changes import find_changes, split_long
from formspec_anim.paint.export.lossless import EncodedFrame, blocks, timing_notes
from formspec_anim.paint.export.stream import FrameStream

_LONGEST_SIDE = 16_383
_LONGEST_DURATION = 2**24 - 1
_ANIMATION_WITH_ALPHA = 0x12
_REPLACE = 0x02


def write_webp(file: BinaryIO, source: FrameStream) -> list[str]:
    if not WebPImagePlugin.SUPPORTED:
        raise FormspecError("this Pillow was built without WebP; write .apng or .gif instead")
    changes = find_changes(source.read(_LONGEST_SIDE), source.keep_repeats)
    changes = split_long(changes, lambda duration: min(duration, _LONGEST_DURATION))
    parts = blocks(changes, source.scale, _compress, align=2)
    first = next(parts)
    size = _numbers(first.rect.width - 1, first.rect.height - 1)
    file.write(b"RIFF\0\0\0\0WEBP")
    file.write(_chunk(b"VP8X", struct.pack("<I", _ANIMATION_WITH_ALPHA) + size))
    file.write(_chunk(b"ANIM", struct.pack("<IH", 0, 0 if source.loop else 1)))
    durations = []
    for block in chain([first], parts):
        file.write(_frame(block))
        durations.append(block.duration)
    length = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", length))
    return timing_notes(durations)


def _compress(image: Image.Image) -> bytes:
    """The VP8L chunk of a still: with no metadata, it is all that follows the RIFF header."""
    still = BytesIO()
    bare = {"icc_profile": b"", "exif": b"", "xmp": b""}
    image.save(still, "WEBP", lossless=True, exact=True, quality=75, method=4, **bare)
    return still.getvalue()[12:]


def _numbers(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _frame(block: EncodedFrame) -> bytes:
    rect = block.rect
    place = _numbers(rect.left // 2, rect.top // 2, rect.width - 1, rect.height - 1)
    flags = bytes([0 if block.blend else _REPLACE])
    return _chunk(b"ANMF", place + _numbers(block.duration) + flags + block.data)

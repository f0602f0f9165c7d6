"""Animated PNG."""

import struct
from typing import BinaryIO

from PIL import Image

from formspec_anim.paint.export.changes import find_changes, split_long
from formspec_anim.paint.export.lossless import EncodedFrame, blocks, timing_notes
from formspec_anim.paint.export.png import chunk, filtered_data, header, plain_data
from formspec_anim.paint.export.stream import FrameStream

_MOST = 0xFFFF  # a delay is a fraction of two 16-bit numbers
_LEVEL = 9


def write_apng(file: BinaryIO, source: FrameStream) -> list[str]:
    changes = split_long(find_changes(source.read(), source.keep_repeats), _storable)
    parts = blocks(changes, source.scale, _compress)
    first = next(parts)
    file.write(header(first.rect.size, "RGBA"))
    count_position = file.tell()
    file.write(_animation(0, source.loop) + _control(0, first) + chunk(b"IDAT", first.data))
    durations = [first.duration]
    for count, block in enumerate(parts, 1):
        file.write(_control(2 * count - 1, block))
        file.write(chunk(b"fdAT", struct.pack(">I", 2 * count) + block.data))
        durations.append(block.duration)
    file.write(chunk(b"IEND"))
    file.seek(count_position)
    file.write(_animation(len(durations), source.loop))
    return timing_notes(durations)


def _compress(image: Image.Image) -> bytes:
    plain = plain_data(image, _LEVEL)
    if image.getcolors(256):  # filters only help smooth pictures
        return plain
    return min(plain, filtered_data(image, _LEVEL), key=len)


def _unit(duration: int) -> int | None:
    """The fewest milliseconds that `duration` can be stored as a multiple of."""
    units = (1, 10, 100, 1000)
    return next((unit for unit in units if duration % unit == 0 and duration <= _MOST * unit), None)


def _storable(duration: int) -> int:
    return duration if _unit(duration) else min(duration // 1000, _MOST) * 1000


def _animation(count: int, loop: bool) -> bytes:
    return chunk(b"acTL", struct.pack(">II", count, 0 if loop else 1))


def _control(number: int, block: EncodedFrame) -> bytes:
    unit = _unit(block.duration) or 1
    place = struct.pack(">5I", number, *block.rect.size, *block.rect.corner)
    delay = struct.pack(">HH", block.duration // unit, 1000 // unit)
    return chunk(b"fcTL", place + delay + bytes((0, block.blend)))

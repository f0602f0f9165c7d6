"""PNG files, put together from Pillow's compressor so that no file plugin has to load."""

import struct
import zlib

from PIL import Image

from formspec_anim.base.geometry import Size
from formspec_anim.paint.export.pixels import enlarged, is_opaque

_COLOR_TYPES = {"RGB": 2, "RGBA": 6}
_STILL_LEVEL = 6


def chunk(name: bytes, data: bytes = b"") -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def header(size: Size, mode: str) -> bytes:
    fields = struct.pack(">IIBBBBB", *size, 8, _COLOR_TYPES[mode], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", fields)


def filtered_data(image: Image.Image, level: int) -> bytes:
    """Compressed rows, each with the filter that suits it: best for gradients and photos."""
    return image.tobytes("zip", image.mode, False, level)


def plain_data(image: Image.Image, level: int) -> bytes:
    """Compressed rows with no filter: quicker, and often smaller for text and pixel art."""
    # Pillow filters all but palette images, so the bytes are passed off as one.
    size = (image.width * len(image.mode), image.height)
    return Image.frombytes("P", size, image.tobytes()).tobytes("zip", "P", False, level)


def still_png(image: Image.Image, scale: int) -> bytes:
    image = enlarged(image.convert("RGB") if is_opaque(image) else image, scale)
    data = plain_data(image, _STILL_LEVEL)
    return header(image.size, image.mode) + chunk(b"IDAT", data) + chunk(b"IEND")

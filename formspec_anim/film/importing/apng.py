"""An animated PNG's frames. Pillow's own reader blends translucent frames wrongly."""

import struct

from PIL import Image

from formspec_anim.film.importing.artwork import Artwork, admit, timed
from formspec_anim.media.textures.arguments import PNG_SIGNATURE
from formspec_anim.media.textures.formats import Undecodable, decode, png_chunks
from formspec_anim.paint.export.png import chunk

_ERASE, _RESTORE = 1, 2  # what becomes of a frame before the next is drawn
_COLORS = (b"PLTE", b"tRNS", b"gAMA", b"sRGB")


def read_apng(data: bytes, name: str) -> Artwork | None:
    """Reads an animated PNG. Returns None for a still one."""
    found: dict[bytes, bytes] = {}
    parts: list[tuple[bytes, list[bytes]]] = []  # each frame's control data, and its pixels
    for kind, whole in png_chunks(data):
        found.setdefault(kind, body := whole[8:-4])
        if kind == b"fcTL":
            parts.append((body, []))
        elif kind in (b"IDAT", b"fdAT") and parts:  # an IDAT before them is only a cover picture
            parts[-1][1].append(body if kind == b"IDAT" else body[4:])
    if b"acTL" not in found:
        return None
    count, plays = struct.unpack(">II", found[b"acTL"])
    if count != len(parts) or not count:
        raise Undecodable(f"it should have {count:,} frames, and has {len(parts):,}")
    header = found.get(b"IHDR", b"")
    admit(size := struct.unpack(">II", header[:8]), count)
    colors = b"".join(chunk(kind, found[kind]) for kind in _COLORS if kind in found)
    canvas, frames = Image.new("RGBA", size), []
    for control, pixels in parts:
        w, h, x, y, ticks, rate, disposal, blend = struct.unpack(">4x4I2H2B", control)
        if x + w > canvas.width or y + h > canvas.height:
            raise Undecodable("a frame lies outside the picture")
        still = chunk(b"IHDR", control[4:12] + header[8:]) + colors
        part = decode(
            PNG_SIGNATURE + still + chunk(b"IDAT", b"".join(pixels)) + chunk(b"IEND"), name
        )
        shown = canvas.copy()
        if blend:
            shown.alpha_composite(part, (x, y))
        else:
            shown.paste(part, (x, y))
        frames.append((shown, 1000 * ticks / (rate or 100)))
        if disposal != _RESTORE:
            canvas = shown.copy()
        if disposal == _ERASE:
            canvas.paste(0, (x, y, x + w, y + h))
    return timed(frames, plays)

"""A GIF's frames as a browser shows them.

Pillow's own reader stops silently where a file is cut between frames, and it paints the
background colour where browsers leave a pixel clear. So it only unpacks each frame's pixels.
"""

import struct
from io import BytesIO

from PIL import Image

from formspec_anim.film.importing.artwork import Artwork, admit, timed
from formspec_anim.media.textures.formats import Undecodable

SIGNATURES = (b"GIF87a", b"GIF89a")
_EXTENSION, _IMAGE, _END = b"!,;"
_CONTROL, _APPLICATION = 0xF9, 0xFF
_ERASE, _RESTORE = 2, 3  # what becomes of a frame before the next is drawn
_INTERLACED = 0x40


class _Stream(BytesIO):
    def take(self, count: int) -> bytes:
        if len(data := self.read(count)) < count:
            raise Undecodable("the file is incomplete")
        return data

    def blocks(self) -> bytes:
        """Reads a run of blocks, each with the byte that gives its length."""
        start = self.tell()
        while length := self.take(1)[0]:
            self.take(length)
        return bytes(self.getbuffer()[start : self.tell()])

    def colors(self, flags: int) -> bytes:
        return self.take(6 << (flags & 7)) if flags & 0x80 else b""


def read_gif(data: bytes) -> Artwork:
    stream = _Stream(data)
    width, height, flags = struct.unpack("<6xHHBxx", stream.take(13))
    shared = stream.colors(flags)
    canvas, plays, control = None, 1, bytes(4)
    frames: list[tuple[Image.Image, float]] = []
    while (kind := stream.take(1)[0]) != _END:
        if kind == _EXTENSION:
            label, body = stream.take(1)[0], stream.blocks()
            if label == _CONTROL:
                control = body[1:5]
            elif label == _APPLICATION and body[1:14] == b"NETSCAPE2.0\x03\x01":
                repeats = int.from_bytes(body[14:16], "little")
                plays = repeats and repeats + 1
        elif kind == _IMAGE:
            x, y, w, h, flags = struct.unpack("<4HB", stream.take(9))
            use, delay, clear = struct.unpack("<BHB", control)
            size = canvas.size if canvas else (max(width, x + w), max(height, y + h))
            admit((max(size[0], w), max(size[1], h)), len(frames) + 1)
            canvas, colors = canvas or Image.new("RGBA", size), stream.colors(flags) or shared
            part = _pixels(stream, (w, h), colors, bool(flags & _INTERLACED))
            if use & 1:
                part.info["transparency"] = clear
            shown = canvas.copy()
            shown.alpha_composite(part.convert("RGBA"), (x, y))
            frames.append((shown, 10 * delay))
            if (disposal := use >> 2 & 7) != _RESTORE:
                canvas = shown.copy()
            if disposal == _ERASE:
                canvas.paste(0, (x, y, x + w, y + h))
            control = bytes(4)
        elif kind:
            raise Undecodable(f"its data is damaged after frame {len(frames)}")
    if not frames:
        raise Undecodable("it has no frames")
    return timed(frames, plays)


def _pixels(stream: _Stream, size: tuple[int, int], colors: bytes, interlaced: bool) -> Image.Image:
    if not colors:
        raise Undecodable("it has no palette")
    bits = stream.take(1)[0]
    image = Image.frombytes("P", size, stream.blocks(), "gif", bits, interlaced, -1)
    image.putpalette(colors.ljust(768, b"\0"))
    return image

"""One face at one size, measured and rasterised glyph by glyph as the client does it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image, ImageDraw, ImageFont

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import NOWHERE, Rect, Size
from formspec_anim.media.text.styled import LINE_BREAK

_LONG_LINE = 200_000
_NO_SUCH_CHARACTER = "\U0010ffff"
# The ascent of the client's fallback font, which sets the width of a character that no font has.
_FALLBACK_ASCENT = 267 / 256

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    """A cache whose hits cost no Python call."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        value = self[key] = self._compute(key)
        return value


class Glyph(NamedTuple):
    advance: int
    ink: Rect = NOWHERE  # from the pen position at the top of the line
    face: Font | None = None
    # No font of ours has it, though the client's fallback font may.
    missing: bool = False


class Font:
    """A face at one size. What it lacks comes from the client's `fallback`, or from `stand_ins`."""

    def __init__(
        self,
        file: Path | BytesIO,
        size: int,
        fallback: Callable[[], Font | None] = lambda: None,
        stand_ins: Callable[[], Iterable[Font]] = tuple,
    ) -> None:
        try:
            self._face = ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise FormspecError(f"cannot load the font {file}: {error}") from None
        self.size, self._fallback, self._stand_ins = size, fallback, stand_ins
        self.ascent: int = self._face.font.ascent
        self.line_height: int = self._face.font.height + 1
        self.glyphs = _Memo(self._find_glyph)
        self.kerning = _Memo(self._find_kerning)
        self.masks = _Memo(self._draw_mask)
        self._advances: _Memo[str, int] = _Memo(lambda char: self.glyphs[char].advance)

    def unkerned_width(self, line: str) -> int:
        return sum(map(self._advances.__getitem__, line))

    def width(self, line: str) -> int:
        if len(line) > _LONG_LINE:
            return _long_width(self, line)
        return self.unkerned_width(line) + sum(map(self.kerning.__getitem__, pairwise(line)))

    def measure(self, text: str) -> Size:
        lines = LINE_BREAK.split(text)
        return max(map(self.width, set(lines))), len(lines) * self.line_height

    def _outline(self, char: str) -> Glyph:
        left, top, right, bottom = map(int, self._face.getbbox(char))
        return Glyph(int(self._face.getlength(char)), Rect(left, top, right, bottom), self)

    @cached_property
    def _notdef(self) -> Glyph:
        return self._outline(_NO_SUCH_CHARACTER)

    def _own_glyph(self, char: str) -> Glyph | None:
        # Pillow does not tell whether a face has a character, so compare with one that none has.
        if char == "\0" or "\ud800" <= char <= "\udfff":
            return None
        glyph = self._outline(char)
        if glyph != self._notdef:
            return glyph
        same = self._coverage(char).tobytes() == self._coverage(_NO_SUCH_CHARACTER).tobytes()
        return None if same else glyph

    def _find_glyph(self, char: str) -> Glyph:
        if glyph := self._own_glyph(char):
            return glyph
        fallback = self._fallback()
        if fallback and (glyph := fallback._own_glyph(char)):
            return glyph._replace(ink=glyph.ink.moved(-1, -1))
        ascent = fallback.ascent if fallback else math.ceil(self.size * _FALLBACK_ASCENT)
        visible = unicodedata.category(char)[0] not in "CZ"
        for font in self._stand_ins() if visible else ():
            if glyph := font._own_glyph(char):
                return glyph._replace(ink=glyph.ink.moved(-1, ascent - font.ascent - 1))
        if visible and not fallback:
            wide = unicodedata.east_asian_width(char) in "WF"
            return Glyph(self.size if wide else self._notdef.advance, *self._notdef[1:3], True)
        return Glyph(ascent if char >= "\u2000" else ascent // 2, missing=visible)

    def _find_kerning(self, pair: tuple[str, str]) -> int:
        first, second = (self.glyphs[char] for char in pair)
        if first.face is not self or second.face is not self:
            return 0
        if first.missing or second.missing:
            return 0
        change = self._face.getlength("".join(pair)) - first.advance - second.advance
        # Pillow's basic layout adds whole pixels of kerning as if they were 64ths.
        return round(change * 64 if change % 1 else change)

    def _coverage(self, char: str) -> Image.Image:
        ink = self._outline(char).ink
        image = Image.new("L", ink.size)
        ImageDraw.Draw(image).text((-ink.left, -ink.top), char, 255, self._face)
        return image

    def _draw_mask(self, key: tuple[str, int]) -> Image.Image:
        char, alpha = key
        face = self.glyphs[char].face or self
        if alpha == 255:
            # The client scales coverage by 255/256.
            return _mapped(face._coverage(char), bytes([0, *range(255)]))
        return _mapped(self.masks[char, 255], _fading(alpha))


@lru_cache(maxsize=1)
def _long_width(font: Font, line: str) -> int:
    """Measures a very long line by counting its pairs of neighbours with numpy."""
    import numpy as np

    total = font.glyphs[line[0]].advance
    for start in range(0, len(line), _LONG_LINE):
        data = line[start : start + _LONG_LINE + 1].encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(data, "<u4").astype(np.uint64)
        pairs, counts = np.unique(codes[:-1] << np.uint64(32) | codes[1:], return_counts=True)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            first, second = map(chr, divmod(pair, 2**32))
            total += count * (font.kerning[first, second] + font.glyphs[second].advance)
    return total


@cache
def _fading(alpha: int) -> bytes:
    return bytes((level * alpha + 127) // 255 for level in range(256))


def _mapped(mask: Image.Image, levels: bytes) -> Image.Image:
    """Maps a mask's levels through a table, faster than `point` does for a small image."""
    return Image.frombytes("L", mask.size, mask.tobytes().translate(levels))

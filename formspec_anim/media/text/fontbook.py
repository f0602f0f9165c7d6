"""Which font file serves which face."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import clamp, f32, trunc
from formspec_anim.media.library import Media

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font

DEFAULT_SIZE = 16


class Face(NamedTuple):
    size: int | None = None  # None: from the player's setting, with `times` and `plus`
    mono: bool = False
    bold: bool = False
    italic: bool = False
    times: float = 1.0
    plus: int = 0


class FontBook:
    def __init__(
        self, media: Media, scale: float, fallback: Path | None, size: int = DEFAULT_SIZE
    ) -> None:
        self._scaling, self._size = f32(scale), size
        self._folder = (media.luanti or data_path("assets")) / "fonts"
        if fallback and not fallback.is_file():
            raise FormspecError(f"the fallback font {fallback} does not exist")
        if fallback:
            _load(fallback, DEFAULT_SIZE, None)  # so that a file that is no font is refused now
        installed = self._folder / "DroidSansFallbackFull.ttf"
        self._fallback = fallback or (installed if installed.is_file() else None)
        self._fonts: dict[Face, Font] = {}

    def setting(self, *, mono: bool = False) -> int:
        """The player's font size. The mono font has a setting of its own, at its default."""
        return DEFAULT_SIZE if mono else self._size

    def _points(self, face: Face) -> int:
        if face.size is not None:
            return face.size
        return clamp(trunc(f32(face.times * self.setting(mono=face.mono))) + face.plus, 1, 999)

    def get(self, face: Face) -> Font:
        if face not in self._fonts:
            pixels = clamp(int(f32(self._points(face) * self._scaling)), 1, 500)
            self._fonts[face] = _load(self._file(face), pixels, self._fallback)
        return self._fonts[face]

    def _file(self, face: Face) -> Path:
        weight = "Bold" * face.bold + "Italic" * face.italic or "Regular"
        return self._folder / f"{'Cousine' if face.mono else 'Arimo'}-{weight}.ttf"


@lru_cache(maxsize=64)
def _load(file: Path, pixels: int, fallback: Path | None) -> Font:
    from formspec_anim.media.text.font import Font

    return Font(file, pixels, lambda: _load(fallback, pixels, None) if fallback else None)

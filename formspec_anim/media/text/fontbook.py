"""Which font file serves which face."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.geometry import clamp, f32, trunc
from formspec_anim.media.library import Media
from formspec_anim.media.text.system_fonts import CLIENTS_FALLBACK

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font

DEFAULT_SIZE = 16
_SIGNATURES = (b"\0\1\0\0\0", b"wOFF")  # TrueType and WOFF 1


class Face(NamedTuple):
    size: int | None = None  # None: from the player's setting, with `times` and `plus`
    mono: bool = False
    bold: bool = False
    italic: bool = False
    times: float = 1.0
    plus: int = 0


class FontBook:
    def __init__(
        self,
        media: Media,
        scale: float,
        fallback: Path | None,
        size: int = DEFAULT_SIZE,
        stand_ins: tuple[Path, ...] = (),
        *,
        from_mods: bool = True,
    ) -> None:
        self._media, self._stand_ins, self._from_mods = media, stand_ins, from_mods
        media.used.update(stand_ins)
        self._scaling, self._size = f32(scale), size
        self._folder = (media.luanti or data_path("assets")) / "fonts"
        if fallback and not fallback.is_file():
            raise FormspecError(f"the fallback font {fallback} does not exist")
        if fallback:
            _load(fallback, DEFAULT_SIZE)  # so that a file that is no font is refused now
        installed = self._folder / CLIENTS_FALLBACK
        self._fallback = fallback or (installed if installed.is_file() else None)
        self._fonts: dict[Face, Font] = {}

    @property
    def advice(self) -> str:
        """What to do about a character that no font has."""
        first = "install Noto Sans CJK" if self._stand_ins else "add --system-fonts"
        return f"for Chinese, Japanese or Korean, {first}; or name a font with --fallback-font"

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
            font = self._sent(face, pixels) if self._from_mods else None
            self._fonts[face] = font or _load(
                self._file(face), pixels, self._fallback, self._stand_ins
            )
        return self._fonts[face]

    def _sent(self, face: Face, pixels: int) -> Font | None:
        """A mod's font for exactly this face. Like the client, it skips one that is no good."""
        traits = ["mono"] * face.mono + ["bold"] * face.bold + ["italic"] * face.italic
        file = self._media.font("_".join(traits) or "regular")
        with suppress(FormspecError):
            if file and (data := read_bytes(file)).startswith(_SIGNATURES):
                return _load(data, pixels, self._fallback, self._stand_ins)
        return None

    def _file(self, face: Face) -> Path:
        weight = "Bold" * face.bold + "Italic" * face.italic or "Regular"
        return self._folder / f"{'Cousine' if face.mono else 'Arimo'}-{weight}.ttf"


# A mod's font is given as its bytes, so that a long-running preview sees it change.
@lru_cache(maxsize=64)
def _load(
    file: Path | bytes, pixels: int, fallback: Path | None = None, stand_ins: tuple[Path, ...] = ()
) -> Font:
    from formspec_anim.media.text.font import Font

    def usable() -> Iterator[Font]:
        for each in stand_ins:
            with suppress(FormspecError):
                yield _load(each, pixels)

    source = BytesIO(file) if isinstance(file, bytes) else file
    return Font(source, pixels, lambda: _load(fallback, pixels) if fallback else None, usable)

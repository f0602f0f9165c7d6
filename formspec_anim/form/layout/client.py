"""The client that we stand in for: its window, its settings and the media that it holds."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.base import limits
from formspec_anim.base.budget import Budget
from formspec_anim.base.geometry import Rect, f32
from formspec_anim.form.layout.window import PHONE_FONT_SIZE, PRESETS, Window
from formspec_anim.media.library import Media
from formspec_anim.media.text.fontbook import DEFAULT_SIZE, Face, FontBook
from formspec_anim.media.text.styled import Styled, read_colors, strip_escapes
from formspec_anim.media.text.translate import translate, untranslated
from formspec_anim.syntax.releases import MOD_FONTS_SINCE, MODIFIERS_SINCE, NEWEST
from formspec_anim.syntax.signature import Since

if TYPE_CHECKING:
    from formspec_anim.form.form import LaidOutForm
    from formspec_anim.media.meshes.figure import Figure
    from formspec_anim.media.text.catalog import Catalog
    from formspec_anim.media.text.font import Font
    from formspec_anim.media.textures.store import Textures


class Client:
    def __init__(
        self,
        media: Media,
        window: Window,
        gui_scaling: float,
        language: str | None,
        fallback_font: Path | None,
        model_fps: float,
        font_size: int | None = None,
        release: Since = NEWEST,
        system_fonts: tuple[Path, ...] = (),
    ) -> None:
        self.media, self.language, self.model_fps = media, language, model_fps
        self.release = min(release, NEWEST)
        self.window = Rect(0, 0, window.width, window.height)
        self.touch = window == PRESETS["phone"]  # it has no keyboard
        self.font_size = font_size or (PHONE_FONT_SIZE if self.touch else DEFAULT_SIZE)
        self.gui_scaling = f32(gui_scaling)
        self.scale = f32(self.gui_scaling * window.density)  # of fonts and the skin
        self.fonts = FontBook(
            media,
            self.scale,
            fallback_font,
            self.font_size,
            system_fonts,
            from_mods=release >= MOD_FONTS_SINCE,
        )
        self.budget = Budget()
        self.sent_forms: dict[str, LaidOutForm] = {}  # by text, the latest last
        self._figures: dict[Hashable, Figure] = {}

    @cached_property
    def textures(self) -> Textures:
        from formspec_anim.media.textures.store import Textures  # needs Pillow

        unknown = frozenset(name for name, since in MODIFIERS_SINCE.items() if since > self.release)
        return Textures(self.media, self.budget, unknown)

    @cached_property
    def newest(self) -> Client:
        """Return a copy of this client that is of the newest release."""
        client = copy(self)
        client.release, client.sent_forms, client._figures = NEWEST, {}, {}
        vars(client).pop("textures", None)
        return client

    @cached_property
    def catalog(self) -> Catalog | None:
        if not self.language:
            return None
        from formspec_anim.media.text.catalog import Catalog

        return Catalog(self.media.locale_files(self.language))

    @property
    def font(self) -> Font:
        return self.fonts.get(Face())

    def scaled(self, pixels: int) -> int:
        return int(f32(pixels * self.scale))

    @property
    def scrollbar_width(self) -> int:
        return self.scaled(21)

    def translate(self, text: str) -> str:
        limits.TEXT_PIECES.enforce(sum(map(text.count, "\r\n\x1b")), "the form")
        return translate(text, self.catalog.lookup if self.catalog else untranslated)

    def styled(self, text: str) -> Styled:
        return read_colors(self.translate(text))

    def plain(self, text: str) -> str:
        return strip_escapes(self.translate(text))

    def figure(self, key: Hashable, make: Callable[[], Figure]) -> Figure:
        """Return the cached figure for a key, so that it is painted once for each size."""
        if key not in self._figures:
            self._figures[key] = make()
        return self._figures[key]

"""What the painter knows of anything three-dimensional."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Protocol

from formspec_anim.base.findings import Problem
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.schedule.track import Track

if TYPE_CHECKING:
    from PIL.Image import Image


class Figure(Hashable, Protocol):
    """A model or a node's icon. It is hashable, so that what it draws can be cached."""

    @property
    def tracks(self) -> tuple[Track, ...]:
        """Its animations; none if it is still."""

    @property
    def problems(self) -> tuple[Problem, ...]: ...

    def draw(self, size: Size, window: Rect, frames: tuple[int, ...]) -> Image:
        """The part `window` of a box of `size`, with straight alpha, at one frame per track."""

"""What the writers are given."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.geometry import Rect

if TYPE_CHECKING:
    from PIL.Image import Image


class Frame(NamedTuple):
    """One picture of an animation. Its producer may reuse `image` for the next frame."""

    image: Image  # RGBA
    duration: int  # milliseconds
    # Outside these, the image equals the previous frame's. None when that is not known.
    changed: tuple[Rect, ...] | None = None

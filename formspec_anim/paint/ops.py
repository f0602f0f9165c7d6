"""The display list's vocabulary. No operation touches a pixel outside its `bounds`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import NOWHERE, Rect
from formspec_anim.schedule.track import Track

if TYPE_CHECKING:
    from formspec_anim.media.meshes.figure import Figure
    from formspec_anim.media.text.font import Font
    from formspec_anim.paint.lens import Lens


class Fill(NamedTuple):
    bounds: Rect
    color: Color


class Gradient(NamedTuple):
    bounds: Rect
    corners: tuple[Color, ...]  # clockwise from the top left


class Look(NamedTuple):
    """A texture and how to stretch it."""

    texture: str
    middle: Rect = NOWHERE
    tint: Color = WHITE
    opaque: bool = False  # ignore the texture's alpha
    frame: int = 0
    frames: int = 1  # of a vertical strip


class Picture(NamedTuple):
    bounds: Rect
    rect: Rect
    look: Look


class Glyphs(NamedTuple):
    """Characters of one line and one colour, with the client's shadow."""

    bounds: Rect
    top: int
    font: Font
    color: Color
    chars: tuple[tuple[int, str], ...]  # each with its pen position


class Solid(NamedTuple):
    """A node's icon or a model."""

    bounds: Rect
    rect: Rect
    figure: Figure
    frames: tuple[int, ...]


class Zoomed(NamedTuple):
    """An operation seen through a lens. Those of one picture together replace what is below."""

    bounds: Rect
    op: Op
    lens: Lens


Op = Fill | Gradient | Picture | Glyphs | Solid | Zoomed
Instant = Mapping[Track, int]


class Animated(NamedTuple):
    """Stands for a different operation at each instant, all with the same bounds."""

    bounds: Rect
    tracks: tuple[Track, ...]
    at: Callable[[tuple[int, ...]], Op]


def resolve(ops: Iterable[Op | Animated], instant: Instant) -> list[Op]:
    return [
        op.at(tuple(instant[track] for track in op.tracks)) if isinstance(op, Animated) else op
        for op in ops
    ]

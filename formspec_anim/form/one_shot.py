"""A one-shot as a stack of the engine's elements, which always loop.

The lowest plays the frames. Over it lies a cover: one empty frame that lasts until the end, then
the last frame many times. If the last frame hides the others, slower and slower covers keep it
there for a day. If not, the lowest strip goes on with as many empty frames as fit, and then it all
plays again. The in-game mod's strips.lua does the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.errors import FormspecError

if TYPE_CHECKING:
    from PIL import Image

_LONGEST_SIDE = 4096  # the largest texture of any phone
_MOST_PIXELS = 2**20  # 4 MB, which the client keeps until the player leaves
_SHORTEST_HOLD, _SHORTEST_REST, _DAY = 10_000, 2_000, 24 * 3600 * 1000
_MOST_COVER_CELLS = 256

# Clients before 5.3 know no scroll container, so only they show what is in this one.
FOR_OLD_CLIENTS = "scroll_container[-999,0;0,0;;vertical]"

Cells = tuple[int | None, ...]  # the frame in each cell of a strip; None for an empty one


class StackLayer(NamedTuple):
    cells: Cells
    duration: int


class OneShot(NamedTuple):
    layers: tuple[StackLayer, ...]
    hold: int | None  # the milliseconds after which it plays again; None if not within a day

    @property
    def notes(self) -> tuple[str, ...]:
        if self.hold is None:
            return ()
        return (
            f"it plays again if the form stays open for {self.hold // 1000:,} s, because its last "
            "frame has transparent parts that do not hide the others",
        )


def one_shot_of(
    frames: Sequence[Image.Image], durations: Sequence[int], cover_cells: int = 8
) -> OneShot:
    """Stacks two or more frames of one size. Raises, with the cause, if no stack is exact."""
    (width, height), last = frames[0].size, len(frames) - 1
    step, length = gcd(*durations[:last]), sum(durations[:last])
    most = min(_LONGEST_SIDE, _MOST_PIXELS // width) // height * (width <= _LONGEST_SIDE)
    if length > _DAY:
        raise FormspecError("it lasts longer than a day")
    if (needed := max(length // step + 1, 3)) > most:
        raise FormspecError(
            f"it needs {needed:,} steps of {step:,} ms, and a texture that phones take holds "
            f"{most:,} frames of {width:,}x{height:,} pixels"
        )
    cells = tuple(index for index in range(last) for _ in range(durations[index] // step))

    def cover(size: int, duration: int) -> StackLayer:
        return StackLayer((None, *[last] * (size - 1)), duration)

    if _last_hides_all(frames):
        size = min(cover_cells, most)
        # The last frame is in the lowest strip too, as the cover may come a millisecond late.
        layers = [StackLayer((*cells, last), step), cover(size, length)]
        while (later := layers[-1].duration * (size - 1)) < _DAY:
            layers.append(cover(size, later))
        return OneShot(tuple(layers), None)
    if most * step < max(_SHORTEST_HOLD, length + _SHORTEST_REST):
        raise FormspecError(
            "its last frame has transparent parts that do not hide the others, so with frames of "
            f"{width:,}x{height:,} pixels it would play again after {most * step / 1000:g} s"
        )
    size = cover_cells
    while size * len(cells) < most and size < _MOST_COVER_CELLS:
        size *= 2
    size = min(size, most)
    lowest = StackLayer((*cells, *[None] * (most - len(cells))), step)
    return OneShot((lowest, cover(size, length)), min(most * step, size * length))


def _last_hides_all(frames: Sequence[Image.Image]) -> bool:
    """Whether the last frame looks the same on top of any of them as it does alone."""
    from PIL import ImageChops

    gaps = ImageChops.invert(frames[-1].getchannel("A"))
    return not any(ImageChops.darker(gaps, each.getchannel("A")).getbbox() for each in frames)


def for_old_clients(place: str, texture: str) -> str:
    """An image[] that only a client without animated_image[] shows. `texture` is escaped."""
    return f"{FOR_OLD_CLIENTS}image[{place};{texture}]scroll_container_end[]"

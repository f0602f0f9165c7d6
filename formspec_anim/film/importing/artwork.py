"""An animation as its artist saved it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.geometry import Size

USUAL_DURATION = 100  # milliseconds, where the file gives none


class Artwork(NamedTuple):
    frames: Sequence[Image.Image]  # RGBA, all of one size
    durations: Sequence[int]  # milliseconds, one for each frame
    loop: bool = True
    tag: str = ""  # tells apart the animations of one file
    notes: tuple[str, ...] = ()


def admit(size: Size, count: int) -> None:
    """Refuses an animation that is past the limits. Call it before making the frames."""
    limits.FRAMES.enforce(count, "the animation")
    limits.TEXTURE_WORK.enforce(size[0] * size[1] * count, "the animation")
    limits.TEXTURE_PIXELS.enforce(size[0] * size[1], "a frame")


def timed(frames: Iterable[tuple[Image.Image, float]], plays: int) -> Artwork:
    """Makes an artwork from frames and their delays in milliseconds. 0 plays means forever."""
    images, delays = zip(*frames, strict=True)
    notes = []
    if 0 in delays:
        notes.append(f"frames with no duration last {USUAL_DURATION} ms, as in a browser")
    if any(delay != round(delay) for delay in delays):
        notes.append("the durations are rounded to whole milliseconds")
    durations = tuple(max(round(delay), 1) if delay else USUAL_DURATION for delay in delays)
    if plays > 1:
        notes.append(
            f"the file plays {plays:,} times, and is taken as a loop; --once plays it once"
        )
    return Artwork(images, durations, plays != 1, notes=tuple(notes))

"""The frames of a mod-dialect animation, as the vertical strips that the engine plays."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Size
from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.one_shot import Cells, one_shot_of
from formspec_anim.media.textures.store import Textures

_LONGEST_SIDE = 16_384  # the largest texture of most graphics cards
_MOST_TRIES = 300_000  # of one step on one frame


class Strip(NamedTuple):
    texture: str  # a `[combine`, without the formspec's escapes
    frames: int
    duration: int
    notes: tuple[str, ...]


class Pace(NamedTuple):
    step: int  # the milliseconds of each frame of the strip
    repeats: list[int]  # how often each of the animation's frames stands in it
    notes: tuple[str, ...] = ()

    @property
    def cells(self) -> Cells:
        return tuple(frame for frame, times in enumerate(self.repeats) for _ in range(times))


def strips_of(animation: ModAnimation, textures: Textures) -> list[Strip]:
    """Makes a loop's strip, or a one-shot's stack. A frame that lasts longer is repeated."""
    clip = animation.clip
    size, frames = _of_one_size([clip.texture_of(frame) for frame in range(clip.frames)], textures)

    def strip(cells: Cells, step: int, notes: tuple[str, ...]) -> Strip:
        places = (
            f":0,{row * size[1]}=" + re.sub(r"[\\^:]", r"\\\g<0>", frames[cell])
            for row, cell in enumerate(cells)
            if cell is not None
        )
        texture = f"[combine:{size[0]}x{size[1] * len(cells)}{''.join(places)}"
        return Strip(texture, len(cells), step, notes)

    if animation.oneshot and clip.frames > 1:
        stack = one_shot_of([_image(each, textures) for each in frames], clip.each_duration)
        lowest, *covers = stack.layers
        return [strip(*lowest, stack.notes), *(strip(*each, ()) for each in covers)]
    pace = pace_of(clip.each_duration, size)
    return [strip(pace.cells, pace.step, pace.notes)]


def _of_one_size(frames: list[str], textures: Textures) -> tuple[Size, list[str]]:
    sizes = [_image(frame, textures).size for frame in frames]
    width, height = map(max, zip(*sizes, strict=True))
    for frame, (w, h) in zip(frames, sizes, strict=True):
        # The client's [resize is exact only by a power of two.
        if width % w or height % h or (width // w * (height // h)).bit_count() > 1:
            raise FormspecError(
                f"a strip's frames have one size, and `{frame}` is {w}x{h} pixels, which does "
                f"not double up to {width}x{height}"
            )
    return (width, height), [
        frame if size == (width, height) else f"{frame}^[resize:{width}x{height}"
        for frame, size in zip(frames, sizes, strict=True)
    ]


def pace_of(durations: Sequence[int], size: Size) -> Pace:
    """Finds one step for all durations: exact if the strip fits a texture, else the nearest."""
    width, height = size
    most = min(_LONGEST_SIDE // height, limits.TEXTURE_PIXELS.most // (width * height))
    if len(durations) > most or width > _LONGEST_SIDE:
        raise FormspecError(
            f"its strip would be {len(durations):,} frames of {width:,}x{height:,} pixels; "
            f"most graphics cards take nothing that large, and no side above {_LONGEST_SIDE:,}"
        )
    if sum(durations) // (step := gcd(*durations)) <= most:
        return Pace(step, [duration // step for duration in durations])
    exact, (step, repeats) = sum(durations) // step, _nearest(durations, most)
    rounded = [step * times for times in repeats]
    change = max(abs(new - old) for new, old in zip(rounded, durations, strict=True))
    shown = f" to {','.join(map(str, rounded))}" * (len(rounded) <= 12)
    note = (
        f"the durations are rounded{shown}, each by at most {change:,} ms. Exact ones need a "
        f"strip of {exact:,} frames, and a texture holds {most:,} of this size"
    )
    return Pace(step, repeats, (note,))


def _nearest(durations: Sequence[int], most: int) -> tuple[int, list[int]]:
    """The step and repeats that least change any frame, then all frames, then the whole loop."""

    def repeats_at(step: int) -> list[int]:
        """How many steps each frame takes. A duration halfway between two is rounded down."""
        return [max((2 * duration + step - 1) // (2 * step), 1) for duration in durations]

    def rated(step: int) -> tuple[tuple[int, ...], int, list[int]]:
        repeats = repeats_at(step)
        changes = [step * times - old for times, old in zip(repeats, durations, strict=True)]
        # Rounding some of those up costs them nothing, and keeps the loop's length.
        halfway = [index for index, change in enumerate(changes) if 2 * change == -step]
        wanted = max(min(round(-sum(changes) / step), most - sum(repeats), len(halfway)), 0)
        for index in halfway[:wanted]:
            repeats[index], changes[index] = repeats[index] + 1, -changes[index]
        sizes = list(map(abs, changes))
        return (max(sizes), sum(sizes), abs(sum(changes)), -step), step, repeats

    steps = range(1, max(durations) + 1)
    first = bisect_left(steps, True, key=lambda step: sum(repeats_at(step)) <= most)
    return min(map(rated, steps[first : first + _MOST_TRIES // len(durations)]))[1:]


def _image(texture: str, textures: Textures) -> Image.Image:
    image, problems = textures.get(texture)
    if problems or image is None:
        cause = problems[0].message if problems else f"`{texture}` gives no image"
        advice = f"; {problems[0].help}" if problems and problems[0].help else ""
        raise FormspecError(f"a strip needs the size of each frame, but {cause}{advice}")
    return image

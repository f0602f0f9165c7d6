"""The frames of a mod-dialect animation, as the one vertical strip that the engine plays."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Size
from formspec_anim.form.elements.animated import Clip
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


def strip_of(clip: Clip, textures: Textures) -> Strip:
    """Makes the strip. The engine has one duration, so a longer frame is repeated."""
    frames = [clip.texture_of(frame) for frame in range(clip.frames)]
    sizes = [_size(frame, textures) for frame in frames]
    width, height = map(max, zip(*sizes, strict=True))
    for frame, (w, h) in zip(frames, sizes, strict=True):
        # The client's [resize is exact only by a power of two.
        if width % w or height % h or (width // w * (height // h)).bit_count() > 1:
            raise FormspecError(
                f"a strip's frames have one size, and `{frame}` is {w}x{h} pixels, which does "
                f"not double up to {width}x{height}"
            )
    durations = clip.durations * (clip.frames // len(clip.durations))
    step, repeats, notes = pace_of(durations, (width, height))
    count = sum(repeats)
    cells = []
    for frame, size, times in zip(frames, sizes, repeats, strict=True):
        fitted = frame if size == (width, height) else f"{frame}^[resize:{width}x{height}"
        cells += [re.sub(r"[\\^:]", r"\\\g<0>", fitted)] * times
    places = "".join(f":0,{row * height}={cell}" for row, cell in enumerate(cells))
    return Strip(f"[combine:{width}x{height * count}{places}", count, step, notes)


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


def _size(texture: str, textures: Textures) -> tuple[int, int]:
    image, problems = textures.get(texture)
    if problems or image is None:
        cause = problems[0].message if problems else f"`{texture}` gives no image"
        advice = f"; {problems[0].help}" if problems and problems[0].help else ""
        raise FormspecError(f"a strip needs the size of each frame, but {cause}{advice}")
    return image.size

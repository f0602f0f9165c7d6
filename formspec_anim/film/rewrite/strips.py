"""The frames of a mod-dialect animation, as the one vertical strip that the engine plays."""

import re
from math import gcd
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.animated import Clip
from formspec_anim.media.textures.store import Textures

_LONGEST_SIDE = 16_384  # the largest texture of most graphics cards


class Strip(NamedTuple):
    texture: str  # a `[combine`, without the formspec's escapes
    frames: int
    duration: int


def strip_of(clip: Clip, textures: Textures) -> Strip:
    """The engine has one duration, so a longer frame is repeated."""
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
    step = gcd(*clip.durations)
    repeats = [duration // step for duration in clip.durations]
    repeats *= clip.frames // len(repeats)
    count = sum(repeats)
    if max(width, height * count) > _LONGEST_SIDE:
        cause = f", as its durations have only {step} ms in common" * (count > clip.frames)
        raise FormspecError(
            f"its strip would be {count:,} frames of {width:,}x{height:,} pixels{cause}; "
            f"most graphics cards take no texture with a side above {_LONGEST_SIDE:,}"
        )
    cells = []
    for frame, size, times in zip(frames, sizes, repeats, strict=True):
        fitted = frame if size == (width, height) else f"{frame}^[resize:{width}x{height}"
        cells += [re.sub(r"[\\^:]", r"\\\g<0>", fitted)] * times
    places = "".join(f":0,{row * height}={cell}" for row, cell in enumerate(cells))
    return Strip(f"[combine:{width}x{height * count}{places}", count, step)


def _size(texture: str, textures: Textures) -> tuple[int, int]:
    image, problems = textures.get(texture)
    if problems or image is None:
        cause = problems[0].message if problems else f"`{texture}` gives no image"
        advice = f"; {problems[0].help}" if problems and problems[0].help else ""
        raise FormspecError(f"a strip needs the size of each frame, but {cause}{advice}")
    return image.size

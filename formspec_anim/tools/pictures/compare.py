"""Whether two picture files show the same, however each was compressed."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageSequence

from formspec_anim.paint.export.pixels import nonzero


class Difference(NamedTuple):
    words: str
    frames: tuple[Image.Image, Image.Image] | None = None  # the first old and new that differ


def _visible_part(image: Image.Image) -> Image.Image:
    """As RGBA, without the colours of clear pixels, which optimisers feel free to change."""
    image = image.convert("RGBA")
    seen = Image.new("RGBA", image.size)
    seen.paste(image, mask=nonzero(image.getchannel("A")))
    return seen


def changed_pixels(one: Image.Image, other: Image.Image) -> Image.Image:
    """A mask of where two RGBA images of one size differ."""
    return nonzero(ImageChops.difference(one, other))


def _frames(file: Image.Image) -> Iterator[tuple[Image.Image, int]]:
    """Each with its duration. A frame that repeats only lengthens the one before."""
    shown, duration = None, 0
    for frame in ImageSequence.Iterator(file):
        image = _visible_part(frame)
        if shown is not None and image != shown:
            yield shown, duration
            duration = 0
        shown, duration = image, duration + round(frame.info.get("duration", 0))
    if shown is not None:
        yield shown, duration


def difference(old: Path, new: Path) -> Difference | None:
    """How `old` differs from `new`, or None if it does not."""
    if not old.is_file():
        return Difference("it does not exist")
    try:
        if old.read_bytes() == new.read_bytes():
            return None
        with Image.open(old) as was, Image.open(new) as now:
            return _difference(was, now)
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        return Difference("it cannot be read as a picture")


def _difference(was: Image.Image, now: Image.Image) -> Difference | None:
    if was.size != now.size:
        words = f"it is {was.width}x{was.height} pixels and should be {now.width}x{now.height}"
        return Difference(words, (_visible_part(was), _visible_part(now)))
    animated = getattr(now, "is_animated", False)
    if animated and was.info.get("loop") != now.info.get("loop"):
        return Difference("it should loop" if now.info.get("loop") == 0 else "it should play once")
    for number, (old, new) in enumerate(zip_longest(_frames(was), _frames(now)), 1):
        if old is None or new is None:
            return Difference(f"it has too {'few' if old is None else 'many'} frames")
        if count := changed_pixels(old[0], new[0]).histogram()[255]:
            words = f"{count:,} {'pixel differs' if count == 1 else 'pixels differ'}"
            return Difference(words + f" in frame {number}" * animated, (old[0], new[0]))
        if animated and old[1] != new[1]:
            return Difference(f"frame {number} lasts {old[1]} ms and should last {new[1]}")
    return None

"""Whether two picture files show the same, however each was compressed."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat, zip_longest
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageSequence

from formspec_anim.base import guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.paint.export.output import VIDEOS
from formspec_anim.paint.export.pixels import nonzero
from formspec_anim.schedule.plan import STILL_DURATION

_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, Image.DecompressionBombError)


class Difference(NamedTuple):
    fault: str  # said of an old file that should be like the new one
    change: str  # said of two versions


class FramePair(NamedTuple):
    old: Image.Image
    new: Image.Image
    duration: int


class _FileTraits(NamedTuple):
    size: str
    animated: bool
    loops: bool


def _visible_part(image: Image.Image) -> Image.Image:
    """The image as RGBA, without the colours of clear pixels, which optimisers change."""
    image = image.convert("RGBA")
    seen = Image.new("RGBA", image.size)
    seen.paste(image, mask=nonzero(image.getchannel("A")))
    return seen


def changed_pixels(one: Image.Image, other: Image.Image) -> Image.Image:
    """A mask of where two RGBA images of one size differ."""
    return nonzero(ImageChops.difference(one, other))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a picture"
        raise FormspecError(f"cannot read {path}: {cause}") from None


def _frames(path: Path) -> Iterator[tuple[Image.Image, int]]:
    """A file's frames with their durations. A frame that repeats lengthens the one before."""
    shown, duration = None, 0
    with _reading(path), Image.open(path) as file:
        for frame in ImageSequence.Iterator(file):
            image = _visible_part(frame)
            if shown is not None and image != shown:
                yield shown, duration
                duration = 0
            shown, duration = image, duration + round(frame.info.get("duration", 0))
    if shown is not None:
        yield shown, duration


def readable(path: Path) -> bool:
    try:
        return sum(1 for _ in _frames(path)) > 0
    except FormspecError:
        return False


def _traits(path: Path) -> _FileTraits:
    guard.note_inputs(path)
    with _reading(path), Image.open(path) as file:
        size = f"{file.width}x{file.height}"
        return _FileTraits(size, getattr(file, "is_animated", False), file.info.get("loop") == 0)


def moments(old: Path | None, new: Path | None) -> Iterator[FramePair]:
    """The frames of two files in pairs, until the longer ends. A missing file is blank."""

    def played(path: Path | None) -> Iterator[tuple[Image.Image, int]]:
        """A file's frames, and then its last one for ever, with a duration of 0."""
        image = Image.new("RGBA", (1, 1))
        for image, duration in _frames(path) if path else ():
            yield image, duration or STILL_DURATION
        yield from repeat((image, 0))

    plays = played(old), played(new)
    (was, old_left), (now, new_left) = map(next, plays)
    while old_left or new_left:
        yield FramePair(was, now, step := min(filter(None, (old_left, new_left))))
        was, old_left = (was, old_left - step) if old_left > step else next(plays[0])
        now, new_left = (now, new_left - step) if new_left > step else next(plays[1])


def difference(old: Path, new: Path) -> str | None:
    """What is wrong with `old`, if it does not show what `new` does."""
    if not old.is_file():
        return "it does not exist"
    try:
        if old.read_bytes() == new.read_bytes():
            return None
        if new.suffix.lower()[1:] in VIDEOS:
            return "its bytes differ"
        with guard.run(apart=True):  # `old` is there to be replaced
            found = compare_files(old, new)
    except (FormspecError, OSError):
        return "it cannot be read as a picture"
    return found.fault if found else None


def compare_files(old: Path, new: Path) -> Difference | None:
    was, now = _traits(old), _traits(new)
    if was.size != now.size:
        return Difference(
            f"it is {was.size} pixels and should be {now.size}",
            f"the size goes from {was.size} to {now.size} pixels",
        )
    animated = was.animated or now.animated
    for number, (one, other) in enumerate(zip_longest(_frames(old), _frames(new)), 1):
        if one is None or other is None:
            return Difference(
                f"it has too {'few' if one is None else 'many'} frames",
                f"there are {'more' if one is None else 'fewer'} frames",
            )
        if count := changed_pixels(one[0], other[0]).histogram()[255]:
            words = f"{count:,} {'pixel differs' if count == 1 else 'pixels differ'}"
            return Difference(*[words + f" in frame {number}" * animated] * 2)
        if was.animated and now.animated and one[1] != other[1]:
            return Difference(
                f"frame {number} lasts {one[1]} ms and should last {other[1]}",
                f"frame {number} goes from {one[1]} to {other[1]} ms",
            )
    if was.animated and now.animated and was.loops != now.loops:
        return Difference(
            "it should loop" if now.loops else "it should play once",
            "it now loops" if now.loops else "it now plays once",
        )
    return None

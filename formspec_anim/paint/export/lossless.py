"""What APNG and WebP share: a frame is one exact rectangle, blended in or replacing the old."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PIL import Image

from formspec_anim.base.geometry import Rect, union
from formspec_anim.paint.export.changes import FrameChange, Patch
from formspec_anim.paint.export.memo import Memo
from formspec_anim.paint.export.pixels import enlarged, fingerprint

_ROOM = 4 * 2**20  # bytes
_TOO_SHORT = 10  # milliseconds
_ONE_PIXEL = Rect(0, 0, 1, 1)


class EncodedFrame(NamedTuple):
    rect: Rect  # after scaling
    data: bytes
    blend: bool
    duration: int


def timing_notes(durations: Sequence[int]) -> list[str]:
    """Warns of very short frames, which Chromium and Firefox take for a mistake."""
    if len(durations) < 2 or not (count := sum(each <= _TOO_SHORT for each in durations)):
        return []
    frames = "1 frame lasts" if count == 1 else f"{count} frames last"
    return [f"{frames} 10 ms or less, which browsers play as 100 ms; --fps 50 avoids that"]


def blocks(
    changes: Iterable[FrameChange],
    scale: int,
    compress: Callable[[Image.Image], bytes],
    align: int = 1,
) -> Iterator[EncodedFrame]:
    """Compresses each change. The format needs its left and top to be multiples of `align`."""
    memo: Memo[bytes] = Memo(_ROOM, len)
    canvas = None

    def pack(image: Image.Image) -> bytes:
        return compress(enlarged(image, scale))

    def pack_overlay(rect: Rect, patches: Sequence[Patch]) -> bytes:
        # Leaving out unchanged pixels can break up flat areas, so it does not always pay.
        return min((pack(_overlay(rect, patches, masked)) for masked in (True, False)), key=len)

    for patches, duration in changes:
        left, top, right, bottom = union(patch.rect for patch in patches) if patches else _ONE_PIXEL
        rect = Rect(left - left % align, top - top % align, right, bottom)
        blend = canvas is not None and all(patch.covers for patch in patches)
        if canvas is None:
            canvas = Image.new("RGBA", rect.size)
        for patch in patches:
            canvas.paste(patch.image, patch.rect)
        if blend:
            key = tuple(patch.key for patch in patches)
            data = memo.get(key, partial(pack_overlay, rect, patches))
        else:
            image = canvas.crop(rect)
            data = memo.get((rect, fingerprint(image)), partial(pack, image))
        yield EncodedFrame(Rect(*(edge * scale for edge in rect)), data, blend, duration)


def _overlay(rect: Rect, patches: Sequence[Patch], masked: bool) -> Image.Image:
    image = Image.new("RGBA", rect.size)
    for patch in patches:
        mask = patch.mask if masked or not patch.opaque else None
        image.paste(patch.image, patch.rect.moved(-rect.left, -rect.top), mask)
    return image

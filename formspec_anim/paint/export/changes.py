"""Turning whole frames into the pixels that differ from the frame before."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from PIL import Image, ImageChops

from formspec_anim.base import limits
from formspec_anim.base.geometry import Rect
from formspec_anim.paint.export.memo import Memo
from formspec_anim.paint.export.pixels import fingerprint, is_opaque, nonzero
from formspec_anim.paint.export.stream import PaintedFrame

PATCH_ROOM = 12 * 2**20  # bytes
_AREAS_REMEMBERED = 6

Prepare = Callable[[Image.Image], Image.Image]


class Patch(NamedTuple):
    """The smallest rectangle around the pixels that changed in one area."""

    key: Hashable  # equal for equal patches
    rect: Rect
    image: Image.Image  # all of `rect` after the change
    mask: Image.Image | None  # 255 where a pixel changed; None in the first frame
    opaque: bool  # all of `image` is
    covers: bool  # the changed pixels are opaque, so drawing them over the old ones is enough

    @property
    def weight(self) -> int:
        return self.rect.area * 5


class FrameChange(NamedTuple):
    patches: tuple[Patch, ...]  # applied in order; the very first is the whole picture
    duration: int


class _Canvas:
    """The previous frame."""

    def __init__(self, image: Image.Image, prepare: Prepare | None) -> None:
        self.whole = Rect.at((0, 0), image.size)
        self._image = image.copy()
        self._prepare = prepare
        self._opaque = is_opaque(image)  # in all frames so far
        self._patches: Memo[Patch | None] = Memo(PATCH_ROOM, lambda p: p.weight if p else 0)
        # The same few areas change again and again; this saves reading their old pixels.
        self._fingerprints: dict[Rect, int] = {}

    def update(self, image: Image.Image, rect: Rect) -> Patch | None:
        new, old = image.crop(rect), None
        before = self._fingerprints.get(rect) or fingerprint(old := self._image.crop(rect))
        after = fingerprint(new)
        if before == after:
            return None
        key = (rect, before, after)
        patch = self._patches.get(key, lambda: self._compare(key, rect, old, new))
        self._image.paste(new, rect)
        intact = [item for item in self._fingerprints.items() if not item[0].overlaps(rect)]
        self._fingerprints = dict([(rect, after), *intact[:_AREAS_REMEMBERED]])
        return patch

    def _compare(
        self, key: Hashable, rect: Rect, old: Image.Image | None, new: Image.Image
    ) -> Patch | None:
        old = old or self._image.crop(rect)
        self._opaque = self._opaque and is_opaque(new)
        if not self._opaque:
            old, new = _prepared(old, self._prepare), _prepared(new, self._prepare)
        difference = ImageChops.difference(old, new)
        if (box := difference.getbbox(alpha_only=False)) is None:
            return None
        if box != (0, 0, *new.size):
            difference, new = difference.crop(box), new.crop(box)
        mask, opaque = nonzero(difference), self._opaque or is_opaque(new)
        covers = opaque or ImageChops.subtract(mask, new.getchannel("A")).getbbox() is None
        return Patch(key, Rect(*box).moved(*rect.corner), new, mask, opaque, covers)


def find_changes(
    frames: Iterable[PaintedFrame], keep_repeats: bool, prepare: Prepare | None = None
) -> Iterator[FrameChange]:
    """Yields what each frame changes. `prepare` first adapts translucent pixels to the format."""
    frames = iter(frames)
    first = next(frames)
    canvas = _Canvas(first.image, prepare)
    whole = canvas.whole
    pending = FrameChange(
        (whole_patch(whole, _prepared(first.image.copy(), prepare)),), first.duration
    )
    for frame in frames:
        rects = (whole,) if frame.changed is None else map(whole.clipped, frame.changed)
        updates = (canvas.update(frame.image, rect) for rect in rects if not rect.empty)
        patches = tuple(filter(None, updates))
        if patches or keep_repeats:
            yield pending
            pending = FrameChange(patches, frame.duration)
        else:
            pending = FrameChange(pending.patches, pending.duration + frame.duration)
    yield pending


def whole_patch(rect: Rect, image: Image.Image) -> Patch:
    """A patch that replaces every pixel of `rect`."""
    opaque = is_opaque(image)
    return Patch((rect, fingerprint(image)), rect, image, None, opaque, opaque)


def _prepared(image: Image.Image, prepare: Prepare | None) -> Image.Image:
    return image if prepare is None or is_opaque(image) else prepare(image)


def split_long(
    changes: Iterable[FrameChange], storable: Callable[[int], int]
) -> Iterator[FrameChange]:
    """Follow a change with empty ones where the format cannot store its duration.

    `storable` gives the most of a duration that one frame can take.
    """
    for patches, duration in changes:
        pieces = 0
        while duration > 0 or not pieces:
            piece = storable(duration)
            yield FrameChange(() if pieces else patches, piece)
            duration -= piece
            pieces += 1
            limits.FRAMES.enforce(pieces, "a frame this long, split to fit the format,")

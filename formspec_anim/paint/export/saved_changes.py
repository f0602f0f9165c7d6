"""Changes that wait for a second pass, so that no frame is painted twice."""

import pickle
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from PIL import Image

from formspec_anim.base.geometry import Rect
from formspec_anim.paint.export.changes import PATCH_ROOM, FrameChange, Patch
from formspec_anim.paint.export.lookup import Bitmap

if TYPE_CHECKING:
    from formspec_anim.paint.export.run_lengths import Runs

_FEW_PIXELS = 1024  # for more, numpy is faster


class SavedPatch(NamedTuple):
    """A `Patch` whose pixels are ready to be looked up in a palette."""

    key: Hashable
    rect: Rect
    pixels: "Bitmap | Runs"
    mask: Image.Image | None
    covers: bool


SavedChange = tuple[tuple[SavedPatch, ...], int]  # with its duration


class SavedChanges(ExitStack):
    """A list of changes. The first stay in memory, and the rest go to a temporary file."""

    def __init__(self, use_numpy: bool) -> None:
        super().__init__()
        self._changes: list[tuple[tuple[Callable[[], SavedPatch], ...], int]] = []
        self._patches: dict[Hashable, Callable[[], SavedPatch]] = {}
        self._room, self._use_numpy = PATCH_ROOM, use_numpy

    def add(self, change: FrameChange) -> None:
        for patch in change.patches:
            if patch.key not in self._patches:
                self._patches[patch.key] = self._kept(patch)
        patches = tuple(self._patches[patch.key] for patch in change.patches)
        self._changes.append((patches, change.duration))

    def __len__(self) -> int:
        return len(self._changes)

    def __iter__(self) -> Iterator[SavedChange]:
        for patches, duration in self._changes:
            yield tuple(patch() for patch in patches), duration

    def converted(self, patch: Patch) -> SavedPatch:
        pixels: Bitmap | Runs = Bitmap(patch.image)
        if self._use_numpy and patch.rect.area > _FEW_PIXELS:
            from formspec_anim.paint.export import run_lengths

            pixels = run_lengths.Runs(patch.image)
        return SavedPatch(patch.key, patch.rect, pixels, patch.mask, patch.covers)

    def _kept(self, patch: Patch) -> Callable[[], SavedPatch]:
        if self._room >= 0:
            saved = self.converted(patch)
            if self._patches:  # the first is the whole picture, which is in memory anyway
                self._room -= saved.pixels.weight + patch.rect.area
            if self._room >= 0:
                return lambda: saved
        return self._written(patch)

    @cached_property
    def _file(self) -> BinaryIO:
        from tempfile import TemporaryFile

        return self.enter_context(TemporaryFile())

    def _written(self, patch: Patch) -> Callable[[], SavedPatch]:
        from formspec_anim.paint.export.run_lengths import Runs

        key, rect, covers, start = patch.key, patch.rect, patch.covers, self._file.tell()
        packed = patch.mask and patch.mask.convert("1", dither=Image.Dither.NONE)
        pickle.dump((Runs(patch.image), packed), self._file)

        def read() -> SavedPatch:
            self._file.seek(start)
            runs, bits = pickle.load(self._file)
            return SavedPatch(key, rect, runs, bits and bits.convert("L"), covers)

        return read

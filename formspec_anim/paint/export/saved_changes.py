"""Changes that wait for a second pass, so that no frame is painted twice."""

import pickle
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import BinaryIO, NamedTuple

from PIL import Image

from formspec_anim.base.geometry import Rect
from formspec_anim.paint.export.changes import PATCH_ROOM, Change, Patch
from formspec_anim.paint.export.lookup import Pixels, pixels_of


class SavedPatch(NamedTuple):
    """See `Patch`."""

    key: Hashable
    rect: Rect
    pixels: Pixels
    mask: Image.Image | None
    covers: bool

    @classmethod
    def of(cls, patch: Patch) -> "SavedPatch":
        return cls(patch.key, patch.rect, pixels_of(patch.image), patch.mask, patch.covers)


SavedChange = tuple[tuple[SavedPatch, ...], int]  # with its duration


class SavedChanges(ExitStack):
    """The first patches stay in memory. The rest go to a file that is gone when this closes."""

    def __init__(self) -> None:
        super().__init__()
        self._changes: list[tuple[tuple[Callable[[], SavedPatch], ...], int]] = []
        self._patches: dict[Hashable, Callable[[], SavedPatch]] = {}
        self._room = PATCH_ROOM

    def add(self, change: Change) -> None:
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

    def _kept(self, patch: Patch) -> Callable[[], SavedPatch]:
        if self._room >= 0:
            saved = SavedPatch.of(patch)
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
        from formspec_anim.paint.export.run_lengths import Runs, bits_of, mask_of

        key, rect, covers, start = patch.key, patch.rect, patch.covers, self._file.tell()
        pickle.dump((Runs(patch.image), patch.mask and bits_of(patch.mask)), self._file)

        def read() -> SavedPatch:
            self._file.seek(start)
            runs, bits = pickle.load(self._file)
            return SavedPatch(key, rect, runs, bits and mask_of(bits, rect.size), covers)

        return read

"""Changes that wait for a second pass, so that no frame is painted twice."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack
from functools import cached_property, partial
from typing import BinaryIO

from PIL import Image

from formspec_anim.paint.export.changes import PATCH_ROOM, Change, Patch


class SavedChanges(ExitStack):
    """The first patches stay in memory. The rest go to a file that is gone when this closes."""

    def __init__(self) -> None:
        super().__init__()
        self._changes: list[tuple[tuple[Callable[[], Patch], ...], int]] = []
        self._patches: dict[Hashable, Callable[[], Patch]] = {}
        self._room = PATCH_ROOM

    def add(self, change: Change) -> None:
        for patch in change.patches:
            if patch.key not in self._patches:
                self._patches[patch.key] = self._kept(patch)
        patches = tuple(self._patches[patch.key] for patch in change.patches)
        self._changes.append((patches, change.duration))

    def __len__(self) -> int:
        return len(self._changes)

    def __iter__(self) -> Iterator[Change]:
        for patches, duration in self._changes:
            yield Change(tuple(patch() for patch in patches), duration)

    def _kept(self, patch: Patch) -> Callable[[], Patch]:
        if self._patches:  # the first is the whole picture, which is in memory anyway
            self._room -= patch.weight
        if self._room >= 0:
            return lambda: patch
        key, rect, _, _, opaque, covers = patch
        image, mask = self._written(patch.image), patch.mask and self._written(patch.mask)
        return lambda: Patch(key, rect, image(), mask() if mask else None, opaque, covers)

    @cached_property
    def _file(self) -> BinaryIO:
        from tempfile import TemporaryFile

        return self.enter_context(TemporaryFile())

    def _written(self, image: Image.Image) -> Callable[[], Image.Image]:
        from formspec_anim.paint.export.run_lengths import packed

        start = self._file.tell()
        return partial(self._read, start, self._file.write(packed(image)), image.mode, image.size)

    def _read(self, start: int, length: int, mode: str, size: tuple[int, int]) -> Image.Image:
        from formspec_anim.paint.export.run_lengths import unpacked

        self._file.seek(start)
        return unpacked(self._file.read(length), mode, size)

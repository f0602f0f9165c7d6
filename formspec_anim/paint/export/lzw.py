"""GIF's compression. A large image gets it on a second core, while the next ones are prepared."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, BinaryIO

from PIL import Image

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A thread pays for images of so many pixels, once there have been so many of them.
_LARGE, _MANY = 2**15, 8


class Compressor(ExitStack):
    """Its thread and its file are gone when it closes."""

    _large_images = 0

    def start(self, image: Image.Image, bits: int, painted: int) -> Callable[[], bytes]:
        """Returns what waits for the data. Only the `painted` pixels take much time."""
        self._large_images += painted > _LARGE
        if painted > _LARGE and self._large_images > _MANY:
            with suppress(OSError):  # there is no folder for temporary files
                file = self._file  # first, so that it is closed after the thread has ended
                return self._thread.submit(_through, file, image, bits).result
        return partial(_compressed, image, bits)

    @cached_property
    def _file(self) -> BinaryIO:
        from tempfile import TemporaryFile

        return self.enter_context(TemporaryFile(buffering=0))

    @cached_property
    def _thread(self) -> "Executor":
        from concurrent.futures import ThreadPoolExecutor

        return self.enter_context(ThreadPoolExecutor(1))


def _compressed(image: Image.Image, bits: int) -> bytes:
    return image.tobytes("gif", "L", bits)


def _through(file: BinaryIO, image: Image.Image, bits: int) -> bytes:
    """Pillow lets other threads run only while it writes to a real file, as its plugins do."""
    from PIL import ImageFile

    with suppress(OSError):  # the disk is full
        file.seek(0)
        ImageFile._save(image, file, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits))])
        length = file.tell()
        file.seek(0)
        return file.read(length)
    return _compressed(image, bits)

"""Images whose pixels can be looked up in a dictionary.

Pillow's `quantize(palette=...)` cannot do that: it misses even colours that are in the palette.
"""

import struct
from collections.abc import Callable, Mapping

from PIL import Image

_RUN = 16  # pixels


class Bitmap:
    """An RGBA image, held whole. `Runs` does the same faster, with numpy."""

    def __init__(self, image: Image.Image) -> None:
        self._image, self.weight = image, 4 * image.width * image.height

    def image(self) -> Image.Image:
        return self._image

    def looked_up(self, places: Mapping[int, int]) -> bytes:
        """Returns a byte for each pixel. The keys are a pixel's four bytes, read as a number."""

        def of_pixels(data: bytes) -> bytes:
            return bytes(map(places.__getitem__, memoryview(data).cast("I")))

        def of_runs(data: bytes) -> bytes:
            filler = data[:4] * (-len(data) // 4 % _RUN)
            return _once_each(of_pixels, data + filler, _RUN)[: len(data) // 4]

        # Panels and enlarged textures repeat most of their rows and runs.
        return _once_each(of_runs, self._image.tobytes(), self._image.width)


def _once_each(look_up: Callable[[bytes], bytes], data: bytes, pixels: int) -> bytes:
    """Returns `look_up(data)`, but looks up equal pieces of so many pixels only once."""
    pieces = _cut(data, 4 * pixels)
    different = dict.fromkeys(pieces)
    found = dict(zip(different, _cut(look_up(b"".join(different)), pixels), strict=True))
    return b"".join(map(found.__getitem__, pieces))


def _cut(data: bytes, length: int) -> list[bytes]:
    return [piece for (piece,) in struct.iter_unpack(f"{length}s", data)]

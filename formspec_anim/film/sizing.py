"""The size of the picture that is saved: --aspect, --scale and --width."""

from collections.abc import Iterable, Iterator
from math import ceil, floor, gcd
from typing import NamedTuple

from PIL import Image

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect, Size
from formspec_anim.paint.export.pixels import enlarged, is_opaque
from formspec_anim.paint.export.stream import PaintedFrame
from formspec_anim.project.options import Options

_REACH = 4  # the pixels of output that the filter looks to each side, and one to spare


class Sizing(NamedTuple):
    drawn: Size
    saved: Size

    @property
    def whole(self) -> int | None:
        """The scale if it is a whole number, else None."""
        times = self.saved[0] // self.drawn[0]
        return times if self.saved == (self.drawn[0] * times, self.drawn[1] * times) else None

    def image(self, image: Image.Image) -> Image.Image:
        """A copy of the image at the saved size."""
        limits.OUTPUT_PIXELS.enforce(self.saved[0] * self.saved[1], "the picture")
        if self.whole:
            return image.resize(self.saved, Image.Resampling.NEAREST)
        # Enlarging by a whole number first keeps the edges of pixel art sharp.
        times = ceil(self.saved[0] / self.drawn[0])
        plain = enlarged(image.convert("RGB") if is_opaque(image) else image, times)
        method = Image.Resampling.HAMMING if times > 1 else Image.Resampling.LANCZOS
        return plain.resize(self.saved, method).convert("RGBA")

    def frames(self, frames: Iterable[PaintedFrame]) -> Iterator[PaintedFrame]:
        for image, duration, changed in frames:
            yield PaintedFrame(
                self.image(image), duration, changed and tuple(map(self._rect, changed))
            )

    def _rect(self, rect: Rect) -> Rect:
        across, down = (new / old for new, old in zip(self.saved, self.drawn, strict=True))
        left, top = floor(rect.left * across) - _REACH, floor(rect.top * down) - _REACH
        right, bottom = ceil(rect.right * across) + _REACH, ceil(rect.bottom * down) + _REACH
        return Rect(left, top, right, bottom).clipped(Rect(0, 0, *self.saved))


def padded(area: Rect, options: Options) -> Rect:
    """The least rectangle of exactly the options' aspect that has `area` in its middle."""
    if options.aspect is None:
        return area
    terms = [int(each) for each in options.aspect.split(":")]
    across, down = (each // gcd(*terms) for each in terms)
    times = max(ceil(area.width / across), ceil(area.height / down))
    width, height = across * times, down * times
    limits.OUTPUT_PIXELS.enforce(width * height, f"a picture of {width}x{height}")
    corner = area.left - (width - area.width) // 2, area.top - (height - area.height) // 2
    return Rect.at(corner, (width, height))


def scaled(drawn: Size, scale: float) -> Sizing:
    width, height = (max(round(side * scale), 1) for side in drawn)
    return Sizing(drawn, (width, height))


def sizing_of(drawn: Size, options: Options) -> Sizing:
    if options.width is None:
        return scaled(drawn, options.scale)
    if options.scale != 1:
        raise FormspecError("give --scale or --width, not both")
    return scaled(drawn, options.width / drawn[0])

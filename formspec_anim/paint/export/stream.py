"""The frames of one export, checked and counted as they pass."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.base.geometry import Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

Progress = Callable[[int, int], None]


class MinorNote(str):
    """A note that most exports get. A command leaves it out when it has anything else to say."""

    __slots__ = ()


class PaintedFrame(NamedTuple):
    """One picture of an animation. Its producer may reuse `image` for the next frame."""

    image: "Image"  # RGBA
    duration: int  # milliseconds
    # Outside these, the image equals the previous frame's. None when that is not known.
    changed: tuple[Rect, ...] | None = None


class FrameStream(NamedTuple):
    """The frames to write, and how. An equal frame only lengthens the one before, unless
    `keep_repeats` asks for a constant rate.
    """

    frames: Callable[[], Iterable[PaintedFrame]]
    loop: bool
    scale: int = 1
    keep_repeats: bool = False
    total: int | None = None
    progress: Progress | None = None
    rate: float = 60  # the frames a second of a video
    colors: int = 256  # the most that a GIF may have
    has_figures: bool = False  # they are drawn with numpy, so a writer can use it at no cost

    def read(self, longest_side: int = 2**31 - 1, share: float = 1) -> Iterator[PaintedFrame]:
        """Produce the frames, for a format that holds `longest_side` pixels each way.

        That is this `share` of the work. The writer reports the rest.
        """
        size = None
        for done, frame in enumerate(self.frames(), 1):
            limits.FRAMES.enforce(done, "the animation")
            if size is None:
                size = frame.image.size
                self._check_size(size, longest_side)
            elif frame.image.size != size:
                raise FormspecError(f"frame {done} is not the size of the first frame")
            yield frame
            self.report(int(done * share))
        if size is None:
            raise FormspecError("there are no frames to write")

    def report(self, done: int) -> None:
        if self.progress is not None:
            self.progress(done, max(self.total or 0, done))

    def report_share(self, share: float) -> None:
        self.report(int((self.total or 0) * share))

    def _check_size(self, size: Size, longest_side: int) -> None:
        width, height = size[0] * self.scale, size[1] * self.scale
        subject = f"a picture of {width}x{height}"
        if self.scale > 1:
            subject += f" (at --scale {self.scale})"
        if not width or not height:
            raise FormspecError(f"{subject} is empty")
        limits.OUTPUT_PIXELS.enforce(width * height, subject)
        if max(width, height) > longest_side:
            raise LimitError(f"{subject} is past this format's {longest_side:,} pixels a side")

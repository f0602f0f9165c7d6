"""MP4 and WebM, through ffmpeg."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import ceil, gcd
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from formspec_anim.base import children, limits
from formspec_anim.base.disk import scratch_folder
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import find_program
from formspec_anim.paint.export.pixels import enlarged, is_opaque
from formspec_anim.paint.export.stream import FrameStream, PaintedFrame

_LONGEST_SIDE = 16_384
_SLOWEST, _FASTEST = 20, 60  # frames a second
# What every browser plays. Players guess the colour space unless they are told.
_CODECS = {
    "mp4": "-c:v libx264 -crf 16 -preset fast -tune animation -movflags +faststart",
    "webm": "-c:v libvpx-vp9 -crf 20 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1",
}
_SHARED = (
    "-vf scale=out_color_matrix=bt709:flags=accurate_rnd -colorspace bt709 -color_primaries bt709 "
    "-color_trc iec61966-2-1 -fflags +bitexact -flags:v +bitexact"
)


def rate_for(durations: Sequence[int]) -> float:
    """Frames a second that hit every change exactly, if a usual rate does."""
    step = gcd(*durations)
    rate = 1000 / step * ceil(_SLOWEST * step / 1000)
    return rate if rate <= _FASTEST else _FASTEST


def write_video(kind: str, file: BinaryIO, source: FrameStream) -> list[str]:
    if (ffmpeg := find_program("ffmpeg")) is None:
        raise FormspecError(
            f".{kind} needs the program ffmpeg, and it is not on the PATH. Install it "
            "(`winget install ffmpeg`, `brew install ffmpeg` or `sudo apt install ffmpeg`), "
            "or write .webp or .gif"
        )
    first = next(frames := source.read(_LONGEST_SIDE))
    clear = not is_opaque(first.image)
    mode = "RGBA" if clear and kind == "webm" else "RGB"
    width, height = _prepared(first.image, source.scale, mode).size
    given, stored = ("rgba", "yuva420p") if mode == "RGBA" else ("rgb24", "yuv420p")
    words = (
        f"-v error -f rawvideo -pix_fmt {given} -s {width}x{height} -framerate {source.rate:.6f} "
        f"-i - {_CODECS[kind]} {_SHARED} -pix_fmt {stored} video.{kind}"
    )
    with scratch_folder() as scratch:
        _run(
            [str(ffmpeg), *words.split()],
            _ticks(chain([first], frames), source, mode),
            scratch,
        )
        with (scratch / f"video.{kind}").open("rb") as video:
            shutil.copyfileobj(video, file)
    return ["MP4 has no transparent pixels, so they are black; .webm keeps them"] * (
        clear and kind == "mp4"
    )


def _prepared(image: Image.Image, scale: int, mode: str) -> Image.Image:
    """Readies an image for video, which needs even sides: an odd last row or column repeats."""
    if mode == "RGB":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert(mode)
    width, height = (image := enlarged(image, scale)).size
    even = Image.new(mode, (width + width % 2, height + height % 2))
    for corner in (1, 1), (1, 0), (0, 1), (0, 0):
        even.paste(image, corner)
    return even


def _ticks(frames: Iterator[PaintedFrame], source: FrameStream, mode: str) -> Iterator[bytes]:
    """The pixels of each frame of the video. The last picture is always shown."""
    time = done = count = 0
    pixels = b""
    for frame in frames:
        time += frame.duration
        count = round(time * source.rate / 1000) - done
        limits.VIDEO_FRAMES.enforce(done := done + count, "the video")
        pixels = _prepared(frame.image, source.scale, mode).tobytes()
        yield from [pixels] * count
    if not count:
        yield pixels


def _run(command: list[str], chunks: Iterator[bytes], scratch: Path) -> None:
    with (
        (scratch / "log").open("w+b") as log,
        children.running(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, cwd=scratch
        ) as child,
    ):
        assert child.stdin is not None
        with suppress(OSError), child.stdin:  # if it has given up, its log says why
            child.stdin.writelines(chunks)
        if child.wait():
            log.seek(0)
            said = log.read(1000).decode(errors="replace").strip().partition("\n")[0]
            raise FormspecError(f"ffmpeg failed: {said or f'exit status {child.returncode}'}")

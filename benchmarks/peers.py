"""What we are measured against: the real client, Pillow's save_all and ffmpeg."""

import io
import json
import runpy
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from formspec_anim import Frame

CLIENT = "/usr/games/minetest"


def client_seconds(form: Path, shoot: Path) -> float:
    """From starting Xvfb and the client to a screenshot of the form."""
    started, sleep = runpy.run_path(str(shoot))["started"], time.sleep
    items = json.loads(form.with_suffix(".json").read_text())["items"]
    # shoot.py shows a blank form first and then waits seconds for the sky: skip both.
    with (
        patch.dict(started.__wrapped__.__globals__, BLANK=form.read_text()),
        patch("time.sleep", lambda seconds: sleep(seconds if seconds < 1 else 0)),
    ):
        start = time.perf_counter()
        with started(CLIENT, form.parent / "media", items, ("1280x720", 1)) as stage:
            stage.grab()
            return time.perf_counter() - start


def save_all(frames: Sequence[Frame], kind: str) -> bytes:
    file, more = io.BytesIO(), [frame.image for frame in frames[1:]]
    durations = [frame.duration for frame in frames]
    frames[0].image.save(
        file, kind, save_all=True, append_images=more, duration=durations, loop=0, lossless=True
    )
    return file.getvalue()


def ffmpeg_gif(frames: Sequence[Frame], folder: Path) -> bytes:
    raw, palette, gif = (folder / name for name in ("frames.rgb", "palette.png", "ffmpeg.gif"))
    with raw.open("wb") as file:
        file.writelines(frame.image.convert("RGB").tobytes() for frame in frames)
    size = "{}x{}".format(*frames[0].image.size)
    read = f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {size} -r 20 -i".split()
    subprocess.run([*read, raw, "-vf", "palettegen", palette], check=True)
    subprocess.run([*read, raw, "-i", palette, "-lavfi", "paletteuse=dither=none", gif], check=True)
    return gif.read_bytes()

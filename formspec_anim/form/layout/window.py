"""The client's window."""

import re
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Size


class Window(NamedTuple):
    width: int
    height: int
    density: float = 1.0  # 1 is 96 dpi


PRESETS = {
    "phone": Window(2400, 1080, 2.625),
    "720p": Window(1280, 720),
    "1080p": Window(1920, 1080),
    "4k": Window(3840, 2160, 2.0),
}
# Android's defaults on a screen that is 4.5 to 6 inches long, as that of `phone` is.
PHONE_FONT_SIZE, PHONE_HUD_SCALING = 14, 0.85


def read_window(given: str | Size) -> Window:
    text = given.lower() if isinstance(given, str) else "x".join(map(str, given))
    if text in PRESETS:
        return PRESETS[text]
    match = re.fullmatch(r"([1-9]\d{0,9})x([1-9]\d{0,9})", text, re.ASCII)
    if not match:
        raise FormspecError(
            f"the window must be WIDTHxHEIGHT or one of {', '.join(PRESETS)}, not `{text}`"
        )
    window = Window(int(match[1]), int(match[2]))
    limits.OUTPUT_PIXELS.enforce(window.width * window.height, "the window")
    return window

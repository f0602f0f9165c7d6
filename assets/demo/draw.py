"""Draw the demo's textures, which are all our own.

python assets/demo/draw.py
"""

from pathlib import Path

import things
import workshop
from pixels import Art, strip


def phases(count: int) -> list[float]:
    return [index / count for index in range(count)]


def progress(tenths: int) -> Art:
    """The arrow, filled so far and turned to point right."""
    art, full = things.arrow("s"), things.arrow("gGh").image
    top = full.height - full.height * tenths // 10
    art.image.alpha_composite(full, (0, top), (0, top))
    art.image = art.image.rotate(270, expand=True)
    return art


def pictures() -> dict[str, Art]:
    shaking = [things.chest(0, 0, shake) for shake in (0, -1, 1, -1, 1)]
    opening = [things.chest(lid, 0) for lid in (0.25, 0.5, 0.7)]
    rising = [things.chest(1, 1 - (1 - phase - 1 / 8) ** 1.5) for phase in phases(8)]
    # The mod dialect and named animations have a file for each frame.
    clips = {
        "gears": [workshop.gears(phase) for phase in phases(4)],
        "purr": [workshop.cat(phase, purring=True) for phase in phases(8)],
        "sparkle": [workshop.sparkle(phase) for phase in phases(8)],
        "chest": [*shaking, *opening, *rising],
    }
    return {
        **things.items(),
        **things.frames(),
        "progress": strip([progress(tenths) for tenths in range(1, 11)]),
        "turning": strip(clips["gears"]),
        "arrow_full": things.arrow("gGh"),
        "room": workshop.room(),
        "fire": strip([workshop.fire(phase) for phase in phases(6)]),
        "brew": strip([workshop.brew(phase) for phase in phases(10)]),
        "drip": strip([workshop.drip(frame) for frame in range(10)]),
        "cat": strip([workshop.cat(phase) for phase in phases(12)]),
        **{f"{name}_{n}": art for name, clip in clips.items() for n, art in enumerate(clip, 1)},
    }


if __name__ == "__main__":
    for name, art in pictures().items():
        art.image.save(Path(__file__).with_name("textures") / f"demo_{name}.png", optimize=True)

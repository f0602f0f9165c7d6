"""The palette and the brushes that the demo's pictures are drawn with."""

import math
from collections.abc import Callable, Sequence

from PIL import Image, ImageColor

# A letter for each colour. In a sprite, any other character is clear.
PALETTE = {
    "K": "#14111f", "k": "#1f1d33", "d": "#2a2a47", "s": "#3b4063", "S": "#5a6489",
    "l": "#8d99b8", "L": "#c5cfe2", "W": "#ffffff",
    "m": "#3d2533", "b": "#6f3c39", "B": "#a85f43", "c": "#d98147", "C": "#f0b579", "p": "#fbe6bd",
    "r": "#a32a3c", "R": "#e8464a", "o": "#f5782a", "O": "#fdb03b", "y": "#fee96b",
    "f": "#1c4a45", "g": "#2f8a58", "j": "#3fa85c", "G": "#5ccb62", "h": "#b9f58a",
    "n": "#1d4f91", "u": "#2798dd", "U": "#6cecf2",
    "v": "#5f3582", "V": "#a552c4", "P": "#f48fc4",
}  # fmt: skip


class Art:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGBA", (width, height))

    def dot(self, x: float, y: float, color: str) -> None:
        x, y = math.floor(x), math.floor(y)
        if color in PALETTE and 0 <= x < self.image.width and 0 <= y < self.image.height:
            self.image.putpixel((x, y), ImageColor.getcolor(PALETTE[color], "RGBA"))

    def paint(self, color_at: Callable[[int, int], str]) -> "Art":
        for y in range(self.image.height):
            for x in range(self.image.width):
                self.dot(x, y, color_at(x, y))
        return self

    def bands(self, left: int, top: int, width: int, colors: str) -> "Art":
        """A row for each colour."""
        return self.stamp(left, top, " ".join(color * width for color in colors))

    def stamp(self, left: int, top: int, rows: str) -> "Art":
        for y, row in enumerate(rows.split()):
            for x, color in enumerate(row):
                self.dot(left + x, top + y, color)
        return self

    def add(self, other: "Art", left: int = 0, top: int = 0) -> "Art":
        self.image.alpha_composite(other.image, (left, top))
        return self

    def outlined(self, color: str = "K") -> "Art":
        alpha, (width, height) = self.image.getchannel("A"), self.image.size
        filled = {(x, y) for x in range(width) for y in range(height) if alpha.getpixel((x, y))}
        around = {
            near for x, y in filled for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        }
        for x, y in around - filled:
            self.dot(x, y, color)
        return self

    def enlarged(self, factor: int) -> "Art":
        size = self.image.width * factor, self.image.height * factor
        self.image = self.image.resize(size, Image.Resampling.NEAREST)
        return self


def sprite(rows: str) -> Art:
    return Art(max(map(len, rows.split())), len(rows.split())).stamp(0, 0, rows)


def strip(frames: Sequence[Art]) -> Art:
    """For the engine dialect: the frames from the top down."""
    width, height = frames[0].image.size
    whole = Art(width, height * len(frames))
    for index, frame in enumerate(frames):
        whole.add(frame, 0, index * height)
    return whole


def shade(ramp: str, light: float) -> str:
    """The colour of a ramp, from dark to bright, for a light from 0 to 1."""
    return ramp[min(max(int(light * len(ramp)), 0), len(ramp) - 1)]


def ball(ramp: str, across: float, down: float) -> str:
    """A point of the unit disc, lit from the top left."""
    if (rest := 1 - across**2 - down**2) < 0:
        return "."
    return shade(ramp, 0.25 + 0.45 * math.sqrt(rest) - 0.38 * across - 0.33 * down)


def star(art: Art, x: float, y: float, size: int, color: str) -> None:
    for step in range(-size, size + 1):
        art.dot(x + step, y, color)
        art.dot(x, y + step, color)
    art.dot(x, y, "W" if size else color)

"""Draw the stand-ins for the client's base textures: the same names and sizes, our own pixels.

python assets/textures/draw.py
"""

import math
import random
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageOps

Spot = tuple[float, float]

OVERSAMPLING = 8
# Three by five pixels a letter; each digit is a row of three bits.
LETTERS = {
    "A": "25755", "D": "65556", "E": "74647", "G": "34553", "I": "72227", "M": "57755",
    "N": "65555", "O": "25552", "R": "65655", "T": "72222", "X": "55255", "B": "65656",
    "J": "11152", "?": "61202",
}  # fmt: skip


class Sketch:
    """Shapes in percent of the picture's width and height. Pixel art is not smoothed."""

    def __init__(self, width: int, height: int = 0, *, smooth: bool = True) -> None:
        self.size = width, height or width
        factor = OVERSAMPLING if smooth else 1
        self.canvas = Image.new("RGBA", (self.size[0] * factor, self.size[1] * factor))
        self.pen = ImageDraw.Draw(self.canvas)

    def at(self, *spots: Spot) -> list[Spot]:
        width, height = self.canvas.size
        return [(x * (width - 1) / 100 + 0.5, y * (height - 1) / 100 + 0.5) for x, y in spots]

    def _thick(self, percent: float) -> int:
        return round(percent * self.canvas.width / 100)

    def shape(self, color: str, *spots: Spot) -> "Sketch":
        self.pen.polygon(self.at(*spots), color)
        return self

    def line(self, color: str, width: float, *spots: Spot) -> "Sketch":
        self.pen.line(self.at(*spots), color, self._thick(width), "curve")
        return self

    def box(self, color: str, start: Spot, end: Spot, radius: float = 0) -> "Sketch":
        corners = [(int(x), int(y)) for x, y in self.at(start, end)]
        self.pen.rounded_rectangle(corners, self._thick(radius), color)
        return self

    def disc(self, color: str, center: Spot, radius: float) -> "Sketch":
        return self.arc(color, 100, center, radius)

    def arc(
        self, color: str, width: float, center: Spot, radius: float, span: Spot = (0, 360)
    ) -> "Sketch":
        x, y = center
        bounds = self.at((x - radius, y - radius), (x + radius, y + radius))
        self.pen.arc(bounds, *span, color, self._thick(width))
        return self

    def image(self) -> Image.Image:
        return self.canvas.resize(self.size, Image.Resampling.BOX)


def lettered(ground: Image.Image, color: str, *lines: str) -> Image.Image:
    top = (ground.height - 6 * len(lines) + 1) // 2
    for number, line in enumerate(lines):
        left = (ground.width - 4 * len(line) + 2) // 2
        for column, letter in enumerate(line):
            for y, row in enumerate(LETTERS[letter], top + 6 * number):
                for x in (x for x in range(3) if int(row) & 4 >> x):
                    ground.putpixel((left + 4 * column + x, y), ImageColor.getcolor(color, "RGBA"))
    return ground


def plain(color: str, side: int = 16) -> Image.Image:
    return Image.new("RGBA", (side, side), color)


def checked(first: str, second: str, side: int = 16) -> Image.Image:
    squares = plain(first, 4)
    ImageDraw.Draw(squares).point([(x, y) for x in range(4) for y in range(x % 2, 4, 2)], second)
    return squares.resize((side, side), Image.Resampling.NEAREST)


def dashed(color: str) -> Image.Image:
    image = plain("#0000")
    dashes = [(n, edge) for n in range(16) if n % 3 == 0 for edge in (0, 15)]
    ImageDraw.Draw(image).point([*dashes, *((y, x) for x, y in dashes)], color)
    return image


def cracks() -> Image.Image:
    """Five stages of six splits that wander out from the middle."""
    chance = random.Random(5)
    strip = Image.new("RGBA", (16, 80))
    pen = ImageDraw.Draw(strip)
    for split in range(6):
        x, y, heading = 7.5, 7.5, split * math.tau / 6 + 0.4
        for step in range(8):
            angle = heading + chance.random() * 1.6 - 0.8
            x, y = x + math.cos(angle), y + math.sin(angle)
            for stage in range((step + split % 2) * 5 // 9, 5):
                pen.point((int(x), int(y) + 16 * stage), "#000000d0")
    return strip


def heart(side: int) -> Image.Image:
    sketch = Sketch(side, smooth=False)
    lobe = [(0, 20), (20, 0), (32, 0), (50, 20)]
    outline = [*lobe, *((100 - x, y) for x, y in lobe[::-1]), (100, 45), (54, 100), (46, 100)]
    sketch.pen.polygon(sketch.at(*outline, (0, 45)), "#f01010", "#780000")
    return sketch.box("#ff9090", (20, 20), (28, 28)).image()


def figure(*, face: bool) -> Image.Image:
    sketch = Sketch(16, 32, smooth=False).box("#108810", (28, 4), (72, 24))
    sketch.box("#007800", (8, 29), (92, 60)).box("#006800", (26, 61), (44, 100))
    sketch.box("#006800", (56, 61), (74, 100))
    if face:
        sketch.box("#000", (39, 12), (41, 15)).box("#000", (59, 12), (61, 15))
    return sketch.image()


def logo() -> Image.Image:
    """A plain block of turf. Luanti's own logo is not ours to ship."""
    sketch = Sketch(256).shape("#d8a860", (8, 30), (50, 52), (50, 96), (8, 74))
    sketch.shape("#a87840", (92, 30), (50, 52), (50, 96), (92, 74))
    sketch.shape("#4e9a06", (8, 30), (50, 52), (92, 30), (92, 41), (50, 63), (8, 41))
    return sketch.shape("#73d216", (50, 8), (92, 30), (50, 52), (8, 30)).image()


def star() -> Sketch:
    turns = ((n * math.tau / 10, 22 if n % 2 else 50) for n in range(10))
    points = ((50 + r * math.sin(turn), 54 - r * math.cos(turn)) for turn, r in turns)
    return Sketch(16).shape("#ffc820", *points)


def cross(side: int, color: str, width: float, reach: float) -> Image.Image:
    near, far = 50 - reach, 50 + reach
    sketch = Sketch(side).line(color, width, (near, near), (far, far))
    return sketch.line(color, width, (near, far), (far, near)).image()


def arrows(*lefts: float) -> Image.Image:
    sketch = Sketch(128)
    for left in lefts:
        sketch.shape("#fff", (left, 24), (left + 27, 50), (left, 76))
    return sketch.image()


def lens(center: Spot, radius: float, tip: Spot) -> Image.Image:
    rim = center[0] + radius * 0.62, center[1] + radius * 0.62
    return Sketch(128).arc("#fff", 6, center, radius).line("#fff", 10, rim, tip).image()


def turning(side: int, color: str) -> Image.Image:
    sketch = Sketch(side).arc(color, 8, (50, 49), 28, (15, 320))
    return sketch.shape(color, (78, 21), (78, 45), (54, 45)).image()


def screenshot() -> Sketch:
    return Sketch(300, 200).line("#fff8", 1.5, (4, 6), (96, 6), (96, 94), (4, 94), (4, 5))


def world() -> Iterator[tuple[str, Image.Image]]:
    """What items, nodes and the HUD fall back on."""
    for name in ("blank", "bubble_gone", "heart_gone"):
        yield name, plain("#0000", 1)
    yield "air", lettered(dashed("#88b4ff"), "#fff", "AIR")
    yield "ignore", lettered(ImageOps.expand(plain("#f00", 14), 1, "#b00"), "#fdd", "IGN")
    yield "no_texture", lettered(checked("#f00", "#c05058"), "#fff", "NO", "TEX")
    yield "no_texture_airlike", lettered(dashed("#f00"), "#fff", "NO", "TEX")
    yield "unknown_item", lettered(checked("#2c4874", "#36547c"), "#b8e0a8", "?", "ITEM")
    yield "unknown_node", lettered(checked("#403c34", "#585044"), "#ff8080", "?", "NODE")
    unknown = lettered(checked("#f0f", "#c000c0"), "#000", "?", "OBJ")
    yield "unknown_object", unknown.resize((32, 32), Image.Resampling.NEAREST)
    yield "crack_anylength", cracks()
    yield "halo", plain("#4884c0")
    yield "heart", heart(12)
    bubble = Sketch(12).disc("#fff", (50, 50), 50).disc("#4050a8", (50, 50), 41)
    yield "bubble", bubble.disc("#fff", (36, 34), 10).image()
    yield "wieldhand", Sketch(16, smooth=False).box("#008000", (33, 47), (67, 100)).image()
    yield "player", figure(face=True)
    yield "player_back", figure(face=False)
    yield "smoke_puff", Sketch(16).disc("#b0b0b080", (50, 50), 46).image()
    yield (
        "object_marker_red",
        Sketch(16).disc("#000", (50, 50), 50).disc("#f00", (50, 50), 36).image(),
    )
    yield "logo", logo()


def controls() -> Iterator[tuple[str, Image.Image]]:
    """What the client's own menus use, and mods borrow."""
    yield "button_hover_semitrans", plain("#ffffff10", 1)
    yield "button_press_semitrans", plain("#00000010", 1)
    for side in (16, 32, 64):
        yield f"checkbox_{side}", Sketch(side).line("#fff", 16, (9, 56), (32, 79), (91, 19)).image()
    yield "clear", cross(128, "#fff", 14, 19)
    plus = Sketch(128).box("#fff", (34, 47), (66, 53))
    yield "plus", plus.box("#fff", (47, 34), (53, 66)).image()
    yield "search", lens((42, 41), 23, (83, 82))
    yield "zoom", lens((39, 39), 20, (79, 79))
    yield "refresh", turning(152, "#eee")
    yield "next_icon", arrows(39)
    yield "prev_icon", ImageOps.mirror(arrows(39))
    yield "end_icon", arrows(27, 46)
    yield "start_icon", ImageOps.mirror(arrows(27, 46))
    yield "progress_bar", Sketch(256, 48).box("#6cbe30", (1.6, 8), (98.4, 92), 3).image()
    trough = Sketch(256, 48).box("#222034", (0, 0), (100, 100), 4.5)
    yield "progress_bar_bg", trough.box("#696a6a", (1.6, 8), (98.4, 92), 3).image()
    for name, color in (("orange", "#f80"), ("red", "#f00")):
        sign = Sketch(16, smooth=False).shape(color, (47, 7), (53, 7), (93, 80), (7, 80))
        sign.box("#0000", (47, 27), (53, 53)).box("#0000", (47, 67), (53, 72))
        yield f"error_icon_{name}", sign.image()
    info = Sketch(9).disc("#a0948c", (50, 50), 50).box("#333", (45, 44), (55, 78))
    yield "settings_info", info.box("#333", (45, 22), (55, 33)).image()
    yield "settings_reset", ImageOps.mirror(turning(14, "#e64830").crop((2, 2, 11, 11)))
    yield "server_favorite", star().image()
    yield "server_favorite_delete", star().line("#c00", 14, (10, 10), (90, 90)).image()
    yield "server_flags_damage", heart(16)
    yield "server_incompatible", cross(16, "#e05058", 12, 40)
    for strength in range(1, 5):
        bars = Sketch(16, smooth=False)
        for bar in range(4):
            color = "#10d020" if bar < strength else "#484848"
            bars.box(color, (bar * 26.6, 66 - bar * 13.3), (bar * 26.6 + 13.3, 80))
        yield f"server_ping_{strength}", bars.image()
    yield "no_screenshot", Image.new("RGBA", (300, 200), "#333")
    yield "loading_screenshot", screenshot().box("#fff", (36, 47), (64, 53), 2).image()
    failed = screenshot().line("#f00", 2, (34, 26), (66, 74))
    yield "error_screenshot", failed.line("#f00", 2, (34, 74), (66, 26)).image()


if __name__ == "__main__":
    for name, image in (*world(), *controls()):
        image.save(Path(__file__).with_name(f"{name}.png"), optimize=True)

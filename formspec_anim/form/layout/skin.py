"""The client's default look: its colours, bevels and little icons."""

from typing import Literal, NamedTuple

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Point, Rect, f32
from formspec_anim.form.layout.pen import Pen
from formspec_anim.paint.ops import Look

SELECTION = Color(70, 120, 50)
EDITABLE = Color(128, 128, 128)
EDITING = Color(96, 134, 49)
TEXTAREA = Color(255, 255, 255, 101)
TRAY = Color(230, 230, 230, 101)
HOVER_GAIN, PRESS_GAIN = 1.25, f32(0.85)

Direction = Literal["up", "down", "left", "right"]


class Bevel(NamedTuple):
    dark: Color
    shadow: Color
    face: Color
    light: Color

    def brightened(self, gain: float) -> "Bevel":
        return self if gain == 1 else Bevel(*(brighten(color, gain) for color in self))

    def tinted(self, tint: Color) -> "Bevel":
        return Bevel(*(mix(tint, color, f32(0.65)) for color in self))


BEVEL = Bevel(Color(50, 50, 50, 101), Color(0, 0, 0), Color(85, 85, 85, 185), Color(30, 30, 30))


def brighten(color: Color, gain: float) -> Color:
    red, green, blue = (min(int(f32(level * gain)), 255) for level in color[:3])
    return Color(red, green, blue, color.alpha)


def mix(start: Color, end: Color, share: float) -> Color:
    rest = f32(1 - share)
    pairs = zip(start, end, strict=True)
    return Color(*(int(f32(f32(a * rest) + f32(b * share)) + 0.5) for a, b in pairs))


def button(pen: Pen, rect: Rect, bevel: Bevel = BEVEL, *, pressed: bool = False) -> None:
    """Draw a button as four nested fills. They are not all opaque, so they blend."""
    left, top, right, bottom = rect
    outer, inner = (bevel.light, bevel.dark) if pressed else (bevel.dark, bevel.light)
    pen.fill(rect, outer)
    pen.fill(Rect(left, top, right - 1, bottom - 1), inner)
    pen.fill(rect.inset(1, 1), bevel.shadow)
    face = Rect(left + 1, top + 1, right - 2, bottom - 2)
    pen.fill(face.moved(1, 1) if pressed else face, bevel.face)


def flat_well(pen: Pen, rect: Rect, color: Color) -> None:
    left, top, right, bottom = rect
    pen.fill(rect, color)
    pen.fill(Rect(left, top, right, top + 1), BEVEL.shadow)
    pen.fill(Rect(left, top + 1, left + 1, bottom), BEVEL.shadow)
    pen.fill(Rect(right - 1, top + 1, right, bottom), BEVEL.light)
    pen.fill(Rect(left + 1, bottom - 1, right - 1, bottom), BEVEL.light)


def deep_well(pen: Pen, rect: Rect, color: Color) -> None:
    left, top, right, bottom = rect
    flat_well(pen, rect, color)
    pen.fill(Rect(left + 1, top + 1, right - 1, top + 2), BEVEL.dark)
    pen.fill(Rect(left + 1, top + 2, left + 2, bottom - 1), BEVEL.dark)


def tab(pen: Pen, rect: Rect) -> None:
    left, top, right, bottom = rect
    pen.fill(Rect(left + 1, top, right - 2, top + 1), BEVEL.light)
    pen.fill(Rect(left, top + 1, left + 1, bottom), BEVEL.light)
    pen.fill(Rect(left + 1, top + 1, right - 2, bottom), BEVEL.face)
    pen.fill(Rect(right - 2, top + 1, right - 1, bottom), BEVEL.shadow)
    pen.fill(Rect(right - 1, top + 2, right, bottom), BEVEL.dark)


def arrow(pen: Pen, center: Point, direction: Direction) -> None:
    """Draw a triangle of four strokes in a cell 10 high, scaled in whole steps."""
    scale = max(int(pen.client.scale), 1)
    upright = direction in ("up", "down")
    x, y = center[0] - (7 if upright else 4) * scale // 2, center[1] - 5 * scale
    for reach in range(4):
        along = {"up": 3 + reach, "down": 7 - reach, "left": 3 - reach, "right": reach}[direction]
        if upright:
            stroke = Rect(3 - reach, along, 4 + reach, along + 1)
        else:
            stroke = Rect(along, 2 + reach, along + 1, 9 - reach)
        pen.fill(Rect(*(edge * scale for edge in stroke)).moved(x, y), WHITE)


# The top of each three-pixel column of the tick, from its centre.
_TICK = (-1, 0, 1, 0, -1, -2, -3)


def tick(pen: Pen, center: Point) -> None:
    x, y = center
    scaling = pen.client.scale
    if scaling <= 1.5:
        for column, top in enumerate(_TICK, -3):
            pen.fill(Rect.at((x + column, y + top), (1, 3)), WHITE)
    else:
        size = 64 if scaling > 3.5 else 32 if scaling > 2 else 16
        rect = Rect.at((x - size // 2, y - size // 2), (size, size))
        pen.picture(rect, Look(f"checkbox_{size}.png"))

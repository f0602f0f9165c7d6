"""tooltip[], and the plain tooltip that items show too."""

from formspec_anim.base.color import CLEAR, WHITE, Color, parse_color
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.widget import Draw, TipArea, View
from formspec_anim.syntax.kinds import ColorText, Extent, Position, Reference, Text


class TooltipColors:
    """The default colours of tooltips, which listcolors[] sets."""

    def __init__(self) -> None:
        self.background, self.text = Color(110, 130, 60), WHITE


def plain_tooltip(form: Builder, text: str, *colors: Color) -> Draw | None:
    """Make a function that draws a tooltip. `colors` override the background and text's."""
    current = form.shared(TooltipColors)
    background, color = colors or (current.background, current.text)
    margin = form.units.half_button

    def draw(view: View, pen: Pen) -> None:
        styled, font, window = pen.client.styled(text), pen.client.font, pen.client.window
        width, height = font.measure(styled.text)
        width, height = width + margin, height + 5
        x, y = view.pointer[0] + margin, view.pointer[1] + margin
        last_x, last_y = window.right - width - margin, window.bottom - height - margin
        if x > last_x and y > last_y:  # in the corner it would lie under the pointer
            last_y -= height
        rect = Rect.at((min(x, last_x), min(y, last_y)), (width, height))
        first = len(pen.sheet.ops)
        pen.fill(rect, styled.background or background)
        skin.flat_well(pen, rect, CLEAR)
        inner = rect._replace(left=rect.left + 2)
        pen.label(styled._replace(background=None), inner, font, color, ("center", "center"))
        # The client draws a tooltip twice, which shows where a colour is not opaque.
        pen.sheet.ops += pen.sheet.ops[first:]

    return draw if text else None


def _colors(element: "Tooltip | AreaTooltip") -> list[Color] | None:
    """Read a tooltip's colours. Return None if one is unreadable: the client then drops it."""
    given = element.raws[element.counts.start :][:2]
    colors = [color for text in given if (color := parse_color(text))]
    return colors if len(colors) == len(given) else None


class Tooltip(BaseElement):
    """Text that shows when the pointer rests on a named element."""

    names = ("tooltip",)
    refused_counts = (3,)
    target: Reference
    text: Text
    background: ColorText = ""
    color: ColorText = ""

    @classmethod
    def resembles(cls, raws: list[str]) -> bool:
        return "," not in raws[0]

    def place(self, form: Builder) -> None:
        if (colors := _colors(self)) is not None:
            form.tooltips[self.target] = plain_tooltip(form, self.text, *colors)


class AreaTooltip(BaseElement):
    """Text that shows while the pointer is in a box."""

    names = ("tooltip",)
    refused_counts = (4,)
    pos: Position
    size: Extent
    text: Text
    background: ColorText = ""
    color: ColorText = ""

    @classmethod
    def resembles(cls, raws: list[str]) -> bool:
        return "," in raws[0]

    def place(self, form: Builder) -> None:
        colors = _colors(self)
        if colors is not None and (tip := plain_tooltip(form, self.text, *colors)):
            form.add(TipArea(self, form.grid.box(self.pos, self.size), tip, solid=False))

"""label[] and vertlabel[]."""

from formspec_anim.base import limits
from formspec_anim.base.color import WHITE
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Align, Pen
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import CONTROL_LAYER, LABEL_LAYER, LAST_LAYER, Drawing, View
from formspec_anim.media.text.styled import Styled
from formspec_anim.media.text.wrap import wrap_label
from formspec_anim.syntax.kinds import Extent, Pair, Position, Text
from formspec_anim.syntax.signature import Since

_HALIGN: dict[str, Align] = {"center": "center", "right": "end"}
_VALIGN: dict[str, Align] = {"center": "center", "bottom": "end"}


def alignment(style: Style) -> tuple[Align, Align]:
    return _HALIGN.get(style.text("halign"), "start"), _VALIGN.get(style.text("valign"), "start")


def add_label(
    form: Builder,
    element: BaseElement,
    text: Styled,
    rect: Rect,
    style: Style,
    align: tuple[Align, Align],
    layer: int = LABEL_LAYER,
) -> None:
    def draw(view: View, pen: Pen) -> None:
        font = form.client.fonts.get(style.face)
        pen.label(text, view.rect, font, style.color("textcolor", WHITE), align)

    noclip, solid = style.flag("noclip"), layer == LAST_LAYER  # a field's label stops the pointer
    form.add(Drawing(element, rect, draw, noclip=noclip, layer=layer, solid=solid))


def _add_lines(form: Builder, element: BaseElement, pos: Pair, text: str) -> None:
    style, styled, start = form.styles.style("", "label"), form.client.styled(text), 0
    font = form.client.fonts.get(style.face)
    for number, line in enumerate(styled.text.removesuffix("\n").split("\n")):
        if line or (styled.background and styled.text):
            rect = form.grid.label(pos, number, font.measure(line)[0])
            part = styled.part(start, start + len(line))
            add_label(form, element, part, rect, style, ("start", "center"))
        start += len(line) + 1


class Label(BaseElement):
    """Lines of text. The position is the middle of the first line's left edge."""

    names = ("label",)
    pos: Position
    text: Text

    def place(self, form: Builder) -> None:
        _add_lines(form, self, self.pos, self.text)


class AreaLabel(BaseElement):
    """Text that wraps and is clipped in a box. It needs real coordinates."""

    names = ("label",)
    since = Since(12)
    pos: Position
    size: Extent
    text: Text

    def place(self, form: Builder) -> None:
        if not form.grid.real:
            message = "a label[] with a size needs real coordinates; the client drops it"
            advice = "start the form with formspec_version[9] or later"
            form.report("parameter-count", "error", message, self.node.span, advice)
            return
        rect = form.grid.real_rect(self.pos, self.size)
        if rect.size == (0, 0):
            _add_lines(form, self, self.pos, self.text)
            return
        style = form.styles.style("", "label")
        font = form.client.fonts.get(style.face)
        text = wrap_label(form.client.styled(self.text), font, max(rect.width, 1))
        add_label(form, self, text, rect, style, alignment(style))


class VerticalLabel(BaseElement):
    """Text with one character on each line."""

    names = ("vertlabel",)
    pos: Position
    text: Text

    def place(self, form: Builder) -> None:
        style, styled = form.styles.style("", "label", "vertlabel"), form.client.styled(self.text)
        limits.TEXT_PIECES.enforce(len(styled.text), "the form")
        count, font = len(styled.text), form.client.fonts.get(style.face)
        # In the client, the style's colour reaches the first character only.
        marks = tuple((2 * at, color) for at, color in styled.marks if at)
        marks = (*styled.part(0, 1).marks, (1, styled.color_at(0, WHITE)), *marks)
        text = Styled("".join(f"{char}\n" for char in styled.text), marks)
        rect = form.grid.vertical_label(self.pos, count, font.line_height)
        add_label(form, self, text, rect, style, ("center", "center"), CONTROL_LAYER)

"""checkbox[]."""

from formspec_anim.base.geometry import Rect, div
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.syntax.kinds import ExactlyTrue, Name, Position, Text

_SIDE = 17


class Checkbox(BaseElement):
    """A box to tick, with a label."""

    names = ("checkbox",)
    pos: Position
    name: Name
    label: Text
    selected: ExactlyTrue = False

    def place(self, form: Builder) -> None:
        side, (x, y) = form.client.scaled(_SIDE), form.grid.checkbox(self.pos)
        # Colour escapes count toward the width, as in the client.
        width, height = form.client.font.measure(form.client.translate(self.label))
        half = (max(height, side) + 1) // 2
        rect = Rect(x, y - half, x + width + side + 7, y + half)
        noclip = form.styles.style(self.name, "checkbox").flag("noclip")
        form.add(TickBox(self, rect, self.name, noclip=noclip)).label = form.client.plain(
            self.label
        )


class TickBox(Widget):
    role = "control"
    element: Checkbox

    def draw(self, view: View, pen: Pen) -> None:
        side, rect = pen.client.scaled(_SIDE), view.rect
        box = Rect.at((rect.left, rect.top + div(rect.height - side, 2)), (side, side))
        skin.deep_well(pen, box, skin.EDITING if view.held else skin.EDITABLE)
        if view.value(self.element.selected):
            skin.tick(pen, box.center)
        label = pen.client.styled(self.element.label)
        pen.caption(label, rect._replace(left=box.right + 5), pen.client.font)

    def release(self, view: View) -> State:
        ticked = not view.value(self.element.selected)
        return view.sending("true" if ticked else "false", view.with_value(ticked))

    def stroke(self, view: View, key: Keystroke) -> State | None:
        return self.release(view) if key.name == "space" else None

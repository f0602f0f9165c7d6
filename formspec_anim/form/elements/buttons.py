"""Every kind of button."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal, NamedTuple

from formspec_anim.base.color import CLEAR, WHITE
from formspec_anim.base.geometry import Rect, trunc
from formspec_anim.form.elements.item_icon import definition_of, draw_stack
from formspec_anim.form.elements.key_names import key_name, symbol_of
from formspec_anim.form.elements.tooltips import plain_tooltip
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import Event, State
from formspec_anim.form.layout.style import FOCUSED, HOVERED, PRESSED, Style, Styles
from formspec_anim.form.layout.widget import CONTROL_LAYER, ITEM_LAYER, View, Widget
from formspec_anim.media.scene.items import parse_stack
from formspec_anim.paint.ops import Look
from formspec_anim.syntax.escapes import unescape
from formspec_anim.syntax.kinds import Extent, Kind, MaybeFlag, Name, Position, Text, Texture
from formspec_anim.syntax.signature import Since, Typed

_Icon = Callable[[Pen, Rect, Style], None]


class PushButton(Widget):
    role = "button"
    kind: Literal["change", "submit", "exit"] = "change"
    value: str | None = None  # what a click sends

    def __init__(
        self,
        element: Typed,
        rect: Rect,
        name: str,
        label: str,
        styles: Styles,
        icon: _Icon | None = None,
        layer: int = CONTROL_LAYER,
    ) -> None:
        super().__init__(element, rect, name, noclip=styles.exactly(0).flag("noclip"), layer=layer)
        self.caption, self._styles, self._icon = label, styles, icon

    def draw(self, view: View, pen: Pen) -> None:
        state = FOCUSED * view.focused | HOVERED * view.hovered | PRESSED * view.held
        style = self._styles.at(state)
        self._draw_back(view, pen, style, state)
        middle, padding = style.insets("bgimg_middle"), style.insets("padding")
        x, y = map(trunc, style.pair("content_offset", (1, 1) if view.held else (0, 0)))
        left, top, right, bottom = map(sum, zip(view.rect, middle, padding, strict=True))
        content = Rect(left, top, max(right, left + 1), max(bottom, top + 1)).moved(x, y)
        if self._icon:
            self._icon(pen.within(content), content, style)
        if caption := self._caption_in(view.state):
            font, color = pen.client.fonts.get(style.face), style.color("textcolor", WHITE)
            pen.label(pen.client.styled(caption), content, font, color, ("center", "center"))

    def look(self, view: View) -> object:
        return view.focused, view.hovered, view.held, self._caption_in(view.state)

    def _caption_in(self, state: State) -> str:
        return self.caption

    def release(self, view: View) -> State:
        return view.state._replace(event=Event(self.key, self.value, self.kind))

    def stroke(self, view: View, key: Keystroke) -> State | None:
        return self.release(view) if key.name in ("enter", "space") else None

    def _draw_back(self, view: View, pen: Pen, style: Style, state: int) -> None:
        gain = skin.PRESS_GAIN if view.held else skin.HOVER_GAIN if view.hovered else 1
        bevel, tint = skin.BEVEL, WHITE
        if style.text("bgcolor"):
            # A colour that was given for this very state is not brightened or darkened.
            gain = 1 if self._styles.exactly(state).text("bgcolor") else gain
            color = style.color("bgcolor", CLEAR)
            bevel, tint = bevel.tinted(color), skin.brighten(color, gain)
        if style.flag("border", True):
            skin.button(pen, view.rect, bevel.brightened(gain), pressed=view.held)
        middle = style.insets("bgimg_middle")
        opaque = not style.flag("alpha", True) and not middle.width * middle.height
        pen.picture(view.rect, Look(style.text("bgimg"), middle, tint, opaque))


class _Binding(NamedTuple):
    name: str  # of the key
    listening: bool = False


class KeyCatcher(PushButton):
    """The widget of button_key[]. After a click, it sends the next key or mouse button."""

    def _binding(self, state: State) -> _Binding:
        return state.value(self.key, _Binding(self.caption))

    def _caption_in(self, state: State) -> str:
        name, listening = self._binding(state)
        return "Press Button" if listening else name

    def texts(self, state: State) -> list[str]:
        return [self._caption_in(state)]

    def release(self, view: View) -> State:
        return view.with_value(self._binding(view.state)._replace(listening=True))

    def catch(self, view: View, pressed: str) -> State | None:
        name, listening = self._binding(view.state)
        if not listening:
            return None
        if pressed == "escape" or not (symbol := symbol_of(pressed)):
            return view.with_value(_Binding(name))
        return view.sending(symbol, view.with_value(_Binding(key_name(symbol))))


def _add(form: Builder, button: PushButton, value: str) -> None:
    form.add(button).label, button.value = form.client.plain(button.caption), value
    if button.element.node.name.endswith("_exit"):
        button.kind = "exit"


class Button(BaseElement):
    """A button with a label."""

    names: ClassVar[tuple[str, ...]] = ("button", "button_exit")
    pos: Position
    size: Extent
    name: Name
    label: Text

    def widget(self, rect: Rect, styles: Styles) -> PushButton:
        return PushButton(self, rect, self.name, self.label, styles)

    def place(self, form: Builder) -> None:
        styles = form.styles.styles(self.name, *dict.fromkeys(("button", self.node.name)))
        button = self.widget(form.grid.button(self.pos, self.size), styles)
        _add(form, button, form.client.translate(self.label))  # only these are sent translated


class UrlButton(Button):
    """A button that offers to open a web page."""

    names = ("button_url", "button_url_exit")
    since = Since(9)
    url: Annotated[str, Kind("url", str)]


class KeyButton(Button):
    """A button that shows a key's name and lets the player pick another."""

    names = ("button_key",)
    since = Since(12)

    def widget(self, rect: Rect, styles: Styles) -> PushButton:
        return KeyCatcher(self, rect, self.name, key_name(self.label), styles)


def _draw_foreground(pen: Pen, rect: Rect, style: Style) -> None:
    pen.picture(rect, Look(style.text("fgimg"), style.insets("fgimg_middle")))


class ImageButton(BaseElement):
    """A button with a texture under its label."""

    names = ("image_button", "image_button_exit")
    refused_counts = (6,)
    pos: Position
    size: Extent
    texture: Texture
    name: Name
    label: Text
    noclip: MaybeFlag = None
    draw_border: MaybeFlag = None
    pressed_texture: Texture = ""

    def place(self, form: Builder) -> None:
        styles = form.styles.styles(self.name, "image_button")
        for state, texture in (0, self.texture), (PRESSED, self.pressed_texture):
            if texture:
                styles.set(state, {"fgimg": texture})
        styles.set(0, dict(zip(("noclip", "border"), self.raws[5:7], strict=False)))
        rect = form.grid.image_button(self.pos, self.size)
        button = PushButton(self, rect, self.name, self.label, styles, _draw_foreground)
        _add(form, button, self.label)


class ItemImageButton(BaseElement):
    """A button with an item on it, whose description is its tooltip."""

    names = ("item_image_button",)
    pos: Position
    size: Extent
    item: Annotated[str, Kind("item", unescape)]
    name: Name
    label: Text

    def place(self, form: Builder) -> None:
        stack = parse_stack(self.item)
        description = definition_of(stack, form.scene).get("description", "")
        form.tooltips[self.name] = plain_tooltip(form, description)

        def icon(pen: Pen, rect: Rect, style: Style) -> None:
            draw_stack(pen, rect, stack, form.scene)

        styles = form.styles.styles(self.name, "image_button", "item_image_button")
        rect = form.grid.image_button(self.pos, self.size)
        button = PushButton(self, rect, self.name, self.label, styles, icon, ITEM_LAYER)
        _add(form, button, self.label)

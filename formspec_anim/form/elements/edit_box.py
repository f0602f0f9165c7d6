"""The widgets that text is typed into."""

from functools import lru_cache

from formspec_anim.base.color import WHITE
from formspec_anim.base.geometry import Rect, div
from formspec_anim.form.elements.labels import alignment
from formspec_anim.form.elements.scrollbar import Bar, Range, overflow
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.pen import Align, Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.media.text.styled import Styled, read_colors
from formspec_anim.media.text.wrap import wrap_input
from formspec_anim.syntax.signature import Typed

_CARET = "_"
_INSET = (3, 1)


def _offset(align: Align, room: int, length: int) -> int:
    return {"start": 0, "center": div(room, 2) - length // 2, "end": room - length}[align]


class EditBox(Widget):
    role = "input"

    def __init__(
        self, element: Typed, rect: Rect, name: str, text: str, style: Style, client: Client
    ) -> None:
        super().__init__(element, rect, name, noclip=style.flag("noclip"))
        self.text, self._client = text, client
        self._font, self._color = client.fonts.get(style.face), style.color("textcolor", WHITE)
        self._border, self._align = style.flag("border", True), alignment(style)

    def text_in(self, state: State) -> str:
        return state.value(self.key, self.text)

    def typed(self, state: State, text: str) -> State:
        """The state in which the box holds `text`, with the cursor at its end."""
        return state.with_value(self.key, text)

    def keyed(self, view: View, keys: str) -> State | None:
        if not self.name:
            return None
        text = self.text_in(view.state)
        for key in keys if isinstance(self, TextBox) else keys.replace("\n", ""):
            text = text[:-1] if key == "\b" else text + key
        return self.typed(view.state, text)

    def _frame(self, rect: Rect) -> Rect:
        return rect.inset(*_INSET) if self._border else rect

    def _caret(self, view: View) -> str:
        return _CARET if view.focused and view.state.caret and self.name else ""


class LineBox(EditBox):
    secret = False

    def draw(self, view: View, pen: Pen) -> None:
        color = skin.EDITING if view.focused else skin.EDITABLE
        if self._border:
            skin.deep_well(pen, view.rect, color)
        elif self.secret:
            pen.fill(view.rect, color)
        text, frame, height = self.text_in(view.state), self._frame(view.rect), view.rect.height
        if self.secret:
            shown, x, y = "*" * len(text), 0, _offset("center", frame.height, height)
        else:
            shown, x, y = text, _offset(self._align[0], frame.width, self._font.measure(text)[0]), 0
        line = Rect.at(frame.corner, (frame.width, height)).moved(x - self._scroll(view, text), y)
        pen.within(frame).caption(Styled(shown + self._caret(view)), line, self._font, self._color)

    def _scroll(self, view: View, text: str) -> int:
        """Keeps the cursor in sight. Until the box changes or moves, as if it had no style."""
        font, room = self._client.font, view.rect.inset(*_INSET).width
        if self.key in view.state.values or any(view.growth):
            font, room = self._font, self._frame(view.rect).width
            if self._align[0] != "start":
                return 0
        return max(font.measure(text)[0] + font.width(_CARET) - room, 0)


class TextBox(EditBox):
    """Without a name it is read-only, and has no background."""

    scrollbar: Bar

    def _lines(self, text: str, *, styled: bool = True) -> list[str]:
        width = self.rect.width - 10 - self._client.scrollbar_width
        return _wrapped(text, self._font if styled else self._client.font, width)

    def range_in(self, state: State) -> Range | None:
        height = len(self._lines(self.text_in(state))) * self._font.line_height
        return overflow(height, self._frame(self.rect).height)

    def typed(self, state: State, text: str) -> State:
        state = super().typed(state, text)
        return state.with_value(self.scrollbar.key, (self.range_in(state) or Range(0, 0)).most)

    def draw(self, view: View, pen: Pen) -> None:
        if self._border and self.name:
            skin.deep_well(pen, view.rect, skin.TEXTAREA)
        frame, step = self._frame(view.rect), self._font.line_height
        if self.range_in(view.state):
            frame = frame._replace(right=frame.right - self._client.scrollbar_width)
        lines, (halign, valign) = self._lines(self.text_in(view.state)), self._align
        if valign != "start":
            unstyled = len(self._lines(self.text, styled=False)) * self._client.font.line_height
            valign = "start" if unstyled > self.rect.height else valign
        top = frame.top + _offset(valign, frame.height, len(lines) * step)
        top -= self.scrollbar.position(view.state)
        pen = pen.within(frame)
        first = max((pen.clip.top - top) // step, 0)
        for index in range(first, min((pen.clip.bottom - top) // step + 1, len(lines))):
            x = frame.left + _offset(halign, frame.width, self._font.width(lines[index]))
            line = lines[index] + (self._caret(view) if index == len(lines) - 1 else "")
            pen.text(read_colors(line), (x, top + index * step), self._font, self._color)


_wrapped = lru_cache(maxsize=32)(wrap_input)

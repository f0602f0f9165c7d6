"""The widgets for typing one line, and for typing many."""

from functools import lru_cache

from formspec_anim.base.geometry import Point, Rect
from formspec_anim.form.elements.edit_box import CARET, INSET, Contents, EditBox, offset
from formspec_anim.form.elements.editing import EditedText, Lines
from formspec_anim.form.elements.scrollbar import Bar, Range, overflow
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import View
from formspec_anim.media.text.styled import read_colors
from formspec_anim.media.text.wrap import wrap_input


class LineBox(EditBox):
    def draw(self, view: View, pen: Pen) -> None:
        color = skin.EDITING if view.focused else skin.EDITABLE
        if self._border:
            skin.deep_well(pen, view.rect, color)
        elif self.secret:
            pen.fill(view.rect, color)
        self._draw_text(view, pen)

    def _rows(self, view: View, count: int) -> tuple[int, int]:
        frame, height = self._frame(view.rect), view.rect.height
        return frame.top + (offset("center", frame.height, height) if self.secret else 0), height

    def _contents(self, view: View) -> Contents:
        if self.key in view.state.values:
            return view.value(Contents("", 0, 0))
        return Contents(self.text, len(self.text), self._first_scroll(view))

    def _first_scroll(self, view: View) -> int:
        """Scroll the cursor into sight. The style is ignored until the box changes or moves."""
        font, room = self._client.font, view.rect.inset(*INSET).width
        if any(view.growth):
            font, room = self._font, self._frame(view.rect).width
            if self._align[0] != "start":
                return 0
        return max(font.measure(self.text)[0] + font.width(CARET) - room, 0)


class TextBox(EditBox):
    """The widget of textarea[]. Without a name it is read-only, and has no background."""

    multiline = True
    scrollbar: Bar

    def _contents(self, view: View) -> Contents:
        return view.value(Contents(self.text, 0, 0))

    def _lines(self, text: str, *, styled: bool = True) -> Lines:
        width = self.rect.width - 10 - self._client.scrollbar_width
        return Lines(_wrapped(text, self._font if styled else self._client.font, width))

    def _page(self, view: View) -> int:
        return round(0.75 * view.clip.height / self._font.line_height)

    def _frame(self, rect: Rect, state: State | None = None) -> Rect:
        frame = super()._frame(rect)
        if state and self.range_in(state):
            return frame._replace(right=frame.right - self._client.scrollbar_width)
        return frame

    def range_in(self, state: State) -> Range | None:
        height = len(self._lines(self.text_in(state)).texts) * self._font.line_height
        return overflow(height, self._frame(self.rect).height)

    def _rows(self, view: View, count: int) -> tuple[int, int]:
        frame, height, valign = self._frame(view.rect), self._font.line_height, self._align[1]
        if valign != "start":
            unstyled = len(self._lines(self.text, styled=False).texts)
            if unstyled * self._client.font.line_height > self.rect.height:
                valign = "start"
        top = frame.top + offset(valign, frame.height, count * height)
        return top - self.scrollbar.position(view.state), height

    def _showing(self, view: View, draft: EditedText) -> State:
        state, height = super()._showing(view, draft), self._font.line_height
        top = self._lines(draft.text).locate(draft.cursor)[0] * height
        least = top + height - self._frame(self.rect).height
        scroll = min(max(self.scrollbar.position(state), least), top)
        return state.with_value(self.scrollbar.key, scroll)

    def draw(self, view: View, pen: Pen) -> None:
        if self._border and self.name:
            skin.deep_well(pen, view.rect, skin.TEXTAREA)
        self._draw_text(view, pen)

    def _draw_line(self, pen: Pen, text: str, corner: Point, height: int) -> None:
        pen.text(read_colors(text), corner, self._font, self._color)


_wrapped = lru_cache(maxsize=32)(wrap_input)

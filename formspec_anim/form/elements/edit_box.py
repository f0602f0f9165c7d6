"""The widgets that text is typed into."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from formspec_anim.base.color import WHITE
from formspec_anim.base.geometry import Point, Rect, clamp, div
from formspec_anim.form.elements.editing import Draft, Lines, edited
from formspec_anim.form.elements.labels import alignment
from formspec_anim.form.elements.scrollbar import Bar, Range, overflow
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.pen import Align, Pen
from formspec_anim.form.layout.state import Event, State
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.media.text.styled import Styled, read_colors
from formspec_anim.media.text.wrap import wrap_input
from formspec_anim.syntax.signature import Typed

_CARET = "_"
_INSET = (3, 1)
_CLICK_LEAD = 3  # pixels that a click counts further to the right


def _offset(align: Align, room: int, length: int) -> int:
    return {"start": 0, "center": div(room, 2) - length // 2, "end": room - length}[align]


class _Typed(NamedTuple):
    text: str
    cursor: int
    scroll: int  # to the side


class EditBox(Widget):
    role = "input"
    secret = False

    def __init__(
        self, element: Typed, rect: Rect, name: str, text: str, style: Style, client: Client
    ) -> None:
        super().__init__(element, rect, name, noclip=style.flag("noclip"))
        self.text, self._client = text, client
        self._font, self._color = client.fonts.get(style.face), style.color("textcolor", WHITE)
        self._border, self._align = style.flag("border", True), alignment(style)

    @property
    def writable(self) -> bool:
        return bool(self.name) or self.secret

    @property
    def can_be_given_focus(self) -> bool:
        return self.writable

    def text_in(self, state: State) -> str:
        return state.value(self.key, _Typed(self.text, 0, 0)).text

    def field(self, state: State, time: int) -> str | None:
        return self.text_in(state) if self.writable else None

    def texts(self, state: State) -> list[str]:
        return [] if self.secret else [self.text_in(state)]

    def keyed(self, view: View, keys: str) -> State | None:
        if not self.writable:
            return None
        if not keys:
            return view.state
        draft = self._draft(view)
        for index, run in enumerate(keys.split("\b")):
            draft = draft.erased(draft.cursor - 1) if index else draft
            if text := run if isinstance(self, TextBox) else run.replace("\n", ""):
                draft = draft.inserted(text)
        return self._showing(view, draft)

    def stroke(self, view: View, key: Keystroke) -> State | None:
        draft = self._draft(view)
        if key.ctrl and key.name in ("c", "x", "v"):
            return self._clipboard(view, draft, key.name)
        if key.name in ("enter", "space") and not key.ctrl:
            if key.name == "enter" and isinstance(self, LineBox):
                return view.state._replace(event=Event(self.key, None, "enter"))
            return self.keyed(view, "\n" if key.name == "enter" else " ") or view.state
        if (new := edited(draft, key, self._lines(draft.text), self._page(view))) is None:
            return None
        return self._showing(view, new) if self.writable or new.text == draft.text else view.state

    def _clipboard(self, view: View, draft: Draft, letter: str) -> State:
        if letter == "v":
            return self.keyed(view, view.state.clipboard) or view.state
        if self.secret or not draft.selected:
            return view.state
        cuts = letter == "x" and self.writable
        state = self._showing(view, draft.inserted("")) if cuts else view.state
        return state._replace(clipboard=draft.selected)

    def press(self, view: View) -> State:
        at = self._under_pointer(view)
        return self._showing(view, Draft(self.text_in(view.state), at, (at, at)))

    def move(self, view: View) -> State:
        if not view.held:
            return view.state
        at = self._under_pointer(view)
        return self._showing(view, Draft(self.text_in(view.state), at, (view.state.marks[0], at)))

    def double_click(self, view: View) -> State:
        return self._showing(view, self._draft(view).with_word_selected())._replace(held=None)

    def _typed(self, view: View) -> _Typed:
        raise NotImplementedError

    def _lines(self, text: str) -> Lines:
        return Lines([text])

    def _page(self, view: View) -> int | None:
        return None

    def _rows(self, view: View, count: int) -> tuple[int, int]:
        """The top of the first of so many lines, and the height of each."""
        raise NotImplementedError

    def _frame(self, rect: Rect, state: State | None = None) -> Rect:
        return rect.inset(*_INSET) if self._border else rect

    def _indent(self, frame: Rect, line: str) -> int:
        if self.secret or self._align[0] == "start":
            return 0
        return _offset(self._align[0], frame.width, self._font.measure(line)[0])

    def _draft(self, view: View) -> Draft:
        return Draft(*self._typed(view)[:2], view.state.marks if view.focused else (0, 0))

    def _showing(self, view: View, draft: Draft) -> State:
        """The state that has this draft, scrolled to its cursor."""
        lines, frame = self._lines(draft.text), self._frame(view.rect, view.state)
        number, column = lines.locate(draft.cursor)
        line, font = lines.texts[number], self._font
        x = self._indent(frame, line) + font.width(line[:column])
        scroll = self._typed(view).scroll if font.width(line) >= frame.width else 0
        scroll = x if x < scroll else max(scroll, x + font.width(_CARET) - frame.width)
        return view.with_value(_Typed(draft.text, draft.cursor, scroll))._replace(marks=draft.marks)

    def _under_pointer(self, view: View) -> int:
        (x, y), typed = view.pointer, self._typed(view)
        lines, frame = self._lines(typed.text), self._frame(view.rect, view.state)
        top, height = self._rows(view, len(lines.texts))
        number = clamp((y - top - 1) // height, 0, len(lines.texts) - 1)
        line, font = lines.texts[number], self._font
        x += _CLICK_LEAD - frame.left - self._indent(frame, line) + typed.scroll
        for column, char in enumerate(line):
            x -= font.width(char) + (font.kerning[line[column - 1], char] if column else 0)
            if x <= 0:
                return lines.starts[number] + column
        return lines.starts[number] + len(line)

    def _draw_text(self, view: View, pen: Pen) -> None:
        typed, frame = self._typed(view), self._frame(view.rect, view.state)
        lines = Lines(["*" * len(typed.text)]) if self.secret else self._lines(typed.text)
        top, height = self._rows(view, len(lines.texts))
        pen, font = pen.within(frame), self._font
        first = max((pen.clip.top - top) // height, 0)
        last = min((pen.clip.bottom - top) // height + 1, len(lines.texts))
        for number in range(first, last):
            line = lines.texts[number]
            corner = frame.left + self._indent(frame, line) - typed.scroll, top + number * height
            self._draw_line(pen, line, corner, height)
            for start, text, selected in self._marked(view, lines, number) if view.focused else ():
                x = corner[0] + font.width(line[:start] + text[:1]) - font.width(text[:1])
                if selected:
                    right = corner[0] + font.width(line[: start + len(text)])
                    pen.fill(Rect(x, corner[1], right, corner[1] + height), skin.SELECTION)
                self._draw_line(pen, text, (x, corner[1]), height)

    def _marked(self, view: View, lines: Lines, number: int) -> Iterator[tuple[int, str, bool]]:
        """What is drawn over a line, each from its column: the selection, then the cursor."""
        draft = self._draft(view)
        if draft.selected:
            start, end = (max(mark - lines.starts[number], 0) for mark in sorted(draft.marks))
            if part := lines.texts[number][start:end]:
                yield start, part, True
        if view.state.caret and self.writable:
            line, column = lines.locate(draft.cursor)
            if line == number:
                yield column, _CARET, False

    def _draw_line(self, pen: Pen, text: str, corner: Point, height: int) -> None:
        pen.caption(Styled(text), Rect.at(corner, (0, height)), self._font, self._color)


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
        return frame.top + (_offset("center", frame.height, height) if self.secret else 0), height

    def _typed(self, view: View) -> _Typed:
        if self.key in view.state.values:
            return view.value(_Typed("", 0, 0))
        return _Typed(self.text, len(self.text), self._first_scroll(view))

    def _first_scroll(self, view: View) -> int:
        """Keeps the cursor in sight. Until the box changes or moves, as if it had no style."""
        font, room = self._client.font, view.rect.inset(*_INSET).width
        if any(view.growth):
            font, room = self._font, self._frame(view.rect).width
            if self._align[0] != "start":
                return 0
        return max(font.measure(self.text)[0] + font.width(_CARET) - room, 0)


class TextBox(EditBox):
    """Without a name it is read-only, and has no background."""

    scrollbar: Bar

    def _typed(self, view: View) -> _Typed:
        return view.value(_Typed(self.text, 0, 0))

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
        top = frame.top + _offset(valign, frame.height, count * height)
        return top - self.scrollbar.position(view.state), height

    def _showing(self, view: View, draft: Draft) -> State:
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

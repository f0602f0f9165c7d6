"""The base of all text inputs, with their reactions to keys and the mouse."""

from collections.abc import Iterator
from typing import NamedTuple

from formspec_anim.base.color import WHITE
from formspec_anim.base.geometry import Point, Rect, clamp, div
from formspec_anim.form.elements.editing import EditedText, Lines, edited
from formspec_anim.form.elements.labels import alignment
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.pen import Align, Pen
from formspec_anim.form.layout.state import Event, State
from formspec_anim.form.layout.style import Style
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.media.text.styled import Styled
from formspec_anim.syntax.signature import Typed

CARET = "_"
INSET = (3, 1)
_CLICK_LEAD = 3  # pixels that a click counts further to the right


def offset(align: Align, room: int, length: int) -> int:
    return {"start": 0, "center": div(room, 2) - length // 2, "end": room - length}[align]


class Contents(NamedTuple):
    text: str
    cursor: int
    scroll: int  # to the side


class EditBox(Widget):
    role = "input"
    secret = False
    multiline = False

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

    def is_tab_stop(self, state: State) -> bool:
        return self.writable

    def text_in(self, state: State) -> str:
        return state.value(self.key, Contents(self.text, 0, 0)).text

    def field(self, state: State, time: int) -> str | None:
        return self.text_in(state) if self.writable else None

    def texts(self, state: State) -> list[str]:
        return [] if self.secret else [self.text_in(state)]

    def look(self, view: View) -> object:
        state = view.state
        return state.values, view.focused and (state.caret, state.marks)

    def keyed(self, view: View, keys: str) -> State | None:
        if not self.writable:
            return None
        if not keys:
            return view.state
        draft = self._draft(view)
        for index, run in enumerate(keys.split("\b")):
            draft = draft.erased(draft.cursor - 1) if index else draft
            if text := run if self.multiline else run.replace("\n", ""):
                draft = draft.inserted(text)
        return self._showing(view, draft)

    def stroke(self, view: View, key: Keystroke) -> State | None:
        draft = self._draft(view)
        if key.ctrl and key.name in ("c", "x", "v"):
            return self._clipboard(view, draft, key.name)
        if key.name in ("enter", "space") and not key.ctrl:
            if key.name == "enter" and not self.multiline:
                return view.state._replace(event=Event(self.key, None, "enter"))
            return self.keyed(view, "\n" if key.name == "enter" else " ") or view.state
        if (new := edited(draft, key, self._lines(draft.text), self._page(view))) is None:
            return None
        return self._showing(view, new) if self.writable or new.text == draft.text else view.state

    def _clipboard(self, view: View, draft: EditedText, letter: str) -> State:
        if letter == "v":
            pasted = view.state.clipboard if self.writable else ""  # with its line breaks
            return self._showing(view, draft.inserted(pasted)) if pasted else view.state
        if self.secret or not draft.selected:
            return view.state
        cuts = letter == "x" and self.writable
        state = self._showing(view, draft.inserted("")) if cuts else view.state
        return state._replace(clipboard=draft.selected)

    def press(self, view: View) -> State:
        at = self._under_pointer(view)
        return self._showing(view, EditedText(self.text_in(view.state), at, (at, at)))

    def move(self, view: View) -> State:
        if not view.held:
            return view.state
        at = self._under_pointer(view)
        return self._showing(
            view, EditedText(self.text_in(view.state), at, (view.state.marks[0], at))
        )

    def double_click(self, view: View) -> State:
        return self._showing(view, self._draft(view).with_word_selected())._replace(held=None)

    def _contents(self, view: View) -> Contents:
        raise NotImplementedError

    def _lines(self, text: str) -> Lines:
        return Lines([text])

    def _page(self, view: View) -> int | None:
        return None

    def _rows(self, view: View, count: int) -> tuple[int, int]:
        """Return the top of the first of `count` lines, and the height of each."""
        raise NotImplementedError

    def _frame(self, rect: Rect, state: State | None = None) -> Rect:
        return rect.inset(*INSET) if self._border else rect

    def _indent(self, frame: Rect, line: str) -> int:
        if self.secret or self._align[0] == "start":
            return 0
        return offset(self._align[0], frame.width, self._font.measure(line)[0])

    def _draft(self, view: View) -> EditedText:
        return EditedText(*self._contents(view)[:2], view.state.marks if view.focused else (0, 0))

    def _showing(self, view: View, draft: EditedText) -> State:
        """Return the state with this text in the box, scrolled to its cursor."""
        lines, frame = self._lines(draft.text), self._frame(view.rect, view.state)
        number, column = lines.locate(draft.cursor)
        line, font = lines.texts[number], self._font
        x = self._indent(frame, line) + font.measure(line[:column])[0]
        scroll = self._contents(view).scroll if font.width(line) >= frame.width else 0
        scroll = x if x < scroll else max(scroll, x + font.width(CARET) - frame.width)
        return view.with_value(Contents(draft.text, draft.cursor, scroll))._replace(
            marks=draft.marks
        )

    def _under_pointer(self, view: View) -> int:
        (x, y), contents = view.pointer, self._contents(view)
        lines, frame = self._lines(contents.text), self._frame(view.rect, view.state)
        top, height = self._rows(view, len(lines.texts))
        number = clamp((y - top - 1) // height, 0, len(lines.texts) - 1)
        line, font = lines.texts[number], self._font
        x += _CLICK_LEAD - frame.left - self._indent(frame, line) + contents.scroll
        for column, char in enumerate(line):
            x -= font.width(char) + (font.kerning[line[column - 1], char] if column else 0)
            if x <= 0:
                return lines.starts[number] + column
        return lines.starts[number] + len(line)

    def _draw_text(self, view: View, pen: Pen) -> None:
        contents, frame = self._contents(view), self._frame(view.rect, view.state)
        lines = Lines(["*" * len(contents.text)]) if self.secret else self._lines(contents.text)
        top, height = self._rows(view, len(lines.texts))
        pen, font = pen.within(frame), self._font
        first = max((pen.clip.top - top) // height, 0)
        last = min((pen.clip.bottom - top) // height + 1, len(lines.texts))
        for number in range(first, last):
            line = lines.texts[number]
            corner = frame.left + self._indent(frame, line) - contents.scroll, top + number * height
            self._draw_line(pen, line, corner, height)
            for start, text, selected in self._marked(view, lines, number) if view.focused else ():
                x = corner[0] + font.width(line[:start] + text[:1]) - font.width(text[:1])
                if selected:
                    right = corner[0] + font.width(line[: start + len(text)])
                    pen.fill(Rect(x, corner[1], right, corner[1] + height), skin.SELECTION)
                self._draw_line(pen, text, (x, corner[1]), height)

    def _marked(self, view: View, lines: Lines, number: int) -> Iterator[tuple[int, str, bool]]:
        """Yield the selection and the cursor on a line, as (column, text, is selection)."""
        draft = self._draft(view)
        if draft.selected:
            start, end = (max(mark - lines.starts[number], 0) for mark in sorted(draft.marks))
            if part := lines.texts[number][start:end]:
                yield start, part, True
        if view.state.caret and self.writable:
            line, column = lines.locate(draft.cursor)
            if line == number:
                yield column, CARET, False

    def _draw_line(self, pen: Pen, text: str, corner: Point, height: int) -> None:
        pen.caption(Styled(text), Rect.at(corner, (0, height)), self._font, self._color)

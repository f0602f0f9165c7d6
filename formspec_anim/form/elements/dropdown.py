"""dropdown[]."""

from typing import Annotated, NamedTuple

from formspec_anim.base.geometry import Point, Rect, clamp
from formspec_anim.form.elements.scrollbar import Range, Slider
from formspec_anim.form.keys import Keystroke, row_after
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import Event, State
from formspec_anim.form.layout.widget import Chooser, View
from formspec_anim.media.text.styled import Styled
from formspec_anim.syntax.kinds import Entries, Flag, MaybeInteger, Name, Numbers, Position
from formspec_anim.syntax.signature import Since

_ROWS = 5


class Dropdown(BaseElement):
    """One of several entries. Its size is `W`, or `W,H` in real coordinates."""

    names = ("dropdown",)
    pos: Position
    size: Numbers
    name: Name
    entries: Entries
    selected: MaybeInteger
    index_event: Annotated[Flag, Since(4)] = False

    def place(self, form: Builder) -> None:
        if form.grid.real and len(self.size) > 2:
            message = "the size of dropdown[] must be one or two numbers; the client drops it"
            form.report("bad-parameter", "error", message, self.argument("size").span)
            return
        rect = form.grid.dropdown(self.pos, (self.size[0], (*self.size, 1.0)[1]))
        noclip = form.styles.style(self.name, "dropdown").flag("noclip")
        box = form.add(ComboBox(self, rect, self.name, noclip=noclip))
        box.client, box.entries = form.client, [form.client.plain(each) for each in self.entries]
        known = self.selected is not None and 0 <= self.selected <= len(self.entries)
        box.first = _Choice((self.selected or 0) - 1 if known else 0)


class _Choice(NamedTuple):
    selected: int  # -1 for none
    marked: int = -1  # in the open list
    scroll: int = 0


class ComboBox(Chooser):
    role = "control"
    element: Dropdown
    client: Client
    first: _Choice

    @property
    def _row_height(self) -> int:
        return self.client.font.line_height + 4

    @property
    def _hidden(self) -> int:
        return max(len(self.entries) - _ROWS, 0) * self._row_height

    def _button(self, view: View) -> Rect:
        inner = view.rect.inset(2, 2)
        return inner._replace(left=inner.right - self.client.scrollbar_width)

    def _list(self, view: View) -> Rect:
        """Return the open list's box: below the dropdown, or above if there is no room."""
        height, rect = min(len(self.entries), _ROWS) * self._row_height, view.rect
        fits = rect.bottom + height <= self.client.window.bottom
        return Rect.at(
            (rect.left, rect.bottom if fits else rect.top - height), (rect.width, height)
        )

    def _in_list(self, view: View, point: Point) -> bool:
        return view.state.open == self.key and self._list(view).holds(point)

    def focus_box(self, view: View) -> Rect:
        return self._list(view) if view.state.open == self.key else view.clip

    def holds(self, view: View, point: Point) -> bool:
        return super().holds(view, point) or self._in_list(view, point)

    def draw(self, view: View, pen: Pen) -> None:
        choice, button = view.value(self.first), self._button(view)
        skin.flat_well(pen, view.rect, skin.BEVEL.light)
        skin.button(pen, button, pressed=view.held and button.holds(view.pointer))
        skin.arrow(pen.within(button), button.center, "down")
        shown = view.rect.inset(2, 2)._replace(right=button.left)
        if view.focused:
            pen.fill(shown, skin.SELECTION)
        if choice.selected >= 0:
            pen.within(shown).caption(
                Styled(self.entries[choice.selected]), shown, self.client.font
            )
        if view.state.open == self.key:
            self._draw_list(pen.unclipped(), self._list(view), choice)

    def _draw_list(self, pen: Pen, rect: Rect, choice: _Choice) -> None:
        skin.flat_well(pen, rect, skin.BEVEL.light)
        right = rect.right - (self.client.scrollbar_width if self._hidden else 0)
        rows, height = pen.within(rect.inset(1, 1)._replace(right=right)), self._row_height
        for index in range(len(self.entries))[choice.scroll // height :][: _ROWS + 1]:
            top = rect.top + index * height - choice.scroll
            row = Rect(rect.left + 1, top, right, top + height)
            if index == choice.marked:
                rows.fill(row, skin.SELECTION)
            rows.caption(Styled(self.entries[index]), row.moved(6, 0), self.client.font)
        if self._hidden:
            Slider(rect._replace(left=right), Range(0, self._hidden), choice.scroll).draw(pen)

    def _scrolled_to(self, choice: _Choice, index: int) -> _Choice:
        top = (index if index >= 0 else len(self.entries)) * self._row_height
        scroll = clamp(choice.scroll, top - (_ROWS - 1) * self._row_height, top)
        return choice._replace(scroll=clamp(scroll, 0, self._hidden))

    def _opened(self, view: View) -> State:
        selected = view.value(self.first).selected
        choice = self._scrolled_to(_Choice(selected, selected), selected)
        return view.with_value(choice).with_focus(self.key)._replace(open=self.key)

    def _value(self, index: int) -> str | None:
        if not 0 <= index < len(self.entries):
            return None
        return str(index + 1) if self.element.index_event else self.element.entries[index]

    def field(self, state: State, time: int) -> str | None:
        return self._value(state.value(self.key, self.first).selected)

    def texts(self, state: State) -> list[str]:
        selected = state.value(self.key, self.first).selected
        return list(
            self.entries if state.open == self.key else self.entries[selected : selected + 1]
        )

    def _chosen(self, view: View, index: int) -> State:
        event = Event(self.key, self._value(index))
        return view.with_value(_Choice(index))._replace(open=None, event=event)

    def _marking(self, view: View, index: int) -> State:
        choice = view.value(self.first)._replace(marked=index)
        return view.with_value(self._scrolled_to(choice, index))

    def stroke(self, view: View, key: Keystroke) -> State | None:
        choice, is_open = view.value(self.first), view.state.open == self.key
        if key.name in ("enter", "space"):
            return self._chosen(view, choice.marked) if is_open else self._opened(view)
        count = len(self.entries)
        row = choice.marked if is_open else choice.selected
        if (index := row_after(key, row, count, _ROWS if is_open else count)) is None:
            return None
        if is_open:
            return self._marking(view, index)
        return view.state if index == row else self._chosen(view, index)

    def seek(self, view: View, start: str) -> State | None:
        if view.state.open != self.key:
            return None
        count, marked = len(self.entries), view.value(self.first).marked
        first = max(marked + (len(start) == 1), 0)  # more letters may still fit the marked one
        for index in (each % count for each in range(first, first + count)):
            if self.entries[index].lower().startswith(start.lower()):
                return self._marking(view, index)
        return view.state

    def spare_wheel(self, view: View, notches: int) -> State | None:
        selected = view.value(self.first).selected
        index = clamp(selected + notches, 0, len(self.entries) - 1)
        return view.state if index == selected or not notches else self._chosen(view, index)

    def move(self, view: View) -> State:
        if not self._in_list(view, view.pointer):
            return view.state
        choice = view.value(self.first)
        row = (view.pointer[1] - self._list(view).top - 1 + choice.scroll) // self._row_height
        return view.with_value(choice._replace(marked=clamp(row, 0, len(self.entries) - 1)))

    def press(self, view: View) -> State:
        if view.state.open or self._button(view).holds(view.pointer):
            return view.state
        return self._opened(view)

    def release(self, view: View) -> State:
        if self._in_list(view, view.pointer):
            return self._chosen(view, view.value(self.first).marked)
        if self._button(view).holds(view.pointer):
            return view.state._replace(open=None) if view.state.open else self._opened(view)
        return view.state

    def wheel(self, view: View, notches: int) -> State | None:
        if view.state.open != self.key:
            return None
        choice = view.value(self.first)
        scroll = clamp(choice.scroll + notches * (self._row_height // 2), 0, self._hidden)
        return view.with_value(choice._replace(scroll=scroll))

    def reveal(self, view: View, index: int) -> tuple[State, Point]:
        if view.state.open != self.key:
            view = view._replace(state=self._opened(view))
        choice, rect = self._scrolled_to(view.value(self.first), index), self._list(view)
        y = rect.top + index * self._row_height - choice.scroll + self._row_height // 2
        return view.with_value(choice), (rect.left + rect.width // 3, y)

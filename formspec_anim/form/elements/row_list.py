"""The widget of table[] and textlist[]."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Point, Rect, clamp
from formspec_anim.form.elements.scrollbar import Bar, Range, overflow
from formspec_anim.form.elements.table_rows import Cell, Row, row_height
from formspec_anim.form.keys import Keystroke, row_after
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import Chooser, Draw, View
from formspec_anim.media.text.styled import Styled
from formspec_anim.paint.ops import Look

if TYPE_CHECKING:
    from formspec_anim.media.text.font import Font


class Colors(NamedTuple):
    """A table's colours, named as in tableoptions[]."""

    color: Color = WHITE
    background: Color = skin.BEVEL.light
    highlight: Color = skin.SELECTION
    highlight_text: Color = WHITE


class Selection(NamedTuple):
    row: int  # -1 for none
    closed: frozenset[int]  # the tree's rows whose children are hidden


class RowList(Chooser):
    role = "table"
    scrollbar: Bar

    def fill(
        self,
        rows: list[Row],
        font: Font,
        colors: Colors,
        *,
        border: bool,
        open_depth: int,
        selected: int,
    ) -> None:
        self._rows, self._font, self._colors, self._border = rows, font, colors, border
        self._height = row_height(font)
        self.entries = [row.text for row in rows]
        self._parents = {i for i, row in enumerate(rows[:-1]) if row.depth < rows[i + 1].depth}
        closed = frozenset(i for i in self._parents if rows[i].depth >= open_depth)
        row = clamp(selected - 1, -1, len(rows) - 1)
        self.first, self._given = Selection(row, self._opened_to(row, closed)), selected

    def _opened_to(self, row: int, closed: frozenset[int]) -> frozenset[int]:
        ancestors = {row}
        for index in reversed(range(max(row, 0))):
            if self._rows[index].depth < self._rows[row].depth:
                ancestors.add(row := index)
        return closed - (ancestors - {max(ancestors)})

    def _visible(self, selection: Selection) -> list[int]:
        visible, hidden_below = [], None
        for index, row in enumerate(self._rows):
            if hidden_below is None or row.depth <= hidden_below:
                visible.append(index)
                hidden_below = row.depth if index in selection.closed else None
        return visible

    def rows_in(self, state: State) -> list[int]:
        """List the rows that no closed row of a tree hides."""
        return self._visible(state.value(self.key, self.first))

    def texts(self, state: State) -> list[str]:
        return [text for index in self.rows_in(state) for text in self._rows[index].texts]

    def resumed(self, state: State, old: RowList, old_state: State) -> State:
        """Take over the open rows, selection and scrolling of the table that this replaces."""
        before = old_state.value(old.key, old.first)
        closed = frozenset(self._parents - (old._parents - before.closed))
        row = min(before.row, len(self._rows) - 1)
        scroll, closed = old.scrollbar.position(old_state), self._opened_to(row, closed)
        selection = Selection(row, closed)
        if self._given and self.first.row != row:  # the form's own selection wins
            selection = Selection(self.first.row, self._opened_to(self.first.row, closed))
            scroll = self.scroll_to(selection, selection.row, scroll, self.scrollbar.step)
        return state.with_value(self.key, selection).with_value(self.scrollbar.key, scroll)

    def range_in(self, state: State) -> Range | None:
        rows = self._visible(state.value(self.key, self.first))
        return overflow(len(rows) * self._height, self.rect.height)

    def scroll_to(self, selection: Selection, row: int, scroll: int, height: int) -> int:
        """Return the nearest scroll position at which a row shows."""
        if row < 0:
            return scroll
        top = self._visible(selection).index(row) * height
        return top if scroll > top else max(scroll, top + height - self.rect.height)

    def draw(self, view: View, pen: Pen) -> None:
        colors, selection, rect = self._colors, view.value(self.first), view.rect
        if self._border:
            skin.flat_well(pen, rect, colors.background)
        else:
            pen.fill(rect, colors.background)
        inner = rect.inset(1, 1)
        if self.range_in(view.state):
            rect = rect._replace(right=rect.right - pen.client.scrollbar_width)
            inner = inner._replace(right=rect.right + view.growth[0])  # up to the scrollbar
        pen, visible = pen.within(inner), self._visible(selection)
        top = rect.top - self.scrollbar.position(view.state)
        first, last = ((y - top) // self._height for y in (pen.clip.top, pen.clip.bottom - 1))
        for place in range(max(first, 0), min(last + 1, len(visible))):
            index = visible[place]
            line = Rect.at((rect.left, top + place * self._height), (rect.width, self._height))
            if chosen := index == selection.row:
                pen.fill(line, colors.highlight)
            sign = "+" if index in selection.closed else "-" if index in self._parents else ""
            for cell in self._rows[index].cells:
                color = cell.color or (colors.highlight_text if chosen else colors.color)
                self._draw_cell(pen, cell, line.moved(cell.x, 0), color, sign)

    def _draw_cell(self, pen: Pen, cell: Cell, rect: Rect, color: Color, sign: str) -> None:
        if cell.type == "image":
            top = rect.top + max(rect.height - cell.size[1], 0) // 2
            pen.picture(Rect.at((rect.left, top), cell.size), Look(cell.content))
        else:
            text = sign if cell.type == "tree" else cell.content
            pen.caption(Styled(text), rect, self._font, color)

    def _under_pointer(self, view: View) -> tuple[int, Cell | None]:
        """Return the row nearest to the pointer, and the cell if the pointer is on one."""
        visible = self._visible(view.value(self.first))
        x, y = view.pointer[0] - view.rect.left - 1, view.pointer[1] - view.rect.top - 1
        place = (y + self.scrollbar.position(view.state)) // self._height
        if not 0 <= place < len(visible):
            return (visible[0 if place < 0 else -1] if visible else -1), None
        cells = self._rows[visible[place]].cells
        return visible[place], next((cell for cell in cells if cell.start <= x <= cell.end), None)

    def _showing(self, view: View, selection: Selection, row: int) -> State:
        scroll = self.scroll_to(selection, row, self.scrollbar.position(view.state), self._height)
        return view.with_value(selection).with_value(self.scrollbar.key, scroll)

    def _selecting(self, view: View, row: int, column: int = 0, *, double: bool = False) -> State:
        selection = view.value(self.first)
        state = self._showing(view, selection._replace(row=row), row)
        if row == selection.row and not column and not double:
            return state
        value = f"{'DCL' if double else 'CHG'}:{row + 1}"
        value += f":{column}" if self.element.node.name == "table" else ""
        return view.sending(value if row >= 0 else "INV", state)

    def _folded(self, state: State, row: int) -> State:
        """Open or close a row of a tree. A selection that this hides is lost."""
        if row not in self._parents:
            return state
        selection = state.value(self.key, self.first)
        selection = selection._replace(closed=selection.closed ^ {row})
        if selection.row not in self._visible(selection):
            selection = selection._replace(row=-1)
        return state.with_value(self.key, selection)

    def press(self, view: View) -> State:
        row, cell = self._under_pointer(view)
        if cell and cell.type == "tree":
            return self._folded(view.state, row)
        return self._selecting(view, row, cell.column if cell else 0)

    def double_click(self, view: View) -> State:
        row, cell = self._under_pointer(view)
        if cell and cell.type == "tree":
            return view.state
        return self._folded(
            self._selecting(view, row, cell.column if cell else 0, double=True), row
        )

    def move(self, view: View) -> State:
        return self._selecting(view, self._under_pointer(view)[0]) if view.held else view.state

    def wheel(self, view: View, notches: int) -> State | None:
        scroll = self.scrollbar.position(view.state) + notches * (3 * self._height // 2)
        return view.state.with_value(self.scrollbar.key, scroll)

    def stroke(self, view: View, key: Keystroke) -> State | None:
        row, rows = view.value(self.first).row, self.rows_in(view.state)
        if key.name in ("enter", "space"):
            return view.sending("INV") if row < 0 else self._selecting(view, row, double=True)
        if key.name in ("left", "right"):
            return (
                self._sideways(view, row, opening=key.name == "right") if row >= 0 else view.state
            )
        now, page = rows.index(row) if row in rows else -1, self.rect.height // self._height
        if (place := row_after(key, now, len(rows), page)) is None:
            return None
        return self._selecting(view, rows[place]) if rows else view.state

    def _sideways(self, view: View, row: int, *, opening: bool) -> State:
        """Open or close a row. If it is so already, select its child or its parent."""
        is_open = row in self._parents and row not in view.value(self.first).closed
        if is_open != opening:
            return self._folded(view.state, row)
        above = (i for i in reversed(range(row)) if self._rows[i].depth < self._rows[row].depth)
        return self._selecting(view, row + 1 if opening else next(above, row))

    def seek(self, view: View, start: str) -> State | None:
        row, rows = view.value(self.first).row, self.rows_in(view.state)
        place = rows.index(row) if row in rows else 0
        for index in rows[place + 1 :] + rows[:place]:
            if any(text.lower().startswith(start.lower()) for text in self._rows[index].texts):
                return self._selecting(view, index)
        return view.state

    def reveal(self, view: View, index: int) -> tuple[State, Point]:
        selection = view.value(self.first)
        selection = selection._replace(closed=self._opened_to(index, selection.closed))
        state = self._showing(view, selection, index)
        top = self._visible(selection).index(index) * self._height - self.scrollbar.position(state)
        signs = [cell.end + 2 for cell in self._rows[index].cells if cell.type == "tree"]
        x = max([view.rect.width // 3, *signs])
        return state, (view.rect.left + x, view.rect.top + top + self._height // 2)

    def tooltip(self, view: View) -> Draw | None:
        cell = self._under_pointer(view)[1]
        if not (cell and cell.tooltip and view.state.rested):
            return None

        def draw(view: View, pen: Pen) -> None:
            text, font, (x, y) = pen.client.styled(cell.tooltip), pen.client.font, view.pointer
            (width, height), window = font.measure(text.text), pen.client.window
            corner = clamp(x, 0, window.right - width - 4), max(y - height - 1, 0)
            rect = Rect.at(corner, (width + 4, height))
            skin.flat_well(pen, rect, Color(255, 255, 225, 200))
            pen.within(rect).text(text, (rect.left + 2, rect.top), font, Color(0, 0, 0, 200))

        return draw

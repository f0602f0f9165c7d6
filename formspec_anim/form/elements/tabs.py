"""tabheader[]."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated, NamedTuple

from formspec_anim.base.color import WHITE, Color
from formspec_anim.base.geometry import Point, Rect, Size, div
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import Chooser, View
from formspec_anim.media.text.styled import Styled
from formspec_anim.syntax.kinds import Entries, ExactlyTrue, Integer, Kind, Name, Numbers, Position
from formspec_anim.syntax.signature import Since

_UnlessFalse = Annotated[bool, Kind("true or false", lambda raw: raw != "false")]


class TabHeader(BaseElement):
    """A row of tabs. The position is its bottom left."""

    names = ("tabheader",)
    refused_counts = (5,)
    pos: Position
    name: Name
    captions: Entries
    current: Integer
    transparent: ExactlyTrue = False
    draw_border: _UnlessFalse = True

    def place(self, form: Builder) -> None:
        _add_tabs(form, self, form.rect.width, 2 * form.units.half_button)


class SizedTabHeader(BaseElement):
    """A row of tabs with a size, `H` or `W,H`. It needs real coordinates."""

    names = ("tabheader",)
    since = Since(1)
    pos: Position
    size: Numbers
    name: Name
    captions: Entries
    current: Integer
    transparent: ExactlyTrue
    draw_border: _UnlessFalse

    def place(self, form: Builder) -> None:
        if not form.grid.real:
            message = "a tabheader[] with a size needs real coordinates; the client drops it"
            form.report("parameter-count", "error", message, self.node.span)
        elif len(self.size) > 2:
            message = "the size of tabheader[] must be one or two numbers; the client drops it"
            form.report("bad-parameter", "error", message, self.argument("size").span)
        else:
            width, height = form.grid.in_slots((self.size[0], self.size[-1]))
            _add_tabs(form, self, width if len(self.size) == 2 else form.rect.width, height)


def _add_tabs(form: Builder, element: TabHeader | SizedTabHeader, width: int, height: int) -> None:
    style, client = form.styles.style(element.name, "tabheader"), form.client
    rect = Rect.at(form.grid.tabs(element.pos, height), (width, height))
    tabs = form.add(Tabs(element, rect, element.name, noclip=style.flag("noclip", True)))
    tabs.entries = [client.plain(caption) for caption in element.captions]
    tabs.widths = [client.font.measure(caption)[0] + 20 for caption in tabs.entries]
    tabs.color = style.color("textcolor", WHITE)
    tabs.arrow_width = min(client.scaled(15), tabs.rect.height)
    known = 1 <= element.current <= len(tabs.entries)
    tabs.first = tabs.showing(element.current - 1) if known else _Shown(0, 0)


class _Shown(NamedTuple):
    current: int
    leftmost: int


class Tabs(Chooser):
    widths: list[int]
    color: Color
    element: TabHeader | SizedTabHeader
    arrow_width: int
    first: _Shown

    @property
    def _overflows(self) -> bool:
        return 2 + sum(self.widths) > self.rect.width

    def _arrows(self, rect: Rect) -> tuple[Rect, Rect]:
        width, height = self.arrow_width, self.rect.height - 2
        x, y = rect.right - int(2.5 * width) - 1, rect.top + 3 + height // 2 - div(height, 2)
        back = Rect.at((x, y), (width, height))
        return back, back.moved(width + 1, 0)

    @property
    def _room(self) -> int:
        """The width that is left for tabs beside the arrows."""
        return self._arrows(self.rect)[0].left - self.rect.left - 4

    def showing(self, current: int) -> _Shown:
        """Select a tab and scroll it near the middle, leaving no gap at the right end."""
        if not self._overflows:
            return _Shown(current, 0)
        spare, leftmost = div(self._room, 2) - self.widths[current] // 2, current
        while leftmost > 0 and spare >= 0:
            leftmost -= 1
            spare -= self.widths[leftmost]
        if leftmost and sum(self.widths[leftmost:]) <= self._room:
            fitting = sum(total <= self._room for total in accumulate(reversed(self.widths)))
            leftmost = max(len(self.widths) - fitting, 1)
        return _Shown(current, leftmost)

    def tabs(self, view: View) -> Iterator[tuple[int, Rect]]:
        x, rect = view.rect.left + 2, Rect.at(view.rect.corner, self.rect.size)
        end = x + (self._room if self._overflows else rect.width)
        for index in range(view.value(self.first).leftmost, len(self.widths)):
            right = x + self.widths[index]
            yield index, Rect(x, rect.top + 2, min(right, end), rect.bottom + 2)
            if (x := right) > end:
                return

    def _can_scroll(self, shown: _Shown) -> tuple[bool, bool]:
        return shown.leftmost > 0, sum(self.widths[shown.leftmost :]) > self._room

    def draw(self, view: View, pen: Pen) -> None:
        shown, tabs = view.value(self.first), dict(self.tabs(view))
        if (current := tabs.pop(shown.current, None)) is not None:
            # The current tab is larger, and lies over its neighbours.
            tabs[shown.current] = current.inset(-2, 0)._replace(top=view.rect.top)
        for index, rect in tabs.items():
            skin.tab(pen, rect)
            caption = Styled(self.entries[index])
            pen.within(rect).caption(caption, rect, pen.client.font, self.color, centered=True)
        self._draw_body(pen, view.rect, current)
        if self._overflows:
            directions: tuple[skin.Direction, ...] = ("left", "right")
            arrows = zip(self._arrows(view.rect), directions, self._can_scroll(shown), strict=True)
            for rect, direction, enabled in arrows:
                skin.button(pen, rect, pressed=enabled and view.held and rect.holds(view.pointer))
                if enabled:
                    skin.arrow(pen.within(rect), rect.center, direction)

    def stretched(self, rect: Rect, growth: Size) -> Rect:
        return rect._replace(bottom=rect.bottom + growth[1])

    def _draw_body(self, pen: Pen, rect: Rect, current: Rect | None) -> None:
        """Draw the pane under the tabs. Unless stretched, only its last line shows."""
        left, _, right, bottom = rect
        top = rect.top + self.rect.height + 2
        gap = (current.left - 1, current.right) if current else (right, right)
        pen.fill(Rect(left, top - 1, gap[0], top), skin.BEVEL.light)
        pen.fill(Rect(gap[1], top - 1, right, top), skin.BEVEL.light)
        if self.element.draw_border:
            pen.fill(Rect(left, top, left + 1, bottom), skin.BEVEL.light)
            pen.fill(Rect(right - 1, top, right, bottom), skin.BEVEL.shadow)
            pen.fill(rect._replace(top=bottom - 1), skin.BEVEL.shadow)
        if not self.element.transparent:
            pen.fill(Rect(left + 1, top, right - 1, bottom - 1), skin.BEVEL.face)

    def release(self, view: View) -> State:
        shown = view.value(self.first)
        arrows = zip(self._arrows(view.rect), (-1, 1), self._can_scroll(shown), strict=True)
        for rect, step, enabled in arrows:
            if self._overflows and enabled and rect.holds(view.pointer):
                leftmost = min(shown.leftmost + step, len(self.widths) - 1)
                return view.with_value(shown._replace(leftmost=leftmost))
        for index, rect in self.tabs(view):
            if rect.holds(view.pointer):
                return self._turned_to(view, index)
        return view.state

    def _turned_to(self, view: View, index: int) -> State:
        state = view.with_value(self.showing(index))
        return (
            state
            if index == view.value(self.first).current
            else view.sending(str(index + 1), state)
        )

    def turned(self, view: View, step: int) -> State:
        """Select the next or the previous tab, as Ctrl+Tab does."""
        return self._turned_to(view, (view.value(self.first).current + step) % len(self.entries))

    def reveal(self, view: View, index: int) -> tuple[State, Point]:
        tab = dict(self.tabs(view)).get(index)
        if tab is None or tab.width < self.widths[index]:
            shown = view.value(self.first)._replace(leftmost=index)
            view = view._replace(state=view.with_value(shown))
        return view.state, dict(self.tabs(view))[index].center

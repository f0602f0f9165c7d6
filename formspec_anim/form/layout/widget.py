"""A widget is what an element leaves on the screen; a view is a widget in one state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from formspec_anim.base.geometry import Point, Rect, Size
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import Event, Key, State, T
from formspec_anim.syntax.signature import Typed

# Below formspec version 3 the client draws by kind, in this order, and not as written.
BOX_LAYER, CONTROL_LAYER, IMAGE_LAYER, ITEM_LAYER, LIST_LAYER, LABEL_LAYER, LAST_LAYER = range(7)


class View(NamedTuple):
    widget: Widget
    state: State
    rect: Rect  # in the window
    outer: Rect  # what the parent lets it draw in
    growth: Size = (0, 0)  # of the parent's content, by scrolling
    hovered: bool = False

    @property
    def clip(self) -> Rect:
        return self.rect.clipped(self.outer)

    @property
    def focused(self) -> bool:
        return self.state.focus == self.widget.key

    @property
    def held(self) -> bool:
        return self.state.held == self.widget.key

    @property
    def pointer(self) -> Point:
        return self.state.pointer or (-1, -1)

    def value(self, first: T) -> T:
        return self.state.value(self.widget.key, first)

    def with_value(self, value: object) -> State:
        return self.state.with_value(self.widget.key, value)

    def sending(self, value: str, state: State | None = None) -> State:
        """Return a state whose event tells the server that the widget has this value."""
        return (state or self.state)._replace(event=Event(self.widget.key, value))


Draw = Callable[[View, Pen], None]


class Widget:
    """The base of all widgets. Input methods return the next state; the defaults do nothing."""

    # Decides the first focus. Only a widget with a role can have the focus by set_focus[].
    role: ClassVar[Literal["", "input", "table", "button", "control"]] = ""

    def __init__(
        self,
        element: Typed,
        rect: Rect,
        name: str = "",
        *,
        noclip: bool = False,
        layer: int = CONTROL_LAYER,
        solid: bool = True,
    ) -> None:
        self.element, self.name, self.noclip, self.layer = element, name, noclip, layer
        self.solid = solid  # else the pointer goes through it
        # From its parent's corner. No widget is smaller than one pixel.
        self.rect = Rect.at(rect.corner, (max(rect.width, 1), max(rect.height, 1)))
        self.key: Key = ("", "", 0)
        self.order = 0  # as written
        self.nth = 0  # among the widgets of its element
        self.label = ""  # what the player would call it
        self.part_of: Widget | None = None
        self.children: list[Widget] = []
        self.scrollbar: Widget | None = None  # what scrolls its content

    @property
    def can_be_given_focus(self) -> bool:
        return bool(self.role)

    @property
    def takes_clicks(self) -> bool:
        """Whether it takes a left click. If not, the form does, and may move a stack."""
        return bool(self.role)

    def is_tab_stop(self, state: State) -> bool:
        return bool(self.role)

    def focus_box(self, view: View) -> Rect:
        """Return the box that is outlined when Tab gives this widget the focus."""
        return view.clip

    def field(self, state: State, time: int) -> str | None:
        """Return the value that the form sends for this widget, or None for no field."""
        return None

    def texts(self, state: State) -> list[str]:
        return [self.label]

    def draw(self, view: View, pen: Pen) -> None:
        pass

    def look(self, view: View) -> object:
        """Return all the state that `draw` reads. While it is equal, the drawing is reused."""
        state = view.state
        if view.hovered or view.held or view.focused:
            return view.hovered, state
        return state.open, state.values

    def tooltip(self, view: View) -> Draw | None:
        """Return a function that draws the hovered widget's own tooltip, if it has one."""
        return None

    def draw_carried(self, view: View, pen: Pen) -> None:
        """Draw the stack at the pointer, over the whole form and its tooltips."""

    def holds(self, view: View, point: Point) -> bool:
        return self.solid and (clip := view.clip).holds(point) and not clip.empty

    def stretched(self, rect: Rect, growth: Size) -> Rect:
        """Return the widget's box after scrolling has grown its container's content."""
        return rect

    def content(self, view: View) -> Rect:
        """Return the box that the children are placed in."""
        return view.rect

    def move(self, view: View) -> State:
        return view.state

    def press(self, view: View) -> State:
        return view.state

    def double_click(self, view: View) -> State:
        return view.state

    def release(self, view: View) -> State:
        return view.state

    def wheel(self, view: View, notches: int) -> State | None:
        """Scroll by notches toward the player, or return None to let the container scroll."""
        return self.scrollbar.scrolled(view.state, notches) if self.scrollbar else None

    def spare_wheel(self, view: View, notches: int) -> State | None:
        """React to notches of the wheel that no container has taken."""
        return None

    def scrolled(self, state: State, notches: int) -> State | None:
        """Move a scrollbar by notches. Hidden bars and other widgets return None."""
        return None

    def scroll_to_middle(self, view: View, inner: Rect) -> State:
        return view.state

    def stroke(self, view: View, key: Keystroke) -> State | None:
        """React to a key, or return None to leave it to the form."""
        return None

    def catch(self, view: View, pressed: str) -> State | None:
        """Take any key or mouse button before all else does, or return None to leave it."""
        return None

    def seek(self, view: View, start: str) -> State | None:
        """Select a list's next entry that starts with the typed letters."""
        return None

    def keyed(self, view: View, keys: str) -> State | None:
        """Type text, where `\\b` is Backspace. Return None if the widget takes no text."""
        return None


class Drawing(Widget):
    """A widget that only draws."""

    def __init__(self, element: Typed, rect: Rect, draw: Draw, name: str = "", **more: Any) -> None:
        super().__init__(element, rect, name, **more)
        self._draw = draw

    def draw(self, view: View, pen: Pen) -> None:
        self._draw(view, pen)

    def look(self, view: View) -> object:
        return None


class Chooser(Widget):
    """A widget with entries of which a click picks one: tabs, rows, a dropdown's list."""

    entries: Sequence[str]

    def texts(self, state: State) -> list[str]:
        return list(self.entries)

    def reveal(self, view: View, index: int) -> tuple[State, Point]:
        """Return the state in which an entry shows, and where to click on it."""
        raise NotImplementedError


class TipArea(Drawing):
    """An invisible area that draws a tooltip over the form while the pointer is in it."""

    # A plain tooltip gives way to any other; a rich one shows as well.
    rich: bool = False

    def draw(self, view: View, pen: Pen) -> None:
        pass

    def tooltip(self, view: View) -> Draw | None:
        return self._draw

"""scrollbar[], and the bar that lists and text areas bring along."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from formspec_anim.base.geometry import NOWHERE, Point, Rect, Size, clamp, div, f32, trunc
from formspec_anim.base.numbers import WHITESPACE, to_int
from formspec_anim.form.keys import Keystroke
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.pen import Pen
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import LAST_LAYER, View, Widget
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.kinds import Extent, Integer, Kind, Name, Position, choice
from formspec_anim.syntax.signature import REPEATED, Since, Typed

OPTIONS = {"min": 0, "max": 1000, "smallstep": 10, "largestep": 100, "thumbsize": 1}


class Range(NamedTuple):
    least: int
    most: int
    page: int = 0  # the length that the whole bar stands for; 0 gives the smallest thumb


class Slider(NamedTuple):
    """The geometry of a bar."""

    rect: Rect
    range: Range
    position: int
    horizontal: bool = False
    arrows: bool | None = None  # None: if there is room

    @property
    def _extent(self) -> tuple[int, int]:
        return self.rect.size if self.horizontal else (self.rect.height, self.rect.width)

    @property
    def _arrow_length(self) -> int:
        length, breadth = self._extent
        return breadth * (length >= 4 * breadth if self.arrows is None else self.arrows)

    def _part(self, start: int, length: int) -> Rect:
        if self.horizontal:
            return Rect.at((self.rect.left + start, self.rect.top), (length, self.rect.height))
        return Rect.at((self.rect.left, self.rect.top + start), (self.rect.width, length))

    @property
    def buttons(self) -> tuple[Rect, ...]:
        size = self._arrow_length
        return (self._part(0, size), self._part(self._extent[0] - size, size)) if size else ()

    @property
    def _travel(self) -> tuple[int, int]:
        """Return the thumb's length, and how far it can move."""
        (length, breadth), page = self._extent, self.range.page
        tray = length - 2 * self._arrow_length
        wanted = trunc(f32(f32(tray * length) / f32(page))) if page > 0 else 0
        thumb = clamp(wanted, min(breadth, length // 2), tray)
        return thumb, tray - thumb

    @property
    def thumb(self) -> Rect:
        (thumb, travel), (least, most, _) = self._travel, self.range
        if least == most:
            return NOWHERE
        moved = f32((self.position - least) * f32(travel / f32(most - least)))
        middle = trunc(f32(moved + thumb / 2)) + self._arrow_length
        return self._part(middle - div(thumb, 2), thumb)

    def position_at(self, point: Point) -> int:
        (thumb, travel), (least, most, _) = self._travel, self.range
        axis = 0 if self.horizontal else 1
        along = point[axis] - self.rect[axis] - (2 * self._arrow_length + thumb) // 2
        return clamp(trunc(along * (most - least) / max(travel, 1)) + least, least, most)

    def draw(self, pen: Pen, pointer: Point | None = None, *, held: bool = False) -> None:
        pen = pen.within(self.rect)
        pen.fill(self.rect, skin.TRAY)
        if not self.thumb.empty:
            skin.button(pen, self.thumb)
        directions: tuple[skin.Direction, ...] = (
            ("left", "right") if self.horizontal else ("up", "down")
        )
        enabled = self.range.least != self.range.most
        held &= enabled
        for rect, direction in zip(self.buttons, directions, strict=False):
            hovered = pointer is not None and rect.holds(pointer)
            gain = (skin.PRESS_GAIN if held else skin.HOVER_GAIN) if hovered else 1
            skin.button(pen, rect, skin.BEVEL.brightened(gain), pressed=hovered and held)
            if enabled:
                skin.arrow(pen.within(rect), rect.center, direction)


class Bar(Widget):
    """A scrollbar's widget. It is hidden in a state for which `range_in` returns None."""

    role = "control"
    horizontal = False
    follows_edges = False
    arrows: bool | None = None
    start = 0
    step = OPTIONS["smallstep"]
    large_step = OPTIONS["largestep"]
    owner: Widget | None = None  # that brought it along

    def __init__(
        self, element: Typed, rect: Rect, range_in: Callable[[State], Range | None], **more: Any
    ) -> None:
        super().__init__(element, rect, **more)
        self.range_in = range_in

    @property
    def length(self) -> int:
        return self.rect.width if self.horizontal else self.rect.height

    def stretched(self, rect: Rect, growth: Size) -> Rect:
        if not self.follows_edges:
            return rect
        return rect._replace(bottom=rect.bottom + growth[1]).moved(growth[0], 0)

    @property
    def can_be_given_focus(self) -> bool:
        return self.owner is None

    def is_tab_stop(self, state: State) -> bool:
        return self.part_of is None and self.range_in(state) is not None

    def field(self, state: State, time: int) -> str | None:
        return None if self.owner else f"VAL:{self.position(state)}"

    def rescale(self, new: Range) -> None:
        self.range_in = lambda _: new

    def position(self, state: State) -> int:
        least, most, _ = self.range_in(state) or Range(0, 0)
        return clamp(state.value(self.key, self.start), least, most)

    def slider(self, view: View) -> Slider | None:
        if (extent := self.range_in(view.state)) is None:
            return None
        return Slider(view.rect, extent, self.position(view.state), self.horizontal, self.arrows)

    def draw(self, view: View, pen: Pen) -> None:
        if slider := self.slider(view):
            slider.draw(pen, view.pointer if view.hovered else None, held=view.held)

    def look(self, view: View) -> object:
        return self.slider(view), view.hovered and view.pointer, view.held

    def holds(self, view: View, point: Point) -> bool:
        return super().holds(view, point) and self.range_in(view.state) is not None

    def press(self, view: View) -> State:
        if (slider := self.slider(view)) is None:
            return view.state
        if slider.thumb.holds(view.pointer):
            (x, y), (middle_x, middle_y) = view.pointer, slider.thumb.center
            return view.state._replace(grip=(x - middle_x, y - middle_y))
        for rect, step in zip(slider.buttons, (-self.step, self.step), strict=False):
            if rect.holds(view.pointer):
                return view.with_value(slider.position + step)._replace(grip=None)
        return view.with_value(slider.position_at(view.pointer))._replace(grip=(0, 0))

    def move(self, view: View) -> State:
        grip = view.state.grip
        if not (view.held and grip and (slider := self.slider(view))):
            return view.state
        x, y = view.pointer
        return view.with_value(slider.position_at((x - grip[0], y - grip[1])))

    def release(self, view: View) -> State:
        return self.move(view)

    def wheel(self, view: View, notches: int) -> State | None:
        """Scroll if the bar has the focus. Else pass the notches to its owner."""
        if view.focused:
            return self.scrolled(view.state, notches)
        return self.owner.wheel(view, notches) if self.owner else None

    def scrolled(self, state: State, notches: int) -> State | None:
        if self.range_in(state) is None:
            return None
        step = -self.step if self.horizontal else self.step  # odd, but the client does this
        return state.with_value(self.key, self.position(state) + notches * step)

    def stroke(self, view: View, key: Keystroke) -> State | None:
        least, most, _ = self.range_in(view.state) or Range(0, 0)
        back = {"up": self.step, "left": self.step, "pageup": self.large_step, "home": most - least}
        on = dict(zip(("down", "right", "pagedown", "end"), back.values(), strict=True))
        if key.name not in back | on:
            return None
        return view.with_value(
            self.position(view.state) + on.get(key.name, 0) - back.get(key.name, 0)
        )


def attach_bar(
    form: Builder,
    owner: Widget,
    range_in: Callable[[State], Range | None],
    step: int,
    *,
    layer: int = LAST_LAYER,
) -> Bar:
    """Add a scrollbar along the owner's right edge."""
    rect = owner.rect._replace(left=owner.rect.right - form.client.scrollbar_width)
    owner.scrollbar = bar = form.add(Bar(owner.element, rect, range_in, layer=layer))
    bar.step, bar.owner = step, owner
    return bar


def overflow(content: int, room: int) -> Range | None:
    return Range(0, content - room, content) if content > room else None


class Bars:
    """A form's current scrollbar options, and its first scrollbar of each name."""

    def __init__(self) -> None:
        self.options = dict(OPTIONS)
        self.arrows: bool | None = None
        self.by_name: dict[str, Bar] = {}


class ScrollbarOptions(BaseElement):
    """The range, steps, thumb and arrows of the scrollbars that follow."""

    names = ("scrollbaroptions",)
    since = Since(2)
    options: Annotated[tuple[list[str], ...], Kind("option", lambda raw: split(raw, "=")), REPEATED]

    def place(self, form: Builder) -> None:
        bars = form.shared(Bars)
        for option in self.options:
            match option:
                case ["arrows", value]:
                    bars.arrows = {"show": True, "hide": False}.get(value.strip(WHITESPACE))
                case [name, value] if name in OPTIONS:
                    bars.options[name] = to_int(value)


class Scrollbar(BaseElement):
    """A scrollbar, on its own or for a scroll_container[]."""

    names = ("scrollbar",)
    pos: Position
    size: Extent
    orientation: Annotated[str, choice("vertical", "horizontal")]
    name: Name
    value: Integer

    def place(self, form: Builder) -> None:
        bars, rect = form.shared(Bars), form.grid.box(self.pos, self.size)
        noclip = form.styles.style(self.name, "scrollbar").flag("noclip")
        bar = form.add(Bar(self, rect, lambda _: None, name=self.name, noclip=noclip))
        bar.horizontal, bar.arrows = self.orientation != "vertical", bars.arrows
        least, most, step, large_step, thumb = bars.options.values()
        bar.start, bar.step = self.value, step if step > 0 else OPTIONS["smallstep"]
        bar.large_step = large_step if large_step > 0 else OPTIONS["largestep"]
        page = div(bar.length * (most - least + 1), max(thumb, 1))
        bar.rescale(Range(least, max(most, least), page))
        bars.by_name.setdefault(self.name, bar)

"""container[] and scroll_container[]."""

import math
from typing import Annotated

from formspec_anim.base import limits
from formspec_anim.base.geometry import Rect, div, f32, trunc
from formspec_anim.form.elements.scrollbar import Bar, Bars, Range
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.widget import LAST_LAYER, View, Widget
from formspec_anim.syntax.kinds import (
    Extent,
    Kind,
    MaybeNumber,
    MisfitError,
    Pair,
    Position,
    Reference,
    choice,
    read_numbers,
)
from formspec_anim.syntax.signature import Since


def _read_offset(raw: str) -> Pair:
    if len(numbers := read_numbers(raw)) < 2:
        raise MisfitError("two numbers with a comma between them")
    return numbers[0], numbers[1]


def _open(form: Builder, element: BaseElement, offset: Pair) -> None:
    form.containers.append((element, form.grid.offset))
    limits.CONTAINER_DEPTH.enforce(len(form.containers), "the form")
    form.grid = form.grid._replace(offset=offset)


def _close(form: Builder) -> None:
    form.grid = form.grid._replace(offset=form.containers.pop()[1])


def _unmatched(form: Builder, element: BaseElement, why: str) -> None:
    message = f"{element.node.name}[] {why}, so the client ignores it"
    form.report("unmatched-container-end", "error", message, element.node.span)


class Container(BaseElement):
    """Moves all elements up to its container_end[]."""

    names = ("container",)
    uncut = True
    offset: Annotated[Pair, Kind("position", _read_offset)]

    def place(self, form: Builder) -> None:
        x, y = form.grid.offset
        _open(form, self, (f32(x + self.offset[0]), f32(y + self.offset[1])))


class ContainerEnd(BaseElement):
    """Ends a container[]."""

    names = ("container_end",)
    uncut = True

    def place(self, form: Builder) -> None:
        if not form.containers:
            _unmatched(form, self, "has no container[] to end")
            return
        if isinstance(form.containers[-1][0], ScrollContainer):
            message = "container_end[] cannot end a scroll_container[], which goes on clipping"
            advice = "write scroll_container_end[]"
            form.report("unmatched-container-end", "error", message, self.node.span, advice)
        _close(form)


class ScrollContainer(BaseElement):
    """Clips its elements, and moves them with a scrollbar[]. Its own box is always real."""

    names = ("scroll_container",)
    since = Since(3)
    pos: Position
    size: Extent
    scrollbar: Reference
    orientation: Annotated[str, choice("vertical", "horizontal")]
    factor: MaybeNumber = None
    content_padding: Annotated[MaybeNumber, Since(10)] = None

    def place(self, form: Builder) -> None:
        factor = f32(0.1) if self.factor is None else self.factor
        area = ScrollArea(self, form.grid.real_rect(self.pos, self.size), layer=LAST_LAYER)
        area.axis = {"horizontal": 0, "vertical": 1}.get(self.orientation)
        area.step = f32(factor * -form.units.slot)
        ancestors = list(form.parents)
        form.parents.append(form.add(area))
        limits.CONTAINER_DEPTH.enforce(len(form.parents), "the form")
        _open(form, self, (0.0, 0.0))
        form.finishers.append(lambda: self._connect(form, area, ancestors))

    def _connect(self, form: Builder, area: "ScrollArea", ancestors: list[Widget]) -> None:
        area.scrollbar = bar = form.shared(Bars).by_name.get(self.scrollbar)
        if bar is None or self.content_padding is None or not area.step:
            return
        clip, rect = form.rect.clipped(form.client.window), form.rect
        for widget in *ancestors, area:
            rect = widget.rect.moved(*rect.corner)
            clip = clip.clipped(rect)
        # The scrollbar is made to reach the far edge of the content.
        axis = area.axis or 0
        far = max([0, *(child.rect[axis + 2] + rect[axis] for child in area.children)])
        total = far - clip[axis] + form.grid.in_slots((self.content_padding, 0))[0]
        visible = max(clip.size[axis], 1)
        steps = f32(max(total - visible, 0) / abs(area.step))
        most = trunc(math.ceil(steps)) if math.isfinite(steps) else 0
        bar.rescale(Range(0, max(most, 0), div(total * bar.length, visible)))


class ScrollArea(Widget):
    axis: int | None
    step: float  # pixels for each unit of the scrollbar

    def wheel(self, view: View, notches: int) -> State | None:
        if self.scrollbar is None or view.state.held:
            return None
        return self.scrollbar.scrolled(view.state.with_focus(self.scrollbar.key), notches)

    def scroll_to_middle(self, view: View, inner: Rect) -> State:
        if not isinstance(bar := self.scrollbar, Bar) or not self.step:
            return view.state
        axis, clip = int(not bar.horizontal), view.clip
        if (spare := clip.size[axis] - inner.size[axis]) <= 0:
            return view.state
        steps = (clip[axis] + spare // 2 - inner[axis]) / self.step
        return view.state.with_value(
            bar.key, bar.position(view.state) + trunc(steps + math.copysign(0.5, steps))
        )

    def content(self, view: View) -> Rect:
        if self.axis is None or not isinstance(self.scrollbar, Bar):
            return view.rect
        shift = trunc(f32(self.scrollbar.position(view.state) * self.step))
        left, top, right, bottom = view.rect
        if self.axis:
            return Rect(left, top + shift, right, bottom)
        return Rect(left + shift, top, right, bottom)


class ScrollContainerEnd(BaseElement):
    """Ends a scroll_container[]."""

    names = ("scroll_container_end",)
    since = Since(3)
    uncut = True

    def place(self, form: Builder) -> None:
        if not form.parents or not form.containers:
            _unmatched(form, self, "has no scroll_container[] to end")
        elif any(form.grid.offset):
            _unmatched(form, self, "comes while a container[] inside is still open")
        else:
            form.parents.pop()
            _close(form)

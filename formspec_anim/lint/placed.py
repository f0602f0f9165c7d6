"""Where the widgets of a form lie, for the rules on layout."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.containers import ScrollArea
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.widget import Drawing, TipArea, View, Widget
from formspec_anim.lint.families import FIELDS, IMAGES, LABELS
from formspec_anim.lint.rules.structure import containers_are_broken, header_is_broken
from formspec_anim.lint.subject import Subject
from formspec_anim.media.textures.pieces import shown

FAR = 2**40
SIDES = ("left", "top", "right", "bottom")
# Their boxes are often larger than what they draw.
_ROOMY = ("checkbox", "hypertext", "model", "scroll_container")
_MOST_SLOTS = 300


class PlacedWidget(NamedTuple):
    view: View  # its `outer` is all that scrolling can bring into sight
    within: str  # what cuts it off there
    kind: str  # its element's name
    is_text: bool  # a label, or the caption of a field


def placed_in(subject: Subject) -> list[PlacedWidget]:
    """The form's own widgets; not the prepend's, nor the bars that others bring along."""
    layout, window = subject.layout, subject.layout.client.window
    if layout.header.size is None or containers_are_broken(subject) or header_is_broken(subject):
        return []

    def walk(
        widgets: Sequence[Widget], parent: Rect, room: Rect, within: str
    ) -> Iterator[PlacedWidget]:
        bars = {widget.scrollbar for widget in widgets if not isinstance(widget, ScrollArea)}
        for widget in (each for each in widgets if each.element.node.span.end and each not in bars):
            rect = _used(widget).moved(*parent.corner)
            kind = widget.element.node.name
            is_text = kind in LABELS or (kind in FIELDS and isinstance(widget, Drawing))
            if not widget.noclip:
                yield PlacedWidget(View(widget, layout.state, rect, room), within, kind, is_text)
            elif not within.startswith("its"):
                yield PlacedWidget(
                    View(widget, layout.state, rect, window), "the window", kind, is_text
                )
            if isinstance(widget, ScrollArea):
                inner = rect._replace(**_scrolled_edges(widget))
                yield from walk(widget.children, rect, inner, "its scroll_container[]")

    within = "the form" if window.covers(layout.rect.inset(2, 2)) else "the window"
    return list(walk(layout.widgets, layout.rect, layout.rect.clipped(window), within))


def _used(widget: Widget) -> Rect:
    """The part of a widget that is in use. A list[] may have more rows than its inventory."""
    rect = widget.rect
    if isinstance(widget, SlotGrid) and math.isfinite(widget.pitch[1]):
        columns, rows = widget.element.slots
        spare = rows - math.ceil(widget.count / max(columns, 1))
        return rect._replace(bottom=max(rect.bottom - int(spare * widget.pitch[1]), rect.top))
    return rect


def _scrolled_edges(area: ScrollArea) -> dict[str, int]:
    sides = SIDES if area.axis is None else SIDES[area.axis :: 2]
    return {side: -FAR if side in SIDES[:2] else FAR for side in sides}


def worst_cut(rect: Rect, room: Rect) -> tuple[int, str]:
    """How many pixels are lost on the side that loses most."""
    left, top, right, bottom = (edge - bound for edge, bound in zip(rect, room, strict=True))
    return max(zip((-left, -top, right, bottom), SIDES, strict=True))


def sticks_out(subject: Subject, placed: PlacedWidget) -> tuple[int, str] | None:
    view, _, name, is_text = placed
    if view.outer.covers(view.rect):
        return None
    widget, slot = view.widget, subject.layout.grid.units.slot
    if is_text or isinstance(widget, TipArea) or "background" in name:
        return None
    if min(view.rect.size) <= 1:  # hidden on purpose
        return None
    pixels, side = worst_cut(view.rect, view.outer)
    if name == "tabheader":  # as wide as the form, wherever it starts
        lost = view.clip.height * 2 < view.rect.height or view.clip.empty
    elif name in _ROOMY or (name == "textarea" and not widget.name):
        lost = view.clip.area * 2 < view.rect.area
    else:
        lost = pixels > slot * (0.25 if name in (*IMAGES, "box") else 0.1)
    return (pixels, side) if lost else None


def is_control(placed: PlacedWidget) -> bool:
    named = placed.view.widget.name and placed.kind not in (*IMAGES, "model", "hypertext")
    return bool(named) or placed.kind == "list"


def is_solid_control(placed: PlacedWidget) -> bool:
    """Whether it is a control that fills its box, as a checkbox and tabs do not."""
    return is_control(placed) and placed.kind not in ("checkbox", "tabheader")


def titled(widget: Widget) -> str:
    return f"the {widget.element.node.name}[]" + f" {shown(widget.name)}" * bool(widget.name)


def layer_of(subject: Subject, placed: PlacedWidget) -> Rect:
    """A key for the widgets that scroll together, and so keep their places to each other."""
    return placed.view.outer if FAR in placed.view.outer else subject.layout.rect


def slots_in(view: View, area: Rect) -> list[Rect]:
    """The slots of a list[] that overlap an area."""
    grid = view.widget
    assert isinstance(grid, SlotGrid)
    slots = (grid.slot(view, index) for index in range(min(grid.count, _MOST_SLOTS)))
    return [slot for slot in slots if slot.overlaps(area)]

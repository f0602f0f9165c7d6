"""Where the widgets of a form lie, for the rules on layout."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.containers import ScrollArea
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.widget import Drawing, View, Widget
from formspec_anim.lint.families import FIELDS, LABELS
from formspec_anim.lint.rules.structure import containers_are_broken, header_is_broken
from formspec_anim.lint.subject import Subject

FAR = 2**40
SIDES = ("left", "top", "right", "bottom")


class Placed(NamedTuple):
    view: View  # its `outer` is all that scrolling can bring into sight
    within: str  # what cuts it off there
    kind: str  # its element's name
    is_text: bool  # a label, or the caption of a field


def placed_in(subject: Subject) -> list[Placed]:
    """The form's own widgets; not the prepend's, nor the bars that others bring along."""
    layout, window = subject.layout, subject.layout.client.window
    if layout.header.size is None or containers_are_broken(subject) or header_is_broken(subject):
        return []

    def walk(widgets: Sequence[Widget], parent: Rect, room: Rect, within: str) -> Iterator[Placed]:
        bars = {widget.scrollbar for widget in widgets if not isinstance(widget, ScrollArea)}
        for widget in (each for each in widgets if each.element.node.span.end and each not in bars):
            rect = _used(widget).moved(*parent.corner)
            kind = widget.element.node.name
            is_text = kind in LABELS or (kind in FIELDS and isinstance(widget, Drawing))
            if not widget.noclip:
                yield Placed(View(widget, layout.state, rect, room), within, kind, is_text)
            elif not within.startswith("its"):
                yield Placed(View(widget, layout.state, rect, window), "the window", kind, is_text)
            if isinstance(widget, ScrollArea):
                inner = rect._replace(**_scrolled_edges(widget))
                yield from walk(widget.children, rect, inner, "its scroll_container[]")

    within = "the form" if window.covers(layout.rect.inset(2, 2)) else "the window"
    return list(walk(layout.widgets, layout.rect, layout.rect.clipped(window), within))


def _used(widget: Widget) -> Rect:
    """A list[] may have more rows than its inventory fills."""
    rect = widget.rect
    if isinstance(widget, SlotGrid) and math.isfinite(widget.pitch[1]):
        columns, rows = widget.element.slots
        spare = rows - math.ceil(widget.count / max(columns, 1))
        return rect._replace(bottom=max(rect.bottom - int(spare * widget.pitch[1]), rect.top))
    return rect


def _scrolled_edges(area: ScrollArea) -> dict[str, int]:
    sides = SIDES if area.axis is None else SIDES[area.axis :: 2]
    return {side: -FAR if side in SIDES[:2] else FAR for side in sides}

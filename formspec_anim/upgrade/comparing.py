"""Tells whether two layouts show the same, to within a pixel."""

from collections.abc import Sequence
from itertools import zip_longest

from formspec_anim.base.findings import Span
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View


def is_near(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) == len(other) and all(abs(a - b) <= 1 for a, b in zip(one, other, strict=True))


def first_difference(before: Layout, after: Layout) -> Span | None:
    """The first element of `before` that has moved, or is drawn at another time, in `after`."""
    if before.rect != after.rect:
        return Span(0, 0)
    for old, new in zip_longest(views_of(before, before.state), views_of(after, after.state)):
        if old is None:
            return Span(0, 0)
        is_same = new is not None and type(old.widget) is type(new.widget)
        if not (
            is_same and old.widget.name == new.widget.name and is_near(*map(_marks, (old, new)))
        ):
            span: Span = old.widget.element.node.span
            return span
    return None


def _marks(view: View) -> list[float]:
    """The pixels that decide how a widget looks. A label's box is larger than its text."""
    widget, rect = view.widget, view.rect
    if (name := widget.element.node.name) == "label":
        return [rect.left, rect.right, rect.center[1], *view.outer]
    if name == "vertlabel":
        return [*rect.center, *view.outer]
    return [*rect, *view.outer, *(widget.slot_size if isinstance(widget, SlotGrid) else ())]

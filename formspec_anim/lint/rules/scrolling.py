"""Scrollbars, against what they are to scroll."""

import math
import re
from collections.abc import Iterator

from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.containers import ScrollArea, ScrollContainer
from formspec_anim.form.elements.scrollbar import Bar, Range, Scrollbar
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.lint.families import IMAGES
from formspec_anim.lint.placed import is_control, placed_in, titled
from formspec_anim.lint.rule import HEAD, Fault, rule
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.lint.text_lines import widget_texts

_ROWS = (
    "scrollbaroptions[max=%d]scrollbar[7.2,1;0.4,3;vertical;bar;%d]"
    "scroll_container[1,1;6,3;bar;vertical]button[0,8;3,1;last;Last]scroll_container_end[]"
)


def _content(subject: Subject) -> dict[Widget, Rect]:
    """The part of each widget that a player must be able to see."""
    texts = {each.placed.view.widget: each for each in subject.shared(widget_texts)}
    parts = {}
    for placed in subject.shared(placed_in):
        widget, rect = placed.view.widget, placed.view.rect
        if min(rect.size) <= 1:  # hidden on purpose
            continue
        if is_control(placed) and placed.kind != "checkbox":
            spare = subject.layout.grid.units.slot // 8
            parts[widget] = rect.inset(min(spare, rect.width // 2), min(spare, rect.height // 2))
        elif widget in texts and (inks := [ink for _, ink in texts[widget].seen()]):
            parts[widget] = Rect(*inks[0].corner, max(ink.right for ink in inks), inks[-1].bottom)
        elif placed.kind in IMAGES:  # it may be a backdrop that is larger than needed
            parts[widget] = rect.inset(rect.width // 2, rect.height // 2)
    return parts


def _unreached(view: View, extent: Range, content: dict[Widget, Rect]) -> Iterator[Fault]:
    area = view.widget
    assert isinstance(area, ScrollArea)
    axis, step = area.axis or 0, -area.step
    start, end = view.clip[axis::2]
    shifts = sorted((extent.least * step, extent.most * step))
    children = [each for each in area.children if each in content]
    far = max(children, key=lambda each: content[each][axis + 2], default=None)
    near = min(children, key=lambda each: content[each][axis], default=None)
    if far is None or near is None:
        return
    if content[far][axis + 2] > end + shifts[1] + 1:
        lost, shift = far, view.rect[axis] + far.rect[axis + 2] - end
    elif content[near][axis] < start + shifts[0] - 1:
        lost, shift = near, view.rect[axis] + near.rect[axis] - start
    else:
        return
    needed = shift / step
    option, value = (
        ("max", math.ceil(needed)) if needed > extent.most else ("min", int(needed // 1))
    )
    ends = extent.most if option == "max" else extent.least
    message = f"the scrollbar ends at {ends}, before all of {titled(lost)} is visible"
    advice = f"write scrollbaroptions[{option}={value}] before the scrollbar[]"
    yield Fault(area.element.node.span, message, advice)


@rule("layout", "warning", bad=HEAD + _ROWS % (40, 0), good=HEAD + _ROWS % (60, 0))
def unreachable_content(subject: Subject) -> Iterator[Fault]:
    """A scrollbar cannot reach the end of its scroll_container[].

    Each step of the scrollbar moves the content by the container's scroll factor, which is 0.1
    units by default. From formspec version 8 on, the container can set the range by itself: give it
    a content padding.
    """
    for view, within, _, _ in subject.shared(placed_in):
        if within == "the window" or view.clip.empty:  # then no range can help
            view = view._replace(outer=view.rect)
        area, bar = view.widget, view.widget.scrollbar
        scrolls = (
            isinstance(area, ScrollArea) and area.axis is not None and 0 < abs(area.step) < 1e9
        )
        if scrolls and isinstance(bar, Bar) and (extent := bar.range_in(view.state)):
            yield from _unreached(view, extent, subject.shared(_content))


@rule("meaning", "warning", bad=HEAD + _ROWS % (60, 90), good=HEAD + _ROWS % (60, 30))
def scrollbar_out_of_range(subject: Subject) -> Iterator[Fault]:
    """The value of a scrollbar[] is below its `min` or above its `max`.

    The client uses the nearest value in the range, and sends that back. The range is 0 to 1000,
    unless a scrollbaroptions[] before the scrollbar sets another. If a container sets the range,
    nothing is reported, because a mod cannot know that range.
    """
    fitted = {e.scrollbar for e in subject.each(ScrollContainer) if e.content_padding is not None}
    for view, *_ in subject.shared(placed_in):
        bar, element = view.widget, view.widget.element
        if isinstance(bar, Bar) and isinstance(element, Scrollbar) and bar.name not in fitted:
            least, most, _ = bar.range_in(view.state) or Range(0, 0)
            value = value_of(element, "value")
            # 0 stands for the start, and a bar that cannot move has no value to lose.
            given = element.value and least < most and re.fullmatch(r"-?[\d.]+", value.raw)
            if given and not least <= element.value <= most:
                message = f"the value is {element.value}, but the range is {least} to {most}"
                yield Fault(value.span, message, "set the range with scrollbaroptions[] before it")

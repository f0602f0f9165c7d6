"""Finding what a step or an option points at: by its name, or by the text that it shows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Point, Rect
from formspec_anim.form.elements.buttons import PushButton
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.tabs import Tabs
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import LAST_LAYER, Chooser, View, Widget
from formspec_anim.form.messages import Address
from formspec_anim.form.slots import slot_named
from formspec_anim.form.texts import label_of

_NUMBERED = re.compile(r"(.*)#([0-9]{1,6})", re.DOTALL)
_MOST_LISTED = 6


class UnknownTargetError(FormspecError):
    """The form has nothing with this name or label."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(f"the form has no element named `{name}`{hint}")
        self.has_hint = bool(hint)


class _Target(NamedTuple):
    view: View
    name: str
    label: str
    part: Rect | None = None  # a tab or a link

    @property
    def reacts(self) -> bool:
        return self.view.widget.takes_clicks or isinstance(self.view.widget, Tabs | PageBox)

    @property
    def effect(self) -> object:
        """A key that is equal for targets whose clicks send the same fields."""
        widget = self.view.widget
        if isinstance(widget, PushButton):
            return widget.name, widget.value, widget.kind
        return widget.key, self.name, self.label


def _targets(layout: Layout, state: State, *, parts: bool) -> Iterator[_Target]:
    """From back to front."""
    for view in views_of(layout, state):
        widget = view.widget
        name = widget.name if widget.layer != LAST_LAYER else ""
        yield _Target(view, name, widget.label or label_of(widget, layout))
        if parts and isinstance(widget, Tabs):
            for index, rect in widget.tabs(view):
                yield _Target(view, "", widget.entries[index], rect)
        if parts and isinstance(widget, PageBox):
            for link in widget.links(view):
                seen = (rect for rect in link.rects if rect.overlaps(view.clip))
                yield _Target(view, link.name, link.text, next(seen, link.rects[0]))


def names(layout: Layout, state: State) -> list[str]:
    return list(
        dict.fromkeys(each.name for each in _targets(layout, state, parts=True) if each.name)
    )


def _matching(targets: list[_Target], text: str) -> list[_Target]:
    """An element's name comes first, then a link's, then labels."""
    words = text.split()
    return (
        [each for each in targets if text and each.name == text and not each.part]
        or [each for each in targets if text and each.name == text]
        or [each for each in targets if words and each.label.split() == words]
    )


def _choose(targets: list[_Target], text: str, kind: type[Widget], *, strict: bool) -> _Target:
    found, number = _matching(targets, text), None
    if not found and (numbered := _NUMBERED.fullmatch(text)):
        text, number = numbered[1], int(numbered[2])
        found = _matching(targets, text)
    if not found:
        known = dict.fromkeys(word for each in targets for word in each[1:3] if word)
        raise UnknownTargetError(text, did_you_mean(text, known))
    found = [each for each in found if isinstance(each.view.widget, kind)] or found
    if number is None and not strict and found[-1].name == text:
        return found[-1]
    found = [each for each in found if each.reacts] or found
    in_order = sorted(found, key=lambda each: each.view.widget.order)
    if number is not None:
        if not 1 <= number <= len(found):
            raise FormspecError(f"the form has {len(found)} of `{text}`, so no number {number}")
        return in_order[number - 1]
    if found[0].reacts and len({each.effect for each in found}) > 1:
        raise FormspecError(_how_to_choose(targets, in_order, text))
    return ([each for each in found if not each.view.clip.empty] or found)[-1]


def _how_to_choose(targets: list[_Target], found: list[_Target], text: str) -> str:
    def spelling(number: int, target: _Target) -> str:
        for word in target.name, target.label:
            if [each for each in _matching(targets, word) if each.reacts] == [target]:
                return f'"{word}"'
        return f'"{text}#{number}"'

    choices = [spelling(*each) for each in enumerate(found[:_MOST_LISTED], 1)]
    more = ", ..." if len(found) > _MOST_LISTED else ""
    return f"{len(found)} elements are called `{text}`; choose one with {', '.join(choices)}{more}"


def find(
    layout: Layout, state: State, text: str, kind: type[Widget] = Widget, *, strict: bool = False
) -> View:
    """Of elements that share a name, the one in front; if `strict`, only if all send the same.

    `text#2` is the second of them. Those of the `kind` that is wanted come first.
    """
    targets = list(_targets(layout, state, parts=False))
    return _choose(targets, text, kind, strict=strict).view


def name_for(
    layout: Layout, state: State, widget: Widget, name: str, most: int, kind: type[Widget] = Widget
) -> str | None:
    """The text by which `find` gives a widget: its `name`, or that with a number up to `most`."""
    for text in name, *(f"{name}#{number + 1}" for number in range(most)):
        with suppress(FormspecError):
            if find(layout, state, text, kind, strict=True).widget is widget:
                return text
    return None


def slot_text(layout: Layout, state: State, address: Address) -> str:
    """The shortest text that names a slot, or "" if none does."""
    location, name, index = address
    for text in f"{name}[{index + 1}]", f"{location}:{name}[{index + 1}]":
        with suppress(FormspecError, ValueError):
            slot_named(layout, state, text)
            return text
    return ""


def point_at(layout: Layout, state: State, text: str, *, strict: bool = False) -> Point:
    return middle(box_of(layout, state, text, strict=strict), text)


def box_of(layout: Layout, state: State, text: str, *, strict: bool = False) -> Rect:
    """The part in sight of what `find` gives, or of a tab or a link."""
    target = _choose(list(_targets(layout, state, parts=True)), text, Widget, strict=strict)
    view = target.view
    return view.clip.clipped(target.part) if target.part else view.clip


def entry(chooser: Chooser, wanted: int | str, counted: Sequence[int]) -> int:
    """A number goes through the `counted` entries, from 1. A text is one, or a part of only one."""
    if isinstance(wanted, int):
        if 1 <= wanted <= len(counted):
            return counted[wanted - 1]
        raise FormspecError(f"`{chooser.name}` has entries 1 to {len(counted)}, not {wanted}")
    entries = list(chooser.entries)
    if wanted in entries:
        return entries.index(wanted)
    holders = [index for index, each in enumerate(entries) if wanted in each]
    if len(holders) == 1:
        return holders[0]
    fault = "several entries with" if holders else "no entry"
    raise FormspecError(f"`{chooser.name}` has {fault} `{wanted}`{did_you_mean(wanted, entries)}")


def aim(view: View) -> Point:
    """Where to point at a widget."""
    return middle(view.clip, view.widget.name)


def middle(rect: Rect, name: str) -> Point:
    if rect.empty:
        raise FormspecError(f"`{name}` is not visible, so nothing can point at it")
    return rect.center

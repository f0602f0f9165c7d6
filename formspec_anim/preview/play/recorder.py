"""What the player does in the page, as the steps of a story.

A step names its target wherever it can, so that it still works after the form has been edited.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Point
from formspec_anim.form.elements.dropdown import ComboBox
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.views import hovered, view_of, views_of
from formspec_anim.form.layout.widget import Chooser, Widget
from formspec_anim.form.messages import Fields, Message
from formspec_anim.form.open_form import OpenForm
from formspec_anim.form.slots import slot_named, slot_under_pointer
from formspec_anim.playing.story.script import as_word, quoted
from formspec_anim.preview.editor.numbers import spelled
from formspec_anim.preview.editor.sketch import unit_of
from formspec_anim.preview.hand import button_of, notches_of
from formspec_anim.preview.message import Json, field

_STILL = 4  # pixels that the pointer may move within a click
_MOST_NAMESAKES = 20


class _Press(NamedTuple):
    target: str
    options: str
    point: Point
    widget: Widget | None
    double: bool


class Recorder:
    def __init__(self) -> None:
        self.steps: list[str] = []
        self._waited = 0  # milliseconds since the last step
        self._press: _Press | None = None
        self._answer = ""  # what the client has sent for the pressed widget
        self._typing = ""  # the start of the last step, while more text may join it

    def wait(self, time: int) -> None:
        self._waited += time

    def add(self, step: str) -> None:
        if self._waited and self.steps:
            self.steps.append(f"wait {spelled(self._waited / 1000)}s")
        self.steps.append(step)
        self._waited, self._typing = 0, ""

    def so_far(self) -> list[str]:
        """With the time since the last step, in which the form may have changed."""
        return self.steps + [f"wait {spelled(self._waited / 1000)}s"] * bool(self._waited)

    def before(self, form: OpenForm, event: Json) -> None:
        """A target is named before the event, since the mod may answer with another form."""
        if event.get("type") == "press" and (point := form.state.pointer):
            options = f" button={button}" if (button := button_of(event)) != "left" else ""
            options += " shift=true" * field(event, "shift", bool, False)
            under = hovered(views_of(form.layout, form.state))
            double = field(event, "double", bool, False)
            self._press = _Press(target_of(form), options, point, under and under.widget, double)
            self._answer = ""

    def after(self, form: OpenForm, event: Json, messages: Sequence[Message]) -> None:
        """The form has reacted, and the server has not heard of it yet."""
        for message in messages:
            if isinstance(message, Fields) and self._press and self._press.widget:
                self._answer = message.fields.get(self._press.widget.name, "")
        match event.get("type"):
            case "release" if self._press:
                self._released(form, self._press)
                self._press = None
            case "wheel" if form.state.pointer:
                self.add(f"wheel {target_of(form)} {notches_of(event)}")
            case "key" | "keys":
                self._keyed(form, event, sent=bool(messages))

    def closed(self) -> None:
        """A press may close the form, and then no release reaches it."""
        if press := self._press:
            self._clicked(press)
            self._press = None

    def _released(self, form: OpenForm, press: _Press) -> None:
        view = view_of(
            views_of(form.layout, form.state), press.widget.key if press.widget else None
        )
        moved = math.dist(form.state.pointer or press.point, press.point) > _STILL
        if view and isinstance(bar := view.widget, Bar) and bar.name:
            self.add(f"scroll {as_word(bar.name)} {bar.position(form.state)}")
        elif moved and target_of(form) != press.target:
            self.add(f"press {press.target}{press.options}")
            self.steps += [f"hover {target_of(form)}", "release"]
        else:
            self._clicked(press)

    def _clicked(self, press: _Press) -> None:
        step, widget = f"click {press.target}{press.options}", press.widget
        if isinstance(widget, PageBox) and self._answer.startswith("action:"):
            step = f"click {as_word(self._answer.removeprefix('action:'))}"
        elif isinstance(widget, Chooser) and (entry := _entry(widget, self._answer)):
            step = f"select {as_word(widget.name)} {entry}"
        earlier = [index for index, each in enumerate(self.steps) if not each.startswith("wait ")]
        if press.double and earlier and self.steps[earlier[-1]] == step:
            self.steps[earlier[-1]] += " double=true"
        else:
            self.add(step)

    def _keyed(self, form: OpenForm, event: Json, *, sent: bool) -> None:
        view, name = interact.focused(form.layout, form.state), event.get("name", "").lower()
        box = view.widget if view and not sent and "tab" not in name else None
        if not (isinstance(box, EditBox) and box.name):
            self.add(f"key {name}" if name else f"write {quoted(event['keys'])}")
            return
        start = f"type {as_word(box.name)} "
        step = f"{start}{quoted(box.text_in(form.state))} clear=true"
        if self._typing == start:
            self.steps[-1] = step
        else:
            self.add(step)
        self._typing, self._waited = start, 0


def target_of(form: OpenForm) -> str:
    """What is under the pointer: a slot, a name, or else a place in the form."""
    layout, state = form.layout, form.state
    if slot := slot_under_pointer(layout, state):
        location, name, index = slot.address
        for text in f"{name}[{index + 1}]", f"{location}:{name}[{index + 1}]":
            with suppress(FormspecError, ValueError):
                if re.fullmatch(r"[^\s\"'#]+", text) and slot_named(layout, state, text):
                    return text
    under = hovered(views_of(layout, state))
    # A click on a list's empty part, or on a tree's sign, is no click on its middle.
    if under and under.widget.name and _is_one_piece(under.widget):
        name = under.widget.name
        for text in name, *(f"{name}#{number}" for number in range(1, _MOST_NAMESAKES)):
            with suppress(FormspecError):
                if form.find(text).widget is under.widget:
                    return as_word(text)
    pointer, origin = state.pointer or (0, 0), layout.grid.point((0, 0))
    places = zip(pointer, layout.rect.corner, origin, unit_of(layout.grid), strict=True)
    return ",".join(spelled(round((at - form - zero) / unit, 2)) for at, form, zero, unit in places)


def _is_one_piece(widget: Widget) -> bool:
    return isinstance(widget, ComboBox) or not isinstance(widget, Chooser | PageBox)


def _entry(chooser: Chooser, answer: str) -> str:
    """The number of the entry that the client has reported."""
    if isinstance(chooser, ComboBox) and answer in chooser.entries:
        return str(chooser.entries.index(answer) + 1)
    match = re.fullmatch(r"(?:CHG:|DCL:)?([1-9]\d*)(?::\d+)?", answer)
    return match[1] if match else ""

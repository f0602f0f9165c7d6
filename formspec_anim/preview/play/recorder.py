"""What the player does in the page, as the steps of a story.

A step names its target wherever it can, so that it still works after the form has been edited.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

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
from formspec_anim.form.slots import slot_under_pointer
from formspec_anim.form.targets import name_for, slot_text
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.values import Coordinates, SlotName, Target, slot_or_point
from formspec_anim.preview.editor.measuring import unit_of
from formspec_anim.preview.message import Json, field
from formspec_anim.preview.page_input import button_of, notches_of

_STILL = 4  # pixels that the pointer may move within a click
_MOST_NAMESAKES = 20


class _Press(NamedTuple):
    target: Target
    button: str | None
    shift: bool
    point: Point
    widget: Widget | None
    double: bool


class Recorder:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._waited = 0  # milliseconds since the last step
        self._press: _Press | None = None
        self._answer = ""  # what the client has sent for the pressed widget
        self._typing = ""  # the field of the last step, while more text may join it

    def wait(self, time: int) -> None:
        self._waited += time

    def add(self, step: Step) -> None:
        if self._waited and self.steps:
            self.steps.append(steps.WaitStep(self._waited))
        self.steps.append(step)
        self._waited, self._typing = 0, ""

    def so_far(self) -> list[Step]:
        """The steps, and then the time since the last step, in which the form may have changed."""
        return self.steps + [steps.WaitStep(self._waited)] * bool(self._waited)

    def before(self, form: OpenForm, event: Json) -> None:
        """A target is named before the event, since the mod may answer with another form."""
        if event.get("type") == "press" and (point := form.state.pointer):
            button = None if button_of(event) == "left" else button_of(event)
            shift = field(event, "shift", bool, False)
            under = hovered(views_of(form.layout, form.state))
            double = field(event, "double", bool, False)
            self._press = _Press(
                target_of(form), button, shift, point, under and under.widget, double
            )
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
                self.add(steps.WheelStep(target_of(form), notches_of(event)))
            case "key" | "keys" | "paste" if form.takes_text or event["type"] != "paste":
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
            self.add(steps.ScrollStep(bar.name, bar.position(form.state)))
        elif moved and target_of(form) != press.target:
            self.add(steps.PressStep(press.target, button=press.button, shift=press.shift))
            self.steps += [steps.HoverStep(target_of(form)), steps.ReleaseStep()]
        else:
            self._clicked(press)

    def _clicked(self, press: _Press) -> None:
        step: steps.ClickStep | steps.SelectStep
        step, widget = (
            steps.ClickStep(press.target, button=press.button, shift=press.shift),
            press.widget,
        )
        if isinstance(widget, PageBox) and self._answer.startswith("action:"):
            step = steps.ClickStep(self._answer.removeprefix("action:"))
        elif isinstance(widget, Chooser) and (entry := _entry(widget, self._answer)):
            step = steps.SelectStep(widget.name, entry)
        earlier = [index for index, each in enumerate(self.steps) if each.verb != "wait"]
        if press.double and earlier and self.steps[earlier[-1]] == step:
            self.steps[earlier[-1]] = replace(step, double=True)
        else:
            self.add(step)

    def _keyed(self, form: OpenForm, event: Json, *, sent: bool) -> None:
        view, name = interact.focused(form.layout, form.state), event.get("name", "").lower()
        box = view.widget if view and not sent and "tab" not in name else None
        if not (isinstance(box, EditBox) and box.name):
            self.add(steps.KeyStep(name) if name else steps.WriteStep(event["keys"]))
            return
        step = steps.TypeStep(box.name, box.text_in(form.state), clear=True)
        if self._typing == box.name:
            self.steps[-1] = step
        else:
            self.add(step)
        self._typing, self._waited = box.name, 0


def target_of(form: OpenForm) -> Target:
    """What is under the pointer: a slot, a name, or else a place in the form."""
    layout, state = form.layout, form.state
    slot = slot_under_pointer(layout, state)
    if isinstance(
        named := slot and slot_or_point(slot_text(layout, state, slot.address)), SlotName
    ):
        return named
    under = hovered(views_of(layout, state))
    # A click on a list's empty part, or on a tree's sign, is no click on its middle.
    widget = under.widget if under and under.widget.name and _is_one_piece(under.widget) else None
    if widget and (name := name_for(layout, state, widget, widget.name, _MOST_NAMESAKES)):
        return name
    pointer, origin = state.pointer or (0, 0), layout.grid.point((0, 0))
    places = zip(pointer, layout.rect.corner, origin, unit_of(layout.grid), strict=True)
    x, y = (round((at - form - zero) / unit, 2) for at, form, zero, unit in places)
    return Coordinates(x, y)


def _is_one_piece(widget: Widget) -> bool:
    return isinstance(widget, ComboBox) or not isinstance(widget, Chooser | PageBox)


def _entry(chooser: Chooser, answer: str) -> int:
    """The number of the entry that the client has reported, or 0."""
    if isinstance(chooser, ComboBox) and answer in chooser.entries:
        return chooser.entries.index(answer) + 1
    match = re.fullmatch(r"(?:CHG:|DCL:)?([1-9]\d*)(?::\d+)?", answer)
    return int(match[1]) if match else 0

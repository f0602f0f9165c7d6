"""What the player does in the page, as the steps of a story.

A step names its target wherever it can, so that it still works after the form has been edited.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from formspec_anim.base.geometry import Point
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.hypertext import PageBox
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.views import hovered, view_of, views_of
from formspec_anim.form.layout.widget import Widget
from formspec_anim.form.messages import Fields, Message
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.story import steps
from formspec_anim.playing.story.step import Step
from formspec_anim.playing.story.values import SlotName, Target
from formspec_anim.preview.message import Json, field
from formspec_anim.preview.page_input import button_of, notches_of
from formspec_anim.preview.play.naming import name_of, selection_of, target_of

_STILL = 4  # pixels that the pointer may move within a click


class Record(NamedTuple):
    """A step, with the world's time at which it had its effect."""

    step: Step
    time: int
    quiet: int = 0  # milliseconds before it in which nothing was done and the form did not change


@dataclass
class _Press:
    click: steps.ClickStep
    selection: steps.SelectStep | None  # says the same, if the press stays a click
    widget: Widget | None
    point: Point
    double: bool
    path: list[Target]  # where the button has been held since
    answer: str = ""  # what the client has sent for the widget
    sent_at: int | None = None


class Recorder:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.time = 0  # the world's
        self._busy = 0  # the time of the last step, or of the form's last change
        self._press: _Press | None = None
        self._typing = ""  # the field of the last step, while more text may join it

    @property
    def end(self) -> Record:
        """This moment, as a record that does nothing."""
        return Record(steps.WaitStep(0), self.time, self.time - self._busy)

    def passed(self, time: int, *, busy: bool) -> None:
        self.time, self._busy = time, time if busy else self._busy

    def add(self, step: Step, time: int | None = None) -> None:
        time = self.time if time is None else time
        self.records.append(Record(step, time, max(time - self._busy, 0)))
        self._busy, self._typing = self.time, ""

    def go_on_from(self, records: list[Record]) -> None:
        """After a replay, which may have stopped before the field that was being typed in."""
        if records[-1:] != self.records[-1:]:
            self._typing = ""
        self.records = records

    def take_back(self) -> None:
        """Forgets the last step, or the steps of the last drag."""
        last = self.records.pop()
        is_drag = isinstance(last.step, steps.ReleaseStep)
        while is_drag and self.records and last.step.verb in ("release", "hover"):
            last = self.records.pop()
        self.passed(last.time, busy=True)
        self._typing = ""

    def before(self, form: OpenForm, event: Json) -> None:
        """A target is named before the event, since the mod may answer with another form."""
        if event.get("type") == "press" and (point := form.state.pointer):
            button = None if button_of(event) == "left" else button_of(event)
            shift, double = (field(event, name, bool, False) for name in ("shift", "double"))
            target, under = target_of(form), hovered(views_of(form.layout, form.state))
            click = steps.ClickStep(target, button=button, shift=shift)
            selection = selection_of(form, under) if under and not button else None
            self._press = _Press(click, selection, under and under.widget, point, double, [target])

    def after(self, form: OpenForm, event: Json, messages: Sequence[Message]) -> None:
        """The form has reacted, and the server has not heard of it yet."""
        if (press := self._press) and messages:
            press.sent_at = self.time if press.sent_at is None else press.sent_at
            for message in messages:
                if isinstance(message, Fields) and press.widget:
                    press.answer = message.fields.get(press.widget.name, "")
        match event.get("type"):
            case "move" if press:
                # Each slot on the way gets a share of a stack, and each row is reported.
                target = target_of(form)
                if target != press.path[-1] and (messages or isinstance(target, SlotName)):
                    press.path.append(target)
            case "release" if press:
                self._released(form, press)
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
        views = views_of(form.layout, form.state)
        view = view_of(views, press.widget.key if press.widget else None)
        moved = math.dist(form.state.pointer or press.point, press.point) > _STILL
        if moved and (target := target_of(form)) != press.path[-1]:
            press.path.append(target)
        if view and isinstance(bar := view.widget, Bar) and (name := name_of(form, bar)):
            self.add(steps.ScrollStep(name, bar.position(form.state)))
        elif press.path[1:]:
            (first, *later), click = press.path, press.click
            self.add(steps.PressStep(first, button=click.button, shift=click.shift), press.sent_at)
            for step in *map(steps.HoverStep, later), steps.ReleaseStep():
                self.add(step)
        else:
            self._clicked(press)

    def _clicked(self, press: _Press) -> None:
        step = press.selection or press.click
        if isinstance(press.widget, PageBox) and press.answer.startswith("action:"):
            step = steps.ClickStep(press.answer.removeprefix("action:"))
        if press.double and self.records and (last := self.records[-1]).step == step:
            self.records[-1] = last._replace(step=replace(step, double=True))
        else:
            self.add(step, press.sent_at)

    def _keyed(self, form: OpenForm, event: Json, *, sent: bool) -> None:
        view, key = interact.focused(form.layout, form.state), event.get("name", "").lower()
        box = view.widget if view and not sent and "tab" not in key else None
        if not (isinstance(box, EditBox) and (name := name_of(form, box))):
            self.add(steps.KeyStep(key) if key else steps.WriteStep(event["keys"]))
            return
        step = steps.TypeStep(name, box.text_in(form.state), clear=True)
        if self._typing == name:
            self.records[-1] = self.records[-1]._replace(step=step, time=self.time)
        else:
            self.add(step)
        self._typing, self._busy = name, self.time

"""The page's mouse and keys, passed on to the open form."""

import re
from typing import cast, get_args

from formspec_anim.base.geometry import clamp
from formspec_anim.form.elements.containers import ScrollArea
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.state import MouseButton
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.messages import Closed, Message
from formspec_anim.form.open_form import OpenForm
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import BadRequestError, Json, field

_MOST_NOTCHES = 100


class PageInput:
    def __init__(self) -> None:
        # True from a click or a key in a field on, wherever Tab then takes the focus. False after
        # Esc. While it is None, the keys are the form's whenever a field has the focus.
        self._has_keys: bool | None = None

    def wants(self, form: OpenForm) -> Json:
        """Whether keys and the wheel are for the form. Else they are the page's own."""
        typing = form.takes_text if self._has_keys is None else self._has_keys
        return {"typing": typing, "scrolls": form.takes_wheel}

    def react(self, form: OpenForm, event: Json) -> list[Message]:
        """Returns what the client would send."""
        if event.get("type") in ("keys", "key", "paste") and form.takes_text:
            self._has_keys = True
        messages = self._messages(form, event)
        if form.served and any(isinstance(each, Closed) for each in messages):
            self._has_keys = None
        if form.state.caret != bool(self._has_keys):
            form.state = form.state._replace(caret=bool(self._has_keys))
        return messages

    def _messages(self, form: OpenForm, event: Json) -> list[Message]:
        match kind := field(event, "type", str):
            case "press":
                shift, double = (field(event, name, bool, False) for name in ("shift", "double"))
                messages = form.press(button_of(event), shift, double)
                is_in_field = form.takes_text and form.under_pointer == form.state.focus
                self._has_keys = is_in_field or None
                return messages
            case "release":
                return form.release(button_of(event))
            case "move":
                before = form.under_pointer
                messages = form.move((field(event, "x", int), field(event, "y", int)))
                # A tooltip that is open follows the pointer; one on another widget has to wait.
                if form.under_pointer != before:
                    form.state = form.state._replace(rested=False)
                return messages
            case "wheel":
                return form.wheel(notches_of(event))
            case "keys":
                return form.write(field(event, "keys", str))
            case "key":
                return form.key(field(event, "name", str))
            case "paste":
                text = re.sub(r"[\0-\x08\x0b-\x1f]", "", field(event, "keys", str))
                form.state = interact.keyed(form.layout, form.state, text) or form.state
            case "rest":
                form.state = form.state._replace(rested=True)
            case "leave":
                form.leave()
            case "focus" | "blur":
                self._has_keys = kind == "focus"
            case "resume":
                self._has_keys = None
            case "reveal":
                _reveal(form, field(event, "element", int))
            case "reset":
                form.reset()
                self._has_keys = None
            case _:
                raise BadRequestError(f"`{kind}` is not an event")
        return []


def button_of(event: Json) -> MouseButton:
    if (button := field(event, "button", str, "left")) not in get_args(MouseButton):
        raise BadRequestError(f"`{button}` is not a mouse button")
    return cast(MouseButton, button)


def notches_of(event: Json) -> int:
    return clamp(field(event, "notches", int), -_MOST_NOTCHES, _MOST_NOTCHES)


def _reveal(form: OpenForm, number: int) -> None:
    """Scrolls each container around an element, from the innermost on, until it shows."""
    wanted = listed(form.form)[number : number + 1]
    views = {view.widget: view for view in views_of(form.layout, form.state)}
    widget = inner = next((each for each in views if each.element in wanted), None)
    while widget and (area := next((each for each in views if inner in each.children), None)):
        inner, bar = area, area.scrollbar
        if not isinstance(area, ScrollArea) or not isinstance(bar, Bar) or area.axis is None:
            continue
        rect, room, axis = views[widget].rect, views[area].rect, area.axis
        hidden = min(max(rect[axis + 2] - room[axis + 2], 0), rect[axis] - room[axis])
        if hidden and area.step and (slider := bar.slider(views[bar])):
            steps = -hidden / area.step
            goal = slider.position + int(steps) + (1 if steps > 0 else -1)
            form.state = form.state.with_value(bar.key, clamp(goal, *slider.range[:2]))
            views = {view.widget: view for view in views_of(form.layout, form.state)}

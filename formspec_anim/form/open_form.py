"""The client's side of a form that is open. Input goes in, and the client's messages come out."""

import math
import re
from collections.abc import Callable, Mapping

from formspec_anim.base.geometry import Point
from formspec_anim.base.source import Source
from formspec_anim.form import slots, targets
from formspec_anim.form.carrying import Carrying
from formspec_anim.form.elements.edit_box import EditBox
from formspec_anim.form.elements.model import ModelBox
from formspec_anim.form.elements.row_list import RowList
from formspec_anim.form.elements.scrollbar import Bar
from formspec_anim.form.elements.tabs import Tabs
from formspec_anim.form.form import Environment, LaidOutForm, lay_out, lay_out_sent
from formspec_anim.form.keys import Keystroke, read_key
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.input_rules import first_focus
from formspec_anim.form.layout.state import Key, MouseButton, State
from formspec_anim.form.layout.views import hovered, view_of, views_of
from formspec_anim.form.layout.widget import Chooser, View, Widget
from formspec_anim.form.messages import Address, Closed, Craft, Message
from formspec_anim.form.sending import FieldSender
from formspec_anim.form.texts import visible_texts
from formspec_anim.media.scene.scene import Scene

Stacks = Mapping[Address, str]
# What is kept when a new form comes: one of the functions in resend.py.
Survivors = Callable[[State, Layout, Layout], State]

_KEY_OF = {"\n": "enter", "\t": "tab", "\b": "backspace", " ": "space"}
_INVENTORY_KEY = "i"  # closes a form, unless it is typed into something
_CLICK_TIME, _CLICK_REACH = 400, 30  # milliseconds and pixels, for a click outside the form
_SEEK_TIME = 500  # letters typed into a list within so many milliseconds make one word


class OpenForm:
    """A form that takes the player's input. It asks its owner to close it, with `Closed`.

    If it is `served`, a server answers it. If not, it moves stacks by itself.
    """

    def __init__(self, source: Source, environment: Environment, *, served: bool = False) -> None:
        self.served = served
        self.time = 0  # milliseconds since the form was sent; its owner updates this
        self.stacks: Stacks = {}  # those that differ from the scene's
        self.form = self._lay_out(source, environment)
        self.state = self.layout.state
        self._pressed_outside: tuple[int, Point] | None = None
        self._sought = 0, ""
        self._shift_crafted = False

    @property
    def layout(self) -> Layout:
        return self.form.layout

    @property
    def environment(self) -> Environment:
        """The environment as it was sent, before any stack was moved."""
        return self._unstocked.environment

    @property
    def under_pointer(self) -> Key | None:
        view = hovered(views_of(self.layout, self.state))
        return view.widget.key if view else None

    @property
    def takes_text(self) -> bool:
        return interact.keyed(self.layout, self.state, "") is not None

    @property
    def takes_wheel(self) -> bool:
        return bool(self.under_pointer) and interact.wheel(self.layout, self.state, 0) is not None

    @property
    def follows_a_drag(self) -> bool:
        """Whether only the end of the current drag matters, and not its path."""
        view = view_of(views_of(self.layout, self.state), self.state.held)
        held = view and view.widget
        return isinstance(held, ModelBox | EditBox) or (isinstance(held, Bar) and not self.served)

    def texts(self) -> list[str]:
        return visible_texts(self.layout, self.state)

    def find(self, text: str, kind: type[Widget] = Widget) -> View:
        """Find a widget. An ambiguous name is an error only if a server would notice."""
        return targets.find(self.layout, self.state, text, kind, strict=self.served)

    def point_at(self, text: str) -> Point:
        return targets.point_at(self.layout, self.state, text, strict=self.served)

    def entry(self, chooser: Chooser, wanted: int | str) -> int:
        """Return an entry's index. With a server, a tree's hidden rows are not counted."""
        if self.served and isinstance(chooser, RowList):
            return targets.entry(chooser, wanted, chooser.rows_in(self.state))
        return targets.entry(chooser, wanted, range(len(chooser.entries)))

    # From the server

    def open_unnamed(self) -> None:
        """Focus as in a resent form, as the client does for inventory and node forms."""
        focus = first_focus(self.layout.widgets, self.layout.input_rules, resent=True)
        self.state = self.state.with_focus(focus)

    def receive(
        self, source: Source, environment: Environment, survivors: Survivors
    ) -> list[Message]:
        if self.served:
            if source.text == self.form.source.text:  # then the client does not rebuild it
                return self.sync(environment.scene)
            self.stacks = {}
        old, self.form = self.layout, self._lay_out(source, environment)
        self.state = survivors(self.state, old, self.layout)
        return self._follow_stock()

    def sync(self, scene: Scene) -> list[Message]:
        """Replace the predicted inventories with the server's. `${key}` is not read again."""
        client, old = self.environment
        scene = scene._replace(metadata=old.metadata, prepend=old.prepend)
        if self.stacks or scene != old:
            self.stacks = {}
            self.form = self._lay_out(self.form.source, Environment(client, scene))
        return self._follow_stock()

    def restock(self, stacks: Stacks) -> None:
        self.stacks = stacks
        self.form = self._stocked()
        self._follow_stock()

    def reset(self) -> None:
        self.state = self.layout.state
        self.restock({})

    # From the mouse

    def move(self, point: Point) -> list[Message]:
        before = self.state
        messages = self._become(interact.move(self.layout, before, point))
        return messages + (self._carry(lambda it: it.move(before)) if before.press else [])

    def leave(self) -> None:
        """Move the pointer out of the window."""
        self.state = self.state._replace(pointer=None, held=None, press=None)

    def press(
        self, button: MouseButton = "left", shift: bool = False, double: bool = False
    ) -> list[Message]:
        """Press a mouse button. `double` marks the second press of a double click."""
        if caught := interact.catch(self.layout, self.state, f"{button} button"):
            return self._become(caught._replace(outlined=False))
        under = hovered(views_of(self.layout, self.state))
        if button == "left" and not under and not self.state.carried and (at := self._outside()):
            self._pressed_outside = self.time, at
            return []
        self.state, messages = self.state._replace(outlined=False), []
        if button == "left":
            messages = self._become(interact.press(self.layout, self.state))
            if double:
                messages += self._become(interact.double_click(self.layout, self.state))
        # Other buttons leave the focus where it is, and a table that has it keeps them all.
        focused = interact.focused(self.layout, self.state)
        if messages or (focused and isinstance(focused.widget, RowList)):
            return messages
        if button == "left" and under and under.widget.takes_clicks:
            return []
        messages = self._carry(lambda it: it.press(button, shift=shift), shift=shift)
        return messages + (self._carry(Carrying.double_click) if double else [])

    def release(self, button: MouseButton = "left") -> list[Message]:
        if button == "left" and self._pressed_outside:
            (time, point), self._pressed_outside = self._pressed_outside, None
            near = (at := self._outside()) and math.dist(at, point) < _CLICK_REACH
            return self._sender().key("escape") if near and self.time - time < _CLICK_TIME else []
        messages = self._carry(lambda it: it.release(button))
        if button == "left":
            messages += self._become(interact.release(self.layout, self.state))
        return messages

    def wheel(self, notches: int, shift: bool = False) -> list[Message]:
        """Turn the mouse wheel. Positive notches are toward the player."""
        messages = []
        for _ in range(abs(notches)):
            if state := interact.wheel(self.layout, self.state, 1 if notches > 0 else -1):
                messages += self._become(state)
            else:
                messages += self._carry(lambda it: it.wheel(down=notches > 0, shift=shift), shift)
        return messages

    def scrolled(self, bar: Bar) -> list[Message]:
        """Return the messages for a scrollbar whose position the caller has set."""
        return self._sender().scrolled(bar)

    # From the keyboard

    def write(self, text: str) -> list[Message]:
        messages = []
        for run in filter(None, re.split(r"([\n\t])", text)):
            if run not in _KEY_OF and (state := interact.keyed(self.layout, self.state, run)):
                self.state = state
                continue
            for char in run:
                messages += self.key(_KEY_OF[char]) if char in _KEY_OF else self._letter(char)
                if any(isinstance(each, Closed) for each in messages):
                    return messages
        return messages

    def key(self, name: str) -> list[Message]:
        key = read_key(name)
        if caught := interact.catch(self.layout, self.state, key.name):
            return self._become(caught._replace(outlined=caught.outlined or name == "tab"))
        if key.name == "tab":
            return self._tab(key)
        state = interact.stroke(self.layout, self.state, key)
        return self._become(state) if state else self._sender().key(key.name)

    def _tab(self, key: Keystroke) -> list[Message]:
        if not key.ctrl:
            self.state = interact.tab(self.layout, self.state, back=key.shift)
            return []
        for view in sorted(views_of(self.layout, self.state), key=lambda view: view.widget.order):
            if isinstance(view.widget, Tabs) and len(view.widget.entries) > 1:
                return self._become(view.widget.turned(view, -1 if key.shift else 1))
        return []

    def _letter(self, char: str) -> list[Message]:
        if caught := interact.catch(self.layout, self.state, char):
            return self._become(caught)
        time, word = self._sought
        word = word + char if 0 <= self.time - time < _SEEK_TIME and word != char else char
        self._sought, view = (self.time, word), interact.focused(self.layout, self.state)
        if view and isinstance(view.widget, EditBox):
            return []
        if view and (state := view.widget.seek(view, word)):
            return self._become(state)
        return self._sender().key("escape") if char.lower() == _INVENTORY_KEY else []

    def _outside(self) -> Point | None:
        pointer = self.state.pointer
        return pointer if pointer and not self.layout.pane.holds(pointer) else None

    def _sender(self) -> FieldSender:
        return FieldSender(self.layout, self.state, self.time)

    def _become(self, state: State) -> list[Message]:
        before, self.state = self.state, state._replace(event=None)
        if not state.event and state.values is before.values:
            return []
        return FieldSender(self.layout, state, self.time).changes(before)

    def _carry(self, act: Callable[[Carrying], None], shift: bool = False) -> list[Message]:
        act(carrying := Carrying(self.layout, self.state, served=self.served))
        self.state = carrying.state
        if any(isinstance(action, Craft) for action in carrying.actions):
            self._shift_crafted = shift
        if changed := carrying.stock.changed:
            self.restock({**self.stacks, **changed})
        elif not self.served and self.state.carried:
            self._follow_stock()
        return list(carrying.actions)

    def _follow_stock(self) -> list[Message]:
        carrying = Carrying(self.layout, self.state, served=self.served)
        carrying.follow_stock(send_result_on=self._shift_crafted)
        self.state = carrying.state
        self._shift_crafted &= not (carrying.actions or self.state.carried)
        return list(carrying.actions)

    def _lay_out(self, source: Source, environment: Environment) -> LaidOutForm:
        self._unstocked = (lay_out_sent if source.sent else lay_out)(source, environment)
        return self._stocked()

    def _stocked(self) -> LaidOutForm:
        form = self._unstocked
        if not self.stacks:
            return form
        scene = slots.stocked(form.layout, self.stacks)
        return lay_out(form.source, form.environment._replace(scene=scene))

"""The client's side of a form that is open. Input goes in, and the client's messages come out."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from formspec_anim.base.geometry import Point
from formspec_anim.base.source import Source
from formspec_anim.form import slots
from formspec_anim.form.form import Environment, Form, lay_out
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import Key, State
from formspec_anim.form.layout.views import hovered, views_of

Stacks = Mapping[slots.Address, str]
# What outlasts a new form: one of the functions in resend.py.
Survivors = Callable[[State, Layout, Layout], State]


class Moved(NamedTuple):
    """The player has moved a stack, and the slots that changed hold these now."""

    stacks: Stacks


class OpenForm:
    def __init__(self, source: Source, environment: Environment) -> None:
        self.stacks: Stacks = {}  # those that differ from the scene's
        self.form = self._lay_out(source, environment)
        self.state = self.layout.state

    @property
    def layout(self) -> Layout:
        return self.form.layout

    @property
    def under_pointer(self) -> Key | None:
        view = hovered(views_of(self.layout, self.state))
        return view.widget.key if view else None

    @property
    def takes_text(self) -> bool:
        return interact.keyed(self.layout, self.state, "") is not None

    def receive(self, source: Source, environment: Environment, survivors: Survivors) -> None:
        old, self.form = self.layout, self._lay_out(source, environment)
        self.state = survivors(self.state, old, self.layout)

    def restock(self, stacks: Stacks) -> None:
        self.stacks = stacks
        self.form = self._lay_out(self.form.source, self.environment)

    def move(self, point: Point) -> None:
        self.state = interact.move(self.layout, self.state, point)

    def press(self) -> list[Moved]:
        return self._make(slots.press(self.layout, self.state))

    def release(self) -> list[Moved]:
        return self._make(slots.release(self.layout, self.state))

    def wheel(self, notches: int) -> None:
        self.state = interact.wheel(self.layout, self.state, notches)

    def write(self, text: str) -> None:
        self.state = interact.keyed(self.layout, self.state, text) or self.state

    def _make(self, move: slots.Move) -> list[Moved]:
        self.state = move.state
        if not move.stacks:
            return []
        self.restock({**self.stacks, **move.stacks})
        return [Moved(move.stacks)]

    def _lay_out(self, source: Source, environment: Environment) -> Form:
        self.environment, form = environment, lay_out(source, environment)
        if not self.stacks:
            return form
        return lay_out(source, environment._replace(scene=slots.stocked(form.layout, self.stacks)))

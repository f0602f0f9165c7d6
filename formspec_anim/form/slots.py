"""Inventory slots: finding them, and the stacks that have been put or moved there."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout import interact
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.media.scene.items import parse_stack
from formspec_anim.media.scene.scene import Scene

# The location, the list's name, and the index from 0.
Address = tuple[str, str, int]
_STACK_MAX = 99


class Move(NamedTuple):
    state: State
    stacks: Mapping[Address, str] = {}  # those that changed


class Slot(NamedTuple):
    grid: SlotGrid
    view: View
    place: int  # in the grid

    @property
    def address(self) -> Address:
        element = self.grid.element
        return _spelled(element.location), element.list_name, element.start + self.place

    @property
    def rect(self) -> Rect:
        return self.grid.slot(self.view, self.place).clipped(self.view.clip)

    @property
    def stack(self) -> str:
        return self.grid.stacks[self.place] if self.place < len(self.grid.stacks) else ""


def _spelled(location: str) -> str:
    return "context" if location == "current_name" else location


def _slots(layout: Layout, state: State) -> Iterator[Slot]:
    for view in views_of(layout, state):
        if isinstance(grid := view.widget, SlotGrid):
            yield from (Slot(grid, view, place) for place in range(grid.count))


def slot_named(layout: Layout, state: State, text: str) -> Slot:
    """`main[1]`, or `current_player:main[1]` where two locations have a list of that name."""
    name, number = text[:-1].split("[")
    slots = list(_slots(layout, state))
    location, _, short = name.rpartition(":")
    spellings = (name, f"{_spelled(location)}:{short}")
    listed = [
        slot for slot in slots if slot.address[1] == name or ":".join(slot.address[:2]) in spellings
    ]
    if not listed:
        names = {each for slot in slots for each in (slot.address[1], ":".join(slot.address[:2]))}
        hint = did_you_mean(name, sorted(names))
        raise FormspecError(f"the form shows no slot of a list named `{name}`{hint}")
    if len(locations := sorted({slot.address[0] for slot in listed})) > 1:
        choices = " or ".join(f"`{each}:{text}`" for each in locations)
        raise FormspecError(f"several lists are named `{name}`; write {choices}")
    numbered = {slot.address[2] + 1: slot for slot in listed}
    if int(number) not in numbered:
        shown = f"{min(numbered)} to {max(numbered)}"
        raise FormspecError(f"the form shows slots {shown} of `{name}`, and not {number}")
    return numbered[int(number)]


def press(layout: Layout, state: State) -> Move:
    """The mouse button goes down, which puts down a stack that is carried."""
    return _dropped(layout, state) or Move(interact.press(layout, state))


def release(layout: Layout, state: State) -> Move:
    """It comes up, which ends the dragging of a stack."""
    dragged = _dropped(layout, state) if state.held else None
    return dragged or Move(interact.release(layout, state))


def _dropped(layout: Layout, state: State) -> Move | None:
    """What follows if the pointer carries a stack and lets go of it over another slot."""
    slots = list(_slots(layout, state))
    source = next((slot for slot in slots if state.carried == (slot.grid.key, slot.place)), None)
    under = (slot for slot in slots if slot.view.hovered and slot.rect.holds(slot.view.pointer))
    target = next(under, None)
    if source is None or target is None or source.address == target.address:
        return None
    left, placed = _combined(source.stack, target.stack, layout.scene)
    # The pointer goes on carrying what was swapped out or did not fit.
    state = state._replace(carried=state.carried if left else None)
    return Move(state._replace(held=None), {source.address: left, target.address: placed})


def _combined(carried: str, lying: str, scene: Scene) -> tuple[str, str]:
    one, other = parse_stack(carried), parse_stack(lying)
    item = scene.items.get(one.name, {})
    most = item.get("stack_max", 1 if item.get("type") == "tool" else _STACK_MAX)
    alike = one.name == other.name and not (one.wear or other.wear or one.fields or other.fields)
    if not alike or not isinstance(most, int) or other.amount >= most:
        return lying if other.name else "", carried
    rest = max(one.amount + other.amount - most, 0)
    return f"{one.name} {rest}" if rest else "", f"{one.name} {one.amount + other.amount - rest}"


def stocked(layout: Layout, stacks: Mapping[Address, str]) -> Scene:
    """The layout's scene with these stacks in it."""
    inventories: dict[str, dict[str, list[str]]] = {}
    for location, lists in (layout.scene.inventories or {}).items():
        copies = {name: list(items) for name, items in lists.items()}
        inventories.setdefault(_spelled(location), {}).update(copies)
    if layout.scene.inventories is None:  # then every list shows, and it must go on doing so
        for slot in _slots(layout, layout.state):
            location, name, index = slot.address
            items = inventories.setdefault(location, {}).setdefault(name, [])
            items += [""] * (index + 1 - len(items))
    for (location, name, index), stack in stacks.items():
        if index < len(items := inventories.get(location, {}).get(name, [])):
            items[index] = stack
    return layout.scene._replace(inventories=inventories)

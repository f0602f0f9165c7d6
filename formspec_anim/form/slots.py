"""Inventory slots: finding them, and the stacks that have been put or moved there."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.elements.inventory import SlotGrid
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.form.messages import Address
from formspec_anim.media.scene.scene import Scene


class Slot(NamedTuple):
    grid: SlotGrid
    view: View
    place: int  # in the grid

    @property
    def address(self) -> Address:
        return self.grid.address(self.place)

    @property
    def rect(self) -> Rect:
        return self.grid.slot(self.view, self.place).clipped(self.view.clip)


def _slots(layout: Layout, state: State) -> Iterator[Slot]:
    for view in views_of(layout, state):
        if isinstance(grid := view.widget, SlotGrid):
            yield from (Slot(grid, view, place) for place in range(grid.count))


def _of_list(layout: Layout, slots: list[Slot], name: str) -> list[Slot]:
    location, _, short = name.rpartition(":")
    spellings = (name, f"{layout.scene.spelled(location)}:{short}")
    return [
        slot for slot in slots if slot.address[1] == name or ":".join(slot.address[:2]) in spellings
    ]


def box_of_list(layout: Layout, state: State, name: str) -> Rect | None:
    """The box around the slots in sight of `main` or `context:src`, if the form has that list."""
    listed = _of_list(layout, list(_slots(layout, state)), name)
    return union(slot.rect for slot in listed) if listed else None


def slot_named(layout: Layout, state: State, text: str) -> Slot:
    """Find a slot by name: `main[1]`, or with its location, as in `current_player:main[1]`."""
    name, number = text[:-1].split("[")
    slots = list(_slots(layout, state))
    if not (listed := _of_list(layout, slots, name)):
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


def slot_under_pointer(layout: Layout, state: State) -> Slot | None:
    """Find the slot at the pointer in the first list that has one, even if it is covered."""
    grids = (view for view in views_of(layout, state) if isinstance(view.widget, SlotGrid))
    for view in sorted(grids, key=lambda view: view.widget.order):
        grid = view.widget
        assert isinstance(grid, SlotGrid)
        if (place := grid.index_at(view, view.pointer)) is not None:
            return Slot(grid, view, place)
    return None


def stocked(layout: Layout, stacks: Mapping[Address, str]) -> Scene:
    """Return the layout's scene with these stacks in it."""
    inventories: dict[str, dict[str, list[str]]] = {}
    for location, lists in (layout.scene.inventories or {}).items():
        copies = {name: list(items) for name, items in lists.items()}
        inventories.setdefault(layout.scene.spelled(location), {}).update(copies)
    if layout.scene.inventories is None:  # then every list shows, and it must go on doing so
        for slot in _slots(layout, layout.state):
            location, name, index = slot.address
            items = inventories.setdefault(location, {}).setdefault(name, [])
            items += [""] * (index + 1 - len(items))
    for (location, name, index), stack in stacks.items():
        if index < len(items := inventories.get(location, {}).get(name, [])):
            items[index] = stack
    return layout.scene._replace(inventories=inventories)

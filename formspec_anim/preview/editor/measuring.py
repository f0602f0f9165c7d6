"""Measures a form for editing: each element's box, and the numbers that place and size it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from formspec_anim.base.edits import edited
from formspec_anim.base.findings import Edit
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.form import LaidOutForm, lay_out
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.preview.editor.numbers import WrittenNumber, numbers_in
from formspec_anim.preview.editor.structure import SIZES, Structure

_PROBE = 4  # units


class ElementBox(NamedTuple):
    whole: Rect
    seen: Rect


class Lever(NamedTuple):
    """A number that moves or stretches a box along one axis."""

    element: int  # its number in the form
    axis: int
    number: WrittenNumber
    pixels: float  # for each unit of the number
    whole: bool = False  # it counts slots


Levers = dict[int, Lever]  # by axis


def position_of(element: BaseElement) -> list[WrittenNumber]:
    if getattr(element, "auto_clip", False):  # its numbers are a margin
        return []
    return _numbers(element, ("pos", "offset"))


def size_of(element: BaseElement) -> list[WrittenNumber]:
    return [] if getattr(element, "auto_clip", False) else _numbers(element, ("size", "slots"))


def _numbers(element: BaseElement, names: Sequence[str]) -> list[WrittenNumber]:
    arguments = () if isinstance(element, Skipped) else element.arguments()
    return next((numbers_in(each) for each in arguments if each.parameter.name in names), [])


def _boxes_of(form: LaidOutForm, structure: Structure, state: State) -> dict[int, ElementBox]:
    """Map elements' numbers to boxes. A container[] has its content's box, size[] the form's."""
    views: dict[object, list[View]] = defaultdict(list)
    for view in views_of(form.layout, state):
        views[view.widget.element].append(view)
    boxes = {
        number: ElementBox(union(view.rect for view in own), union(view.clip for view in own))
        for number, element in enumerate(structure.elements)
        if (own := views.get(element))
    }
    for number, element in reversed([*enumerate(structure.elements)]):
        if element.node.name == "container" and (
            inside := [boxes[each] for each in structure.block(number) if each in boxes]
        ):
            boxes[number] = ElementBox(*map(union, zip(*inside, strict=True)))
    if structure.size is not None:
        boxes[structure.size] = ElementBox(form.layout.rect, form.layout.rect)
    return boxes


class MeasuredForm:
    """A form with its elements' boxes. It tries edits to learn how far a number moves one."""

    def __init__(self, form: LaidOutForm, state: State) -> None:
        self.form, self.state, self.structure = form, state, Structure(form)
        self.elements = self.structure.elements
        self.boxes = _boxes_of(form, self.structure, state)
        self._grids = {each.element: each.grid for each in form.layout.placements}
        self._measured: dict[tuple[int, ...], dict[int, tuple[Levers, Levers]]] = {}

    def grid(self, number: int) -> Grid:
        """Return the coordinate system that an element is written in."""
        element = self.elements[number]
        grid = self._grids.get(element, self.form.layout.grid)
        return grid._replace(real=True) if element.node.name == "scroll_container" else grid

    def with_edits(self, edits: Iterable[Edit]) -> LaidOutForm:
        source = self.form.source
        source = source._replace(text=edited(source.text, sorted(edits)))
        return lay_out(source, self.form.environment)

    def levers(self, numbers: Iterable[int]) -> dict[int, tuple[Levers, Levers]]:
        """Map each element's number to the levers of its position and of its size."""
        starts = (block.start for block in self.structure.outermost(numbers))
        chosen = tuple(number for number in starts if number in self.boxes)
        if chosen not in self._measured:
            self._measured = {chosen: self._measure(chosen)}
        return self._measured[chosen]

    def _measure(self, chosen: Sequence[int]) -> dict[int, tuple[Levers, Levers]]:
        if len(chosen) == 1 and self.elements[chosen[0]].node.name in SIZES:
            sides = zip(size_of(self.elements[chosen[0]]), unit_of(self.grid(0)), strict=False)
            size = {axis: Lever(chosen[0], axis, *each) for axis, each in enumerate(sides)}
            return {chosen[0]: ({}, size)}
        body = [number for number in chosen if number >= self.structure.body_start]
        places = {number: position_of(self.elements[number]) for number in body}
        sizes = {number: size_of(self.elements[number]) for number in body}
        moved, grown = self._probed(places.values()), self._probed(sizes.values())
        levers = {}
        for number in body:
            box, there, larger = (each[number].whole for each in (self.boxes, moved, grown))
            shifts = there.left - box.left, there.top - box.top
            growths = larger.width - box.width, larger.height - box.height
            if len(sizes[number]) == 1 and not growths[0]:  # a tabheader[] with only a height
                sizes[number] = []
            counts = "slots" in self.elements[number].values()
            levers[number] = (
                self._levers(number, places[number], shifts, whole=False),
                self._levers(number, sizes[number], growths, whole=counts),
            )
        return levers

    def _probed(self, groups: Iterable[list[WrittenNumber]]) -> dict[int, ElementBox]:
        edits = (e for group in groups for each in group for e in each.set_to(each.value + _PROBE))
        form = self.with_edits(edits)
        return self.boxes | _boxes_of(form, Structure(form), self.state)

    def _levers(
        self, element: int, numbers: list[WrittenNumber], changes: tuple[int, int], *, whole: bool
    ) -> Levers:
        units = self.form.layout.grid.units
        levers = {}
        for axis, (number, change) in enumerate(zip(numbers, changes, strict=False)):
            if change > 0:
                # What is measured is cut to whole pixels, and the units are not.
                unit = min(units.slot, *units.spacing, key=lambda u: abs(u * _PROBE - change))
                exact = abs(unit * _PROBE - change) <= 2 and not whole
                pixels = unit if exact else change / _PROBE
                levers[axis] = Lever(element, axis, number, pixels, whole)
        return levers


def unit_of(grid: Grid) -> tuple[float, float]:
    """Return the pixels in a unit of position, across and down."""
    across, down = (grid.units.slot,) * 2 if grid.real else grid.units.spacing
    return max(across, 1), max(down, 1)

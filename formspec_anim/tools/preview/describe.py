"""A form as the page lists it: its elements, their boxes and its diagnostics."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from formspec_anim.base.diagnostics import Diagnostic, visible
from formspec_anim.base.geometry import Rect, union
from formspec_anim.form.elements.describe import parameters_of
from formspec_anim.form.form import Form
from formspec_anim.form.layout.arrange import Layout, Placement
from formspec_anim.form.layout.element import Element
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View
from formspec_anim.tools.preview.message import Json

_LONGEST_SOURCE = 4_000
_MOST_DIAGNOSTICS = 500


def listed(form: Form) -> list[Element]:
    """The page knows an element by its place in this list."""
    return [element for element in form.elements if element.node.text]


def numbers_of(form: Form) -> dict[object, int]:
    return {element: number for number, element in enumerate(listed(form))}


def grid_of(layout: Layout) -> Json:
    """The pixel of 0,0 and the pixels in a unit, in the form's own coordinate system."""
    grid, (left, top) = layout.grid, layout.rect.corner
    x, y = grid.point((0, 0))
    unit = (grid.units.slot,) * 2 if grid.real else grid.units.spacing
    return {
        "origin": [left + x, top + y],
        "unit": [max(each, 1) for each in unit],
        "real": grid.real,
    }


def _views_by_element(layout: Layout, state: State) -> dict[object, list[View]]:
    views: dict[object, list[View]] = defaultdict(list)
    for view in views_of(layout, state):
        views[view.widget.element].append(view)
    return views


def boxes_of(form: Form, state: State) -> Json:
    """By element, its whole box in the window and the part of it that shows."""
    numbers = numbers_of(form)
    return {
        str(numbers[element]): [union(v.rect for v in views), union(v.clip for v in views)]
        for element, views in _views_by_element(form.layout, state).items()
        if element in numbers
    }


def elements_of(form: Form) -> list[Json]:
    layout = form.layout
    breaks = [match.start() for match in re.finditer("\n", form.source.text)]
    views = _views_by_element(layout, layout.state)
    placements = {placement.element: placement for placement in layout.placements}
    described = []
    for element in listed(form):
        node, own = element.node, views.get(element, [])
        cut = "\N{HORIZONTAL ELLIPSIS}" * (len(node.text) > _LONGEST_SOURCE)
        rect = union(view.rect for view in own)
        described.append(
            {
                "type": node.name[:100] if node.body is not None else "",
                "name": next((view.widget.name for view in own if view.widget.name), ""),
                "source": node.text[:_LONGEST_SOURCE] + cut,
                "line": bisect_right(breaks, node.span.start - 1) + 1,
                "units": _in_units(layout, placements.get(element), rect) if own else None,
            }
        )
    return described


def _in_units(layout: Layout, placement: Placement | None, rect: Rect) -> list[float]:
    """X, Y, W and H from the form's corner: as written where that is exact, else measured."""
    grid = grid_of(layout)
    (left, top), (across, down) = grid["origin"], grid["unit"]
    box = [(rect.left - left) / across, (rect.top - top) / down]
    box += [rect.width / across, rect.height / down]
    if placement and placement.grid.real == layout.grid.real:
        written = parameters_of(placement.element) or {}
        if _is_pair(pos := written.get("pos")) and not placement.parent:
            box[:2] = (sum(each) for each in zip(pos or (), placement.grid.offset, strict=True))
        if _is_pair(size := written.get("size")):
            box[2:] = size or ()
    return [round(each, 3) for each in box]


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and [type(each) for each in value] == [float, float]


def diagnostics_of(diagnostics: Iterable[Diagnostic], form: Form | None) -> list[Json]:
    """With a form, each names the element that it is about."""
    starts = [element.node.start for element in listed(form)] if form else []

    def element(each: Diagnostic) -> int | None:
        in_prepend = each._finding is not None and each._finding.span.end == 0
        return max(bisect_right(starts, each.offset) - 1, 0) if starts and not in_prepend else None

    order = ("error", "warning", "note")
    worst_first = sorted(diagnostics, key=lambda each: order.index(each.severity))
    return [
        {
            "severity": each.severity,
            "code": each.code,
            "message": visible(each.message),
            "help": visible(each.help),
            "file": PurePath(each.file).name,
            "line": each.line,
            "column": each.column,
            "element": element(each),
        }
        for each in worst_first[:_MOST_DIAGNOSTICS]
    ]

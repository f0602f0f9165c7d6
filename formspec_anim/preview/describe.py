"""A form as the page lists it: its elements, their boxes and the coordinates they are in."""

import math
import re
from bisect import bisect_right
from pathlib import PurePath

from formspec_anim.base.geometry import Rect
from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.arrange import Layout
from formspec_anim.form.layout.grid import Grid
from formspec_anim.form.layout.state import State
from formspec_anim.form.layout.views import views_of
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, size_of, unit_of
from formspec_anim.preview.message import Json

_LONGEST_SOURCE = 4_000


def grid_of(layout: Layout, grid: Grid | None = None) -> Json:
    """Describe a grid's origin and unit in pixels. The default is the form's last grid."""
    if grid is None:
        grid = layout.placements[-1].grid if layout.placements else layout.grid
    (x, y), (left, top) = grid._replace(offset=(0, 0)).point((0, 0)), layout.rect.corner
    return {"origin": [left + x, top + y], "unit": unit_of(grid), "real": grid.real}


def grids_of(measured: MeasuredForm) -> Json:
    """Describe the grid of each element whose grid differs from the form's.

    Legacy fields, text areas and buttons each lie somewhere else than their numbers say.
    """
    layout, grids = measured.form.layout, {}
    usual = grid_of(layout)
    for number, box in measured.boxes.items():
        element, grid = measured.elements[number], measured.grid(number)
        own, place = grid_of(layout, grid), position_of(element)
        fixed = measured.structure.scroll_container_of(number) is None
        if not grid.real and place and size_of(element) and fixed:
            x, y = grid.point((place[0].value, place[1].value))
            left, top = own["origin"]
            off = box.whole.moved(-layout.rect.left - x, -layout.rect.top - y)
            own["origin"] = [left + off.left, top + off.top]
        if place and own != usual:
            grids[str(number)] = own
    return grids


def boxes_of(form: LaidOutForm, state: State) -> Json:
    """Map each element's number to its whole box and its visible part."""
    return {str(n): box for n, box in MeasuredForm(form, state).boxes.items()}


def elements_of(measured: MeasuredForm) -> list[Json]:
    source, layout = measured.form.source, measured.form.layout
    breaks = [match.start() for match in re.finditer("\n", source.text)]
    views = reversed(views_of(layout, layout.state))
    names = {view.widget.element: view.widget.name for view in views if view.widget.name}
    described = []
    for number, element in enumerate(measured.elements):
        node, box = element.node, measured.boxes.get(number)
        cut = "\N{HORIZONTAL ELLIPSIS}" * (len(node.text) > _LONGEST_SOURCE)
        entry = {
            "type": node.name[:100] if node.body is not None else "",
            "name": names.get(element, ""),
            "source": node.text[:_LONGEST_SOURCE] + cut,
            "line": bisect_right(breaks, node.span.start - 1) + 1,
            "units": _in_units(measured, number, box.whole) if box else None,
        }
        if source.origin:
            place = source.origin(node.span.start)
            entry |= {"file": PurePath(place.file).name, "line": place.line}
        described.append(entry)
    return described


def _in_units(measured: MeasuredForm, number: int, rect: Rect) -> list[float]:
    """Return an element's X, Y, W and H in units: as written if possible, else measured."""
    element, own = measured.elements[number], measured.grid(number)
    grid = grid_of(measured.form.layout, own)
    (left, top), (across, down) = grid["origin"], grid["unit"]
    box = [(rect.left - left) / across, (rect.top - top) / down]
    box += [rect.width / across, rect.height / down]
    if number == measured.structure.size:
        box[:2] = 0, 0
    if (place := position_of(element)) and measured.structure.scroll_container_of(number) is None:
        box[:2] = (each.value + offset for each, offset in zip(place, own.offset, strict=True))
    if len(size := size_of(element)) == 2:
        box[2:] = (each.value for each in size)
    return [round(each, 3) if math.isfinite(each) else 0 for each in box]

"""Adding an element from the palette."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.layout.header import HEADER_ORDER
from formspec_anim.lua.change.plan import FormPlan, Insertion
from formspec_anim.preview.editor import scrolling
from formspec_anim.preview.editor.form_text import planned
from formspec_anim.preview.editor.measuring import MeasuredForm, unit_of
from formspec_anim.preview.editor.names import all_names, names_in, unused
from formspec_anim.preview.editor.numbers import spelled
from formspec_anim.preview.editor.palette import EXAMPLES, GO_FIRST, NAME_THE_SELECTION
from formspec_anim.preview.editor.places import FormChange, Places
from formspec_anim.preview.editor.structure import OPENERS

_HEADER = ("formspec_version",), *HEADER_ORDER
_MARGIN = 0.5  # units, from the form's edge to a new element, and between the places that we try


def add(
    measured: MeasuredForm, name: str, selected: Sequence[int], places: Places
) -> Iterator[FormChange]:
    """Add an element after the selection, inside a selected container, or else at the end."""
    structure = measured.structure
    body = [each for each in selected if each >= structure.body_start]
    area = scrolling.area_without_scrollbar(measured, max(body, default=None))
    if name == "scrollbar" and area is not None:
        at = structure.block(area).stop
        yield _adding(
            measured,
            Insertion(at, bar := scrolling.scrollbar_beside(measured, area, at)),
            len(bar) > 1,
        )
        return
    text = _example(measured, name, body)
    for at in _gaps(measured, name, body, places):
        place = _free_place(measured, at, text) if "@" in EXAMPLES[name] else "@"
        elements = re.findall(r".*?(?<!\\)\]", text.replace("@", place, 1), re.DOTALL)
        yield _adding(measured, Insertion(at, elements, leans_ahead=name in GO_FIRST), 0)


def _adding(measured: MeasuredForm, insertion: Insertion, main: int) -> FormChange:
    return planned(measured, FormPlan(insertions=[insertion]), [insertion.at + main])


def _example(measured: MeasuredForm, name: str, selected: Sequence[int]) -> str:
    own = unused(name.removesuffix("_exit"), all_names(measured))
    if name == "scroll_container":
        own = scrolling.scrollbar_for_new_area(measured)
    example = EXAMPLES[name].replace(";#;", f";{own};")
    if name in NAME_THE_SELECTION and (named := names_in(measured, selected)):
        names = [each for each, _ in named][: None if name == "style" else 1]
        example = "[" + ",".join(names) + re.sub(r"^\[\w+", "", example)
    return name + example


def _gaps(measured: MeasuredForm, name: str, selected: Sequence[int], places: Places) -> list[int]:
    """The numbers that the new element may get, the best first."""
    structure, count = measured.structure, len(measured.elements)
    if rank := _rank(name):
        header = measured.elements[: structure.body_start]
        if any(_rank(each.node.name) == rank for each in header):
            raise FormspecError(f"the form has its {name}[] already")
        return [sum(_rank(each.node.name) < rank for each in header)]
    if selected and name in GO_FIRST:
        return [structure.block(min(selected)).start]
    if selected:
        block, last = structure.block(max(selected)), measured.elements[max(selected)]
        if len(block) == 1 or last.node.name not in OPENERS:
            return [block.stop]
        gaps = [block.start + 1, *(each.stop for each in structure.children(block.start))]
    else:
        gaps = [structure.body_start, *(each.stop for each in structure.children(None))]
    # The end may be made by a loop, by one branch, or by another mod.
    drawbacks = {}
    for at in gaps if name in GO_FIRST else reversed(gaps):
        with suppress(FormspecError):
            parts_a_pair = at > 0 and measured.elements[at - 1].node.name in GO_FIRST
            drawbacks[at] = *places.drawbacks(at), parts_a_pair and name not in GO_FIRST
    return sorted(drawbacks, key=drawbacks.__getitem__) or [count]


def _rank(name: str) -> int:
    """Return an element's place in the header, from 1, or 0 for an element of the body."""
    return next((rank for rank, names in enumerate(_HEADER, 1) if name in names), 0)


def _free_place(measured: MeasuredForm, at: int, text: str) -> str:
    """Find the first position, row by row, at which a new element covers nothing."""
    form = measured.with_edits(
        _adding(measured, Insertion(at, [text.replace("@", "0,0", 1)]), 0).edits
    )
    trial = MeasuredForm(form, measured.state)
    if at not in trial.boxes:
        return "0,0"
    box, grid = trial.boxes[at].whole, trial.grid(at)
    parent, (across, down) = trial.structure.scroll_container_of(at), unit_of(grid)
    room = form.layout.rect if parent is None else trial.boxes[parent].whole
    taken = [
        each.seen.inset(-4, -4)
        for number, each in trial.boxes.items()
        if at not in trial.structure.block(number) and each.whole.area < room.area * 0.8
    ]
    start = _MARGIN if grid.real else 0
    for row in range(min(int(room.height / down / _MARGIN), 60)):
        for column in range(min(int(room.width / across / _MARGIN), 60)):
            x, y = start + column * _MARGIN, start + row * _MARGIN
            there = box.moved(round(x * across), round(y * down))
            if room.covers(there) and not any(map(there.overlaps, taken)):
                return f"{spelled(x)},{spelled(y)}"
    return f"{spelled(start)},{spelled(start)}"

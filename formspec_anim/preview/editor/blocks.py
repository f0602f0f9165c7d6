"""Adding, duplicating, deleting and reordering whole elements."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.layout.element import Skipped
from formspec_anim.form.layout.header import HEADER_ORDER
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, unit_of
from formspec_anim.preview.editor.numbers import spelled
from formspec_anim.preview.editor.palette import EXAMPLES, GO_FIRST
from formspec_anim.preview.editor.structure import OPENERS

_HEADER = ("formspec_version",), *HEADER_ORDER
_MARGIN = 0.5  # units, from the form's edge to a new element, and between the places that we try
_COPY_SHIFT = 0.25


class FormChange(NamedTuple):
    edits: Sequence[Edit]
    selected: Sequence[int]  # by their numbers in the edited form
    copied: Sequence[Span] = ()  # text that the edits repeat, so none of it may be computed


def add(
    measured: MeasuredForm, name: str, selected: Sequence[int], is_plain: Callable[[Span], bool]
) -> FormChange:
    """Add an element after the selection, inside a selected container, or else at the end."""
    structure = measured.structure
    body = [each for each in selected if each >= structure.body_start]
    if rank := _rank(name):
        header = measured.elements[: structure.body_start]
        if any(_rank(each.node.name) == rank for each in header):
            raise FormspecError(f"the form has its {name}[] already")
        at = sum(_rank(each.node.name) < rank for each in header)
    elif name in GO_FIRST:
        at = structure.block(min(body)).start if body else structure.body_start
    elif body:
        block = structure.block(max(body))
        at = block.stop - (len(block) > 1 and measured.elements[max(body)].node.name in OPENERS)
    else:  # the end may be made by a loop, or by another mod
        ends = [block.stop for block in structure.outermost(range(len(measured.elements)))]
        gaps = ((end, measured.elements[end - 1].node.end) for end in reversed(ends))
        plain = (end for end, at in gaps if end >= structure.body_start and is_plain(Span(at, at)))
        at = next(plain, len(measured.elements))
    own = _unused(name.removesuffix("_exit"), _names(measured))
    text = name + re.sub(r"(?<=;)#(?=;)", own, EXAMPLES[name])
    if "@" in text:
        text = text.replace("@", _free_place(measured, at, text))
    return FormChange([_inserted(measured, at, text)], [at])


def duplicate(measured: MeasuredForm, numbers: Sequence[int]) -> FormChange:
    """Put a copy after each element, a little aside and with new names."""
    edits, selected, copied, names, added = [], [], [], _names(measured), 0
    for block in _body_blocks(measured, numbers):
        span, first = _span(measured, block), measured.elements[block.start]
        changes = [e for each in position_of(first) for e in each.set_to(each.value + _COPY_SHIFT)]
        for old, place in _named(measured, block):
            names.add(new := _unused(old.rstrip("0123456789") or old, names))
            changes.append(Edit(place, new))
        text = measured.form.source.text
        copy = edited(text[: span.end], sorted(changes))[span.start :]
        edits.append(_inserted(measured, block.stop, copy))
        selected.append(block.stop + added)
        copied.append(span)
        added += len(block)
    return FormChange(edits, selected, copied)


def delete(measured: MeasuredForm, numbers: Sequence[int]) -> FormChange:
    blocks: list[range] = []
    for block in measured.structure.outermost(numbers):
        joins = blocks and blocks[-1].stop == block.start
        blocks.append(range(blocks.pop().start, block.stop) if joins else block)
    if len(blocks[0]) == len(measured.elements):
        raise FormspecError("a form needs at least one element")
    return FormChange([_removed(measured, block) for block in blocks], [])


def reorder(measured: MeasuredForm, numbers: Sequence[int], places: int) -> FormChange:
    """Move the elements past `places` of their siblings. Later ones are drawn in front."""
    chosen = _body_blocks(measured, numbers)
    siblings = list(measured.structure.siblings(chosen[0].start))
    if any(block not in siblings for block in chosen):
        raise FormspecError("these elements are in different containers; move them one by one")
    rest = [block for block in siblings if block not in chosen]
    edge = chosen[-1] if places > 0 else chosen[0]
    at = min(max(sum(block.start < edge.start for block in rest) + places, 0), len(rest))
    if [*rest[:at], *chosen, *rest[at:]] == siblings:
        return FormChange([], numbers)
    goal = rest[at - 1].stop if at else rest[0].start
    spans, source = [_span(measured, block) for block in chosen], measured.form.source.text
    text = _separator(measured, goal).join(source[start:end] for start, end in spans)
    removals = delete(measured, [each.start for each in chosen]).edits
    first = siblings[0].start + sum(map(len, rest[:at]))
    starts = [first + sum(map(len, chosen[:index])) for index in range(len(chosen))]
    return FormChange([*removals, _inserted(measured, goal, text)], starts, spans)


def _rank(name: str) -> int:
    """Return an element's place in the header, from 1, or 0 for an element of the body."""
    return next((rank for rank, names in enumerate(_HEADER, 1) if name in names), 0)


def _body_blocks(measured: MeasuredForm, numbers: Sequence[int]) -> list[range]:
    if (first := min(numbers)) < measured.structure.body_start:
        name = measured.elements[first].node.name
        raise FormspecError(f"{name}[] is part of the form's header, and must stay where it is")
    return measured.structure.outermost(numbers)


def _span(measured: MeasuredForm, block: range) -> Span:
    return Span(measured.elements[block[0]].node.span.start, measured.elements[block[-1]].node.end)


def _gap_before(measured: MeasuredForm, number: int) -> str:
    node = measured.elements[number].node
    return measured.form.source.text[node.start : node.span.start]


def _separator(measured: MeasuredForm, at: int) -> str:
    """Return the line break and indent for a new element, if its neighbours have them."""
    last = len(measured.elements) - 1
    closes = 0 < at <= last and measured.elements[at].node.name.endswith("container_end")
    order = (at - 1, at) if closes or measured.structure.parents[min(at, last)] is None else (at,)
    gaps = [_gap_before(measured, min(max(each, 0), last)) for each in (*order, at - 1)]
    return next((gap[gap.rindex("\n") :] for gap in gaps if "\n" in gap), "")


def _inserted(measured: MeasuredForm, at: int, text: str) -> Edit:
    """Return the edit that inserts an element so that it gets the number `at`."""
    if not measured.elements:
        return Edit(Span(0, 0), text)
    if at == 0:
        start = measured.elements[0].node.span.start
        return Edit(Span(start, start), text + _separator(measured, 1))
    if not (before := measured.elements[at - 1].node).closed:
        raise FormspecError(f"`{before.text[:40]}` is not closed; fix that first")
    return Edit(Span(before.end, before.end), _separator(measured, at) + text)


def _removed(measured: MeasuredForm, block: range) -> Edit:
    """Return the edit that removes a block, and its line if nothing else is on it."""
    (start, end), text = _span(measured, block), measured.form.source.text
    gap, rest = _gap_before(measured, block.start), re.compile(r"[ \t]*(\n?)").match(text, end)
    assert rest is not None
    if "\n" in gap and (rest[1] or rest.end() == len(text)):
        return Edit(Span(start - len(gap) + gap.rindex("\n"), end), "")
    return Edit(Span(start, rest.end() if start == 0 else end), "")


def _named(measured: MeasuredForm, numbers: range) -> list[tuple[str, Span]]:
    elements = (measured.elements[number] for number in numbers)
    return [
        (argument.raw, argument.span)
        for element in elements
        if not isinstance(element, Skipped)
        for argument in element.arguments()
        if argument.parameter.kind.name == "name" and argument.raw
    ]


def _names(measured: MeasuredForm) -> set[str]:
    return {name for name, _ in _named(measured, range(len(measured.elements)))}


def _unused(stem: str, names: set[str]) -> str:
    numbered = (f"{stem}{number}" for number in count(2))
    return stem if stem not in names else next(name for name in numbered if name not in names)


def _free_place(measured: MeasuredForm, at: int, text: str) -> str:
    """Find the first position, row by row, at which a new element covers nothing."""
    form = measured.with_edits([_inserted(measured, at, text.replace("@", "0,0"))])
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

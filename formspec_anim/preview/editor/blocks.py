"""Adding, duplicating, deleting and reordering whole elements."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.element import Skipped
from formspec_anim.form.layout.header import HEADER_ORDER
from formspec_anim.preview.editor.numbers import spelled
from formspec_anim.preview.editor.palette import EXAMPLES, GO_FIRST
from formspec_anim.preview.editor.sketch import Sketch, position_of, unit_of
from formspec_anim.preview.editor.structure import OPENERS, Structure

_HEADER = ("formspec_version",), *HEADER_ORDER
_MARGIN = 0.5  # units, from the form's edge to a new element, and between the places that we try
_COPY_SHIFT = 0.25


class Change(NamedTuple):
    edits: Sequence[Edit]
    selected: Sequence[int]  # by their numbers in the edited form
    copied: Sequence[Span] = ()  # text that the edits repeat, so none of it may be computed


def add(
    sketch: Sketch, name: str, selected: Sequence[int], is_plain: Callable[[Span], bool]
) -> Change:
    """After the selection, or inside it if it is a container. Else at the end of the form."""
    structure = sketch.structure
    body = [each for each in selected if each >= structure.body_start]
    if rank := _rank(name):
        header = sketch.elements[: structure.body_start]
        if any(_rank(each.node.name) == rank for each in header):
            raise FormspecError(f"the form has its {name}[] already")
        at = sum(_rank(each.node.name) < rank for each in header)
    elif name in GO_FIRST:
        at = structure.block(min(body)).start if body else structure.body_start
    elif body:
        block = structure.block(max(body))
        at = block.stop - (len(block) > 1 and sketch.elements[max(body)].node.name in OPENERS)
    else:  # the end may be made by a loop, or by another mod
        ends = [block.stop for block in structure.outermost(range(len(sketch.elements)))]
        gaps = ((end, sketch.elements[end - 1].node.end) for end in reversed(ends))
        plain = (end for end, at in gaps if end >= structure.body_start and is_plain(Span(at, at)))
        at = next(plain, len(sketch.elements))
    own = _unused(name.removesuffix("_exit"), _names(sketch))
    text = name + re.sub(r"(?<=;)#(?=;)", own, EXAMPLES[name])
    if "@" in text:
        text = text.replace("@", _free_place(sketch, at, text))
    return Change([_inserted(sketch, at, text)], [at])


def duplicate(sketch: Sketch, numbers: Sequence[int]) -> Change:
    """Each copy follows its original, a little aside and with names of its own."""
    edits, selected, copied, names, added = [], [], [], _names(sketch), 0
    for block in _body_blocks(sketch, numbers):
        span, first = _span(sketch, block), sketch.elements[block.start]
        changes = [e for each in position_of(first) for e in each.set_to(each.value + _COPY_SHIFT)]
        for old, place in _named(sketch, block):
            names.add(new := _unused(old.rstrip("0123456789") or old, names))
            changes.append(Edit(place, new))
        text = sketch.form.source.text
        copy = edited(text[: span.end], sorted(changes))[span.start :]
        edits.append(_inserted(sketch, block.stop, copy))
        selected.append(block.stop + added)
        copied.append(span)
        added += len(block)
    return Change(edits, selected, copied)


def delete(sketch: Sketch, numbers: Sequence[int]) -> Change:
    blocks: list[range] = []
    for block in sketch.structure.outermost(numbers):
        joins = blocks and blocks[-1].stop == block.start
        blocks.append(range(blocks.pop().start, block.stop) if joins else block)
    if len(blocks[0]) == len(sketch.elements):
        raise FormspecError("a form needs at least one element")
    return Change([_removed(sketch, block) for block in blocks], [])


def reorder(sketch: Sketch, numbers: Sequence[int], places: int) -> Change:
    """Past so many of its siblings. What is written later is drawn in front."""
    chosen = _body_blocks(sketch, numbers)
    siblings = list(sketch.structure.siblings(chosen[0].start))
    if any(block not in siblings for block in chosen):
        raise FormspecError("these elements are in different containers; move them one by one")
    rest = [block for block in siblings if block not in chosen]
    edge = chosen[-1] if places > 0 else chosen[0]
    at = min(max(sum(block.start < edge.start for block in rest) + places, 0), len(rest))
    if [*rest[:at], *chosen, *rest[at:]] == siblings:
        return Change([], numbers)
    goal = rest[at - 1].stop if at else rest[0].start
    spans, source = [_span(sketch, block) for block in chosen], sketch.form.source.text
    text = _separator(sketch, goal).join(source[start:end] for start, end in spans)
    edits = [*delete(sketch, [each.start for each in chosen]).edits, _inserted(sketch, goal, text)]
    first = siblings[0].start + sum(map(len, rest[:at]))
    starts = [first + sum(map(len, chosen[:index])) for index in range(len(chosen))]
    return Change(edits, starts, spans)


def _rank(name: str) -> int:
    """Its place in the header, from 1, or 0 for an element of the body."""
    return next((rank for rank, names in enumerate(_HEADER, 1) if name in names), 0)


def _body_blocks(sketch: Sketch, numbers: Sequence[int]) -> list[range]:
    if (first := min(numbers)) < sketch.structure.body_start:
        name = sketch.elements[first].node.name
        raise FormspecError(f"{name}[] is part of the form's header, and must stay where it is")
    return sketch.structure.outermost(numbers)


def _span(sketch: Sketch, block: range) -> Span:
    return Span(sketch.elements[block[0]].node.span.start, sketch.elements[block[-1]].node.end)


def _gap_before(sketch: Sketch, number: int) -> str:
    node = sketch.elements[number].node
    return sketch.form.source.text[node.start : node.span.start]


def _separator(sketch: Sketch, at: int) -> str:
    """A new element gets a line of its own, and the indent, if its neighbours have them."""
    last = len(sketch.elements) - 1
    closes = 0 < at <= last and sketch.elements[at].node.name.endswith("container_end")
    order = (at - 1, at) if closes or sketch.structure.parents[min(at, last)] is None else (at,)
    gaps = [_gap_before(sketch, min(max(each, 0), last)) for each in (*order, at - 1)]
    return next((gap[gap.rindex("\n") :] for gap in gaps if "\n" in gap), "")


def _inserted(sketch: Sketch, at: int, text: str) -> Edit:
    """So that it gets the number `at`."""
    if not sketch.elements:
        return Edit(Span(0, 0), text)
    if at == 0:
        start = sketch.elements[0].node.span.start
        return Edit(Span(start, start), text + _separator(sketch, 1))
    if not (before := sketch.elements[at - 1].node).closed:
        raise FormspecError(f"`{before.text[:40]}` is not closed; fix that first")
    return Edit(Span(before.end, before.end), _separator(sketch, at) + text)


def _removed(sketch: Sketch, block: range) -> Edit:
    """With its line, if it has that to itself."""
    (start, end), text = _span(sketch, block), sketch.form.source.text
    gap, rest = _gap_before(sketch, block.start), re.compile(r"[ \t]*(\n?)").match(text, end)
    assert rest is not None
    if "\n" in gap and (rest[1] or rest.end() == len(text)):
        return Edit(Span(start - len(gap) + gap.rindex("\n"), end), "")
    return Edit(Span(start, rest.end() if start == 0 else end), "")


def _named(sketch: Sketch, numbers: range) -> list[tuple[str, Span]]:
    elements = (sketch.elements[number] for number in numbers)
    return [
        (argument.raw, argument.span)
        for element in elements
        if not isinstance(element, Skipped)
        for argument in element.arguments()
        if argument.parameter.kind.name == "name" and argument.raw
    ]


def _names(sketch: Sketch) -> set[str]:
    return {name for name, _ in _named(sketch, range(len(sketch.elements)))}


def _unused(stem: str, names: set[str]) -> str:
    numbered = (f"{stem}{number}" for number in count(2))
    return stem if stem not in names else next(name for name in numbered if name not in names)


def _free_place(sketch: Sketch, at: int, text: str) -> str:
    """The first place, row by row, at which it covers nothing."""
    form = sketch.with_edits([_inserted(sketch, at, text.replace("@", "0,0"))])
    trial = Sketch(form, sketch.state)
    if at not in trial.boxes:
        return "0,0"
    box, grid = trial.boxes[at].whole, trial.grid(at)
    room, (across, down) = _room(trial, trial.structure, at), unit_of(grid)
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


def _room(sketch: Sketch, structure: Structure, number: int) -> Rect:
    parent = structure.parents[number]
    while parent is not None and sketch.elements[parent].node.name != "scroll_container":
        parent = structure.parents[parent]
    return sketch.form.layout.rect if parent is None else sketch.boxes[parent].whole

"""Carrying out a plan in a form's own text, with the line breaks that its elements have."""

import re
from collections.abc import Sequence

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.plan import FormPlan, Insertion, Repeat
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.editor.places import FormChange


def planned(measured: MeasuredForm, plan: FormPlan, selected: Sequence[int]) -> FormChange:
    runs: list[range] = []
    for block in plan.removed:
        joins = runs and runs[-1].stop == block.start
        runs.append(range(runs.pop().start, block.stop) if joins else block)
    edits = [*plan.edits, *(_removed(measured, each) for each in runs)]
    return FormChange(
        plan, edits + [_inserted(measured, each) for each in plan.insertions], selected
    )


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


def _text_of(measured: MeasuredForm, elements: Sequence[str | Repeat], separator: str) -> str:
    pieces, previous = list[str](), None
    for each in elements:
        if isinstance(each, str):
            pieces += separator, each
            previous = None
            continue
        start, end = _span(measured, range(each.number, each.number + 1))
        edits = [Edit(Span(a - start, b - start), new) for (a, b), new in sorted(each.edits)]
        is_inside = previous is not None and previous + 1 == each.number
        gap = _gap_before(measured, each.number) if is_inside else separator
        pieces += gap, edited(measured.form.source.text[start:end], edits)
        previous = each.number
    return "".join(pieces[1:])


def _inserted(measured: MeasuredForm, insertion: Insertion) -> Edit:
    at, elements, _ = insertion
    separator = _separator(measured, at or 1) if measured.elements else ""
    text = _text_of(measured, elements, separator)
    if at == 0:
        start = measured.elements[0].node.span.start if measured.elements else 0
        return Edit(Span(start, start), text + separator)
    if not (before := measured.elements[at - 1].node).closed:
        raise FormspecError(f"`{before.text[:40]}` is not closed; fix that first")
    return Edit(Span(before.end, before.end), separator + text)


def _removed(measured: MeasuredForm, block: range) -> Edit:
    """Return the edit that removes a block, and its line if nothing else is on it."""
    (start, end), text = _span(measured, block), measured.form.source.text
    gap, rest = _gap_before(measured, block.start), re.compile(r"[ \t]*(\n?)").match(text, end)
    assert rest is not None
    if "\n" in gap and (rest[1] or rest.end() == len(text)):
        return Edit(Span(start - len(gap) + gap.rindex("\n"), end), "")
    return Edit(Span(start, rest.end() if start == 0 else end), "")

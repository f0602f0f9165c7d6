"""Turns a plan for a form that is shown into proved changes of its Lua."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.change.changes import (
    Change,
    Copy,
    NewElements,
    Removal,
    UnprovedError,
    line_at,
    spot_of,
)
from formspec_anim.lua.change.expected import made_by
from formspec_anim.lua.change.outline import Condition
from formspec_anim.lua.change.plan import FormPlan, Insertion, Repeat
from formspec_anim.lua.change.proof import Proof, prove
from formspec_anim.lua.change.shown import ShownForm


class Neighbour(NamedTuple):
    """An element that others can be written beside."""

    number: int
    before: bool
    conditions: tuple[Condition, ...]
    warning: str


def neighbours_at(form: ShownForm, at: int, *, leans_ahead: bool = False) -> list[Neighbour]:
    """The elements on both sides of a gap, the one with the fewest consequences first."""
    found, refusal = [], FormspecError("this form has no element to write beside")
    for number, before in [(at - 1, False), (at, True)][:: -1 if leans_ahead else 1]:
        try:
            if 0 <= number < len(form.spans):
                conditions = form.conditions(number, at_end=not before)
                found.append(Neighbour(number, before, conditions, form.element_warning(number)))
        except FormspecError as error:
            refusal = error
    if not found:
        raise refusal
    return sorted(found, key=lambda each: (bool(each.warning), len(each.conditions)))


def proved(form: ShownForm, plan: FormPlan) -> tuple[Proof, str]:
    """The changed mod, and what the author must agree to first, or ""."""
    removed = [number for block in plan.removed for number in block]
    repeats = [e for each in plan.insertions for e in each.elements if isinstance(e, Repeat)]
    edits = [*plan.edits, *(e for each in repeats if each.number in removed for e in each.edits)]
    changes: list[Change] = [*map(form.new_text, edits)]
    changes += (Removal(form.element(number)) for number in removed)
    for block in plan.removed:
        _require_all_shown(form, block)
    warnings = [form.warning(edit.span) or form.translation_warning(edit) for edit in edits]
    warnings += map(form.element_warning, removed)
    refusal = None
    for chosen in _choices(form, plan, removed):
        pairs = list(zip(plan.insertions, chosen, strict=True))
        every = changes + [_new_elements(form, *pair, removed) for pair in pairs]
        try:
            proof = prove(form.source_of(spot_of(every[0]).file), every)
        except UnprovedError as error:
            refusal = refusal or error
            continue
        warnings += (each.warning for each in chosen)
        if not repeats and not plan.is_pair:  # those keep the conditions that they have
            warnings += (_condition_warning(form, each) for each in chosen)
        callers = (form.callers_warning(spot_of(each)) for each in every)
        return proof, next(filter(None, chain(warnings, callers)), "")
    assert refusal is not None
    raise refusal


def _choices(form: ShownForm, plan: FormPlan, removed: Sequence[int]) -> list[list[Neighbour]]:
    """A neighbour for each insertion, in the ways that are worth a proof."""
    sides = []
    for at, elements, leans_ahead in plan.insertions:
        found = neighbours_at(form, at, leans_ahead=leans_ahead)
        if repeats := [each for each in elements if isinstance(each, Repeat)]:
            own = form.conditions(repeats[0].number)
            fitting = [
                each for each in found if each.conditions == own and each.number not in removed
            ]
            found = fitting or found
        sides.append(found)
    if not plan.is_pair:
        best, second = [each[0] for each in sides], [each[-1] for each in sides]
        return [best, second][: 1 + (best != second)]
    if pairs := [[a, b] for a in sides[0] for b in sides[1] if a.conditions == b.conditions]:
        return pairs
    file, start, _ = form.element(sides[1][0].number).first
    raise UnprovedError("these elements are not always shown together", file, start)


def _new_elements(
    form: ShownForm, insertion: Insertion, neighbour: Neighbour, removed: Sequence[int]
) -> NewElements:
    def copy(repeat: Repeat) -> Copy:
        edits = () if repeat.number in removed else repeat.edits
        return Copy(form.element(repeat.number), tuple(map(form.new_text, edits)))

    first, last, call = form.element(neighbour.number)
    texts = [each if isinstance(each, str) else copy(each) for each in insertion.elements]
    return NewElements(first if neighbour.before else last, texts, neighbour.before, call)


def _condition_warning(form: ShownForm, neighbour: Neighbour) -> str:
    """Says if something new would not always be shown."""
    if not (own := [each for each in neighbour.conditions if each not in form.common_conditions]):
        return ""
    line = line_at(*form.element(neighbour.number).first[:2])
    return f"Like its neighbour, this will be shown only {own[-1]}: {line}"


def _require_all_shown(form: ShownForm, block: range) -> None:
    """Raises if Lua can put elements in a container that are not in it now."""
    elements = [form.element(number) for number in block]
    outline = form.family.main
    starts = {each.start for element in elements for each in made_by(outline, element)}
    ends = [[each.start for each in made_by(outline, elements[at])] for at in (0, -1)]
    for start, end in zip(*ends, strict=False):
        for each in outline.elements:
            if start < each.start < end and each.start not in starts:
                reason = "this container can hold more than it shows now, so change it by hand"
                raise UnprovedError(reason, *each.first[:2])

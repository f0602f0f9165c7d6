"""The forms that are worth checking in a mod. Each has something that no earlier one had."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from formspec_anim.base.findings import Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lint.lua.branches import branches_of, identity_of
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.needs import Need, known_of, may_be_header
from formspec_anim.lua.reader.facts import Shown
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Spot, Template, leaves_of

_MOST_LAID_OUT = 6  # templates that one literal starts


class ReadForm(NamedTuple):
    filled: FilledForm
    known: tuple[Need, ...]
    text: str  # with white space for the elements that need no second look
    elements: list[Span]  # the others


def forms_of(reading: Reading) -> list[ReadForm]:
    chooser = _Chooser()
    return [
        form for each in reading.templates for form in chooser.forms(each, reading.sent.get(each))
    ]


class _Chooser:
    def __init__(self) -> None:
        self._seen: set[Hashable] = set()  # leaves, elements and whole texts
        self._starts: Counter[Spot] = Counter()

    def forms(self, template: Template, shown: Shown | None) -> Iterator[ReadForm]:
        leaves = list(leaves_of(template))
        identities = set(map(identity_of, leaves))
        is_old, start = identities <= self._seen, None
        if is_old and not shown and not any(map(may_be_header, leaves)):
            return
        self._seen |= identities
        for branch in branches_of(template):
            filled = FilledForm(branch.leaves, shown)
            known = known_of(filled, branch.is_possible)
            if len(known) > 1 and filled.elements and start is None:
                self._starts[start := filled.spot_of(filled.elements[0])] += 1
            is_whole = len(known) > 1 and start and self._starts[start] <= _MOST_LAID_OUT
            if is_old and not is_whole:
                return
            if not filled.is_form:
                continue
            fresh = self._fresh(filled)
            if is_whole and (filled.text, known) not in self._seen:
                self._seen.add((filled.text, known))
                yield ReadForm(filled, known, filled.text, filled.elements)
            elif fresh or any(
                hole.outside for parameter in filled.parameters for hole in parameter.holes
            ):
                yield _only(filled, fresh)

    def _fresh(self, form: FilledForm) -> set[Span]:
        fresh = set()
        for span in form.elements:
            leaf, at = form.leaf_at(span.start)
            if (identity := (leaf.spot, at, form.text[span.start : span.end])) not in self._seen:
                self._seen.add(identity)
                fresh.add(span)
        return fresh


def _only(form: FilledForm, fresh: set[Span]) -> ReadForm:
    """Blanks all but the fresh elements, and the stray text and columns that bear on them."""
    kept = set(fresh)
    for before, span in pairwise(form.elements if fresh else ()):
        if form.text[span.start : span.end].partition("[")[0] not in SHAPES:
            kept |= {before, span}
        elif form.text.startswith("tablecolumns[", before.start):
            kept.add(before)
    return ReadForm(form, ("element",), text_of(form, sorted(kept)), sorted(kept))


def text_of(form: FilledForm, elements: Sequence[Span]) -> str:
    """These elements at their offsets, with white space for the others."""
    spans = pairwise([Span(0, 0), *elements])
    return "".join(" " * (start - done) + form.text[start:end] for (_, done), (start, end) in spans)

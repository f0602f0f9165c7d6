"""Finding a cause by trial: a guess at the fix counts if the client would read the result."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.form.elements.fields import UnplacedField
from formspec_anim.form.elements.registry import SHAPES, read
from formspec_anim.form.layout.element import BaseElement, Skipped
from formspec_anim.lint.bad_values import faults_of, value_faults
from formspec_anim.lint.subject import Subject, kinds_of, values_of
from formspec_anim.syntax.tree import Node

E = TypeVar("E", bound=BaseElement)

TEXT_KINDS = ("text", "entries", "hypertext")
# Trials are slow. Past this many faults of a kind, the symptom is reported and not its cause.
MOST_TRIED = 12_000
# Each trial reads its element again, so what counts is the length, and a separator most of all.
_MOST_EFFORT = 2_000_000
_MOST_FOR_ONE = 400_000
_EFFORT_OF_A_SIGN = 20


def affordable(elements: Iterable[E]) -> list[E]:
    """As many elements as there is time to try fixes on. One that is too long is skipped."""
    chosen: list[E] = []
    left = _MOST_EFFORT
    for element in elements:
        text = element.node.text
        effort = len(text) + _EFFORT_OF_A_SIGN * sum(map(text.count, ";,[\\"))
        if effort <= min(left, _MOST_FOR_ONE):
            left -= effort
            chosen.append(element)
            if len(chosen) == MOST_TRIED:
                break
    return chosen


def has_slipped(element: BaseElement) -> bool:
    """Whether a field[] lacks a parameter, and so is taken for the shape without a position."""
    return isinstance(element, UnplacedField) and "," in element.name


def is_read(text: str, faulty: Callable[[BaseElement], bool] = lambda _: False) -> bool:
    """Whether the client takes each element of a text for what it is."""
    try:
        elements = read(text)
    except FormspecError:
        return False
    return not any(isinstance(e, Skipped) or has_slipped(e) or faulty(e) for e in elements)


def is_valid(text: str) -> bool:
    return is_read(text, _has_bad_value)


def _has_bad_value(element: BaseElement) -> bool:
    faults = (fault for value in values_of(element) for fault in faults_of(value))
    return any(fault.severity == "error" for fault in faults)


def fixes(node: Node, *edits: Edit) -> bool:
    """Whether some edits, in order, make an element valid."""
    start = node.span.start
    inner = (Edit(Span(span.start - start, span.end - start), text) for span, text in edits)
    return is_valid(edited(node.text, inner))


def suspects(subject: Subject) -> dict[BaseElement, None]:
    """The known elements that the client drops or misreads."""
    spans = [
        fault.span
        for faults in subject.shared(value_faults).values()
        for fault in faults
        if fault.severity == "error"
    ]
    found = [
        *(element for element in subject.each(Skipped) if is_known(element.node)),
        *filter(has_slipped, subject.each(UnplacedField)),
        *(subject.element_at(span.start) for span in spans),
    ]
    return dict.fromkeys(affordable(dict.fromkeys(found)))


def is_known(node: Node) -> bool:
    return node.body is not None and node.name in SHAPES


def takes(node: Node, *kinds: str) -> bool:
    """Whether any shape of a known element has a parameter of one of some kinds."""
    return any(kind in kinds for shape in SHAPES[node.name] for kind in kinds_of(shape))


def bare(node: Node, characters: str) -> Iterator[Span]:
    """Where a body has one of some characters with no backslash before it."""
    for match in re.finditer(rf"\\.|([{re.escape(characters)}])", node.body or "", re.DOTALL):
        if match[1]:
            yield node.body_span(match.start(), 1)


def insertion(at: int, text: str) -> Edit:
    return Edit(Span(at, at), text)

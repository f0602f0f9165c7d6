"""A change of a form that is shown. An element's number is its place in that form."""

from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.base.findings import Edit


class Repeat(NamedTuple):
    """One of the form's elements again. If the plan also removes it, it is moved."""

    number: int
    edits: Sequence[Edit] = ()  # of the form's text, made only in the repeat


class Insertion(NamedTuple):
    at: int  # the number of the element that will follow
    elements: Sequence[str | Repeat]
    leans_ahead: bool = False  # it belongs with the element that follows, not with the one before


class FormPlan(NamedTuple):
    edits: Sequence[Edit] = ()  # each inside one element
    insertions: Sequence[Insertion] = ()
    removed: Sequence[range] = ()  # each one element, or a container with its content
    is_pair: bool = False  # the insertions are the two ends of a container

"""The names that a form's elements have, and new ones."""

from collections.abc import Collection, Iterable
from itertools import count

from formspec_anim.base.findings import Span
from formspec_anim.form.layout.element import Skipped
from formspec_anim.preview.editor.measuring import MeasuredForm


def names_in(measured: MeasuredForm, numbers: Iterable[int]) -> list[tuple[str, Span]]:
    elements = (measured.elements[number] for number in numbers)
    return [
        (argument.raw, argument.span)
        for element in elements
        if not isinstance(element, Skipped)
        for argument in element.arguments()
        if argument.parameter.kind.name == "name" and argument.raw
    ]


def all_names(measured: MeasuredForm) -> set[str]:
    return {name for name, _ in names_in(measured, range(len(measured.elements)))}


def unused(stem: str, names: Collection[str]) -> str:
    numbered = (f"{stem}{number}" for number in count(2))
    return stem if stem not in names else next(name for name in numbered if name not in names)

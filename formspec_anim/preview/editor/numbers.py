"""The numbers in a form's text, and writing them as a person would."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.numbers import leading_float
from formspec_anim.syntax.escapes import split
from formspec_anim.syntax.signature import Argument

_MOST_DECIMALS = 4


class WrittenNumber(NamedTuple):
    span: Span
    value: float

    def set_to(self, value: float) -> list[Edit]:
        """Return the edit that writes a new value, or none if the value is the same."""
        text = spelled(value)
        return [] if text == spelled(self.value) else [Edit(self.span, text)]


def spelled(value: float) -> str:
    text = f"{value:.{_MOST_DECIMALS}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def pieces_of(argument: Argument) -> Iterator[tuple[Span, str]]:
    """Split an argument at its commas, and yield each stripped piece with its span."""
    start = argument.span.start
    for raw in split(argument.raw, ","):
        first = start + len(raw) - len(raw.lstrip())
        yield Span(first, first + len(raw.strip())), raw.strip()
        start += len(raw) + 1


def numbers_in(argument: Argument) -> list[WrittenNumber]:
    """Read an argument's first two numbers. As in the client, other text counts as 0."""
    found = [(span, leading_float(raw)) for span, raw in pieces_of(argument)][:2]
    values = [(span, read[0] if read and math.isfinite(read[0]) else 0.0) for span, read in found]
    return [WrittenNumber(span, round(value, _MOST_DECIMALS + 1)) for span, value in values]


def shortest(exact: float, step: float, fits: Callable[[float], bool]) -> float:
    """Find the number with the fewest decimals that fits and is within `step` of `exact`."""
    for decimals in range(_MOST_DECIMALS):
        nearest, unit = round(exact, decimals), 10**-decimals
        for each in nearest, nearest + math.copysign(unit, exact - nearest):
            if abs(each - exact) <= step and fits(each):
                return round(each, decimals)
    return round(exact, _MOST_DECIMALS)

"""Finds the coordinates in an element's text, which may have holes, and what each becomes."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from formspec_anim.base.findings import Span
from formspec_anim.base.numbers import WHITESPACE, is_yes, leading_float, to_int
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.form.layout.header import Units
from formspec_anim.lua.reader.elements import HOLE
from formspec_anim.syntax.escapes import split
from formspec_anim.upgrade import scales
from formspec_anim.upgrade.scales import BOXES, POINTS, Scale

PLACED = frozenset({*POINTS, *BOXES, "vertlabel"} - {"size", "invsize"})
PLACED_START = re.compile(rf"\b(?:{'|'.join(sorted(PLACED))})\[")
_UNCUT = ("size", "invsize", "container")  # more may follow their two numbers
_FARTHEST = 10_000  # past this, single precision no longer tells two pixels apart
_INNER_ELEMENT = re.compile(rf"{HOLE}[\s{HOLE}]*([a-z_9]+)\[")


class CannotUpgradeError(Exception):
    """The message tells an author why a form stays as it is."""

    index = 0  # of the element, among those of the form


class ElementPart(NamedTuple):
    """A stretch of an element's text."""

    start: int
    raw: str

    def split(self, separator: str) -> list["ElementPart"]:
        raws = split(self.raw, separator)
        starts = accumulate((len(raw) + 1 for raw in raws), initial=self.start)
        return list(map(ElementPart, starts, raws))


class Coordinate(NamedTuple):
    span: Span  # in the element's text
    value: float | None  # None for a hole


class Rescaled(NamedTuple):
    span: Span
    scale: Scale


class ElementText:
    is_other_way = False  # a condition chooses between it and the element before

    def __init__(self, text: str) -> None:
        head, bracket, body = text.partition("[")
        self.text, self.name = text, head.strip(WHITESPACE) if bracket else ""
        self.body = ElementPart(len(head) + 1, body.removesuffix("]"))
        self.parameters = self.body.split(";")

    def shape(self) -> type[BaseElement] | None:
        """The kind of element that the client takes it for, or None if the client drops it."""
        raws = [each.raw for each in self.parameters]
        shapes = [each for each in SHAPES.get(self.name, ()) if each.resembles(raws)]
        fitting = [each for each in shapes if each.uncut or each.accepts(len(raws))]
        if fitting or HOLE not in self.text or self.name not in PLACED:
            return next(iter(fitting), None)
        if shapes and self.name != "list" and "," in raws[0]:  # a hole has the other parameters
            return shapes[0]
        raise CannotUpgradeError(f"the parameters of this {self.name}[] are computed")

    def require_whole(self) -> None:
        head = self.text.partition("[")[0]
        if HOLE in head and not self.name:
            stray = head.partition(HOLE)[0].strip()[:20]
            raise CannotUpgradeError(f"`{stray}` is not an element, and spoils the one after it")
        if HOLE in head or (self.text.startswith("[") and len(self.text) > 1):
            raise CannotUpgradeError("the name of this element is computed")
        if any(inner[1] in PLACED for inner in _INNER_ELEMENT.finditer(self.text)):
            raise CannotUpgradeError(f"a computed text ends this {self.name}[]")

    def pairs(self) -> dict[str, ElementPart]:
        """Its parameters that are in legacy coordinates, by name."""
        if self.name in _UNCUT:
            return {"pos": self.body}
        if self.name not in PLACED or (shape := self.shape()) is None:
            return {}
        found = dict(zip((each.name for each in shape.parameters), self.parameters, strict=False))
        return {name: found[name] for name in ("pos", "size", "spot") if name in found}

    def coordinates(self) -> list[Coordinate]:
        """Each of its legacy numbers that is written as one."""
        parts = (part for pair in self.pairs().values() for part in pair.split(",")[:2])
        return list(map(self._coordinate, parts))

    def rescaled(self, units: Units, line_height: int) -> Iterator[Rescaled]:
        pairs = self.pairs()
        if (spot := pairs.pop("spot", None)) and spot.raw:
            yield from self._scaled(POINTS[self.name], self._pair(spot), units)
        if not pairs:
            return
        numbers = [number for name, pair in pairs.items() for number in self._pair(pair, name)]
        if len(numbers) < 2 * len(pairs):
            return  # the client drops it, in either system
        if "size" in pairs and self.name in ("label", "tabheader"):
            raise CannotUpgradeError(
                f"the client drops a {self.name}[] with a size, and would show it after the upgrade"
            )
        if self.name.startswith("background") and self._fills_form():
            yield from self._margins(numbers[:2], units)
        elif self.name == "vertlabel":
            yield from self._scaled(scales.vertical_label(units, line_height), numbers, units)
        else:
            yield from self._scaled(
                (BOXES if "size" in pairs else POINTS)[self.name], numbers, units
            )

    def _scaled(
        self, pixels: scales.Pixels, numbers: Sequence[Coordinate], units: Units
    ) -> Iterator[Rescaled]:
        try:
            found = (
                scales.scales_of(pixels, [each.value for each in numbers], units) if numbers else []
            )
        except scales.UnknownHeightError:
            cause = f"the height of this {self.name}[] is computed, and its place depends on that"
            raise CannotUpgradeError(cause) from None
        for (span, _), scale in zip(numbers, found, strict=True):
            if span.start == span.end and self.text[span.start - 1] != "," and scale.slope == 0:
                scale = scale._replace(digits=f",{scale.digits}")  # a dropdown had no height
            yield Rescaled(span, scale)

    def _fills_form(self) -> bool:
        flag = self.parameters[3].raw if len(self.parameters) > 3 else ""
        if HOLE in flag:
            raise CannotUpgradeError("it is computed whether this background fills the form")
        return is_yes(flag)

    def _margins(self, numbers: Sequence[Coordinate], units: Units) -> Iterator[Rescaled]:
        """A background that fills the form grows by legacy pixels, and shrinks by real slots."""
        for span, value in numbers:
            if value is None:
                raise CannotUpgradeError("the margin of this background is computed")
            pixels = -to_int(self.text[span.start : span.end])
            digits = scales.digits_for(pixels, pixels / units.slot, units.slot)
            yield Rescaled(span, Scale(0, pixels / units.slot, digits))

    def _pair(self, written: ElementPart, name: str = "") -> list[Coordinate]:
        parts = written.split(",")
        if self.name == "dropdown" and name == "size":
            if len(parts) > 2 or (len(parts) == 1 and written.raw.strip() == HOLE):
                raise CannotUpgradeError("the size of this dropdown[] is not W or W,H")
            parts.append(ElementPart(written.start + len(written.raw), ""))
        elif len(parts) != 2 and not (len(parts) > 2 and self.name in _UNCUT):
            if HOLE in written.raw:
                raise CannotUpgradeError(f"one value holds two numbers of this {self.name}[]")
            return []
        return list(map(self._coordinate, parts[:2]))

    def _coordinate(self, written: ElementPart) -> Coordinate:
        raw = written.raw.partition(";")[0].strip(WHITESPACE)
        start = written.start + written.raw.index(raw)
        if raw == HOLE:
            return Coordinate(Span(start, start + 1), None)
        if HOLE in raw:
            raise CannotUpgradeError(f"a number of this {self.name}[] is joined from several parts")
        value, rest = leading_float(raw) or (0.0, "")
        if not math.isfinite(value) or abs(value) > _FARTHEST:
            raise CannotUpgradeError(f"a number of this {self.name}[] is too large")
        return Coordinate(Span(start, start + len(raw) - len(rest)), value)

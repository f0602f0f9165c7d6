"""Decides how each element of one legacy form changes. The form may be plain text or Lua's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.numbers import is_yes, to_float, to_int
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.header import HEADER_ORDER, Header, Units, measure
from formspec_anim.lua.reader.elements import HOLE
from formspec_anim.upgrade import scales
from formspec_anim.upgrade.numbers import CannotUpgradeError, ElementText, Rescaled

# Version 2 brings real coordinates and nothing else. Version 3 also changes the order of drawing,
# what is clipped and how the game's prepend is read.
VERSION = "formspec_version[2]"
LEGACY, REAL = "real_coordinates[false]", "real_coordinates[true]"
SIZES = HEADER_ORDER[0]
HEADER_NAMES = frozenset({"formspec_version"}.union(*HEADER_ORDER))
UNSPLIT_LABEL = "real lines are further apart, and this label[] cannot be split into its lines"
_COLORS = re.compile(r"\x1b\([cb]@")
_STARTS, _ENDS = re.compile(r"\x1b(?:\(T|[TF])"), re.compile(r"\x1bE")


class UpgradePlan(NamedTuple):
    """The keys are indexes of elements, and the spans count in their own texts."""

    units: Units
    numbers: dict[int, list[Rescaled]]
    edits: dict[int, list[Edit]]
    staying: dict[int, str]  # these go between LEGACY and REAL, for this cause
    needs_version: bool
    last_of_header: int
    list_style: str
    needs_list_style: bool


def header_length(elements: Sequence[ElementText]) -> int:
    length = int(bool(elements) and elements[0].name == "formspec_version")
    for names in HEADER_ORDER:
        while length < len(elements) and elements[length].name in names:
            length += 1
    return length


def is_legacy(elements: Sequence[ElementText]) -> bool:
    """Whether a text is a form with a size, and nothing in its header makes it real."""
    real = False
    for each in elements[: header_length(elements)]:
        if each.name == "formspec_version":
            real = HOLE in each.text or to_int(each.body.raw) >= 2
        elif each.name == "real_coordinates":
            real = HOLE in each.text or is_yes(each.body.raw)
    return not real and any(each.name in SIZES for each in elements)


def line_breaks(label: ElementText) -> list[int] | None:
    """Where a label's lines end, or None if its lines cannot be labels of their own."""
    text = label.text.removesuffix("]").removesuffix("\n")
    start = label.parameters[-1].start
    breaks = [at for at in range(start, len(text)) if text[at] == "\n"]
    for before, at in zip([start, *breaks], breaks, strict=False):
        line = text[before:at]
        is_open = len(_STARTS.findall(line)) != len(_ENDS.findall(line))
        if is_open or _COLORS.search(line) or line.endswith("\\"):
            return None
    return breaks


def plan_of(
    elements: Sequence[ElementText], client: Client, staying: Mapping[int, str]
) -> UpgradePlan:
    """Plans a form for which `is_legacy` holds. The `staying` elements are not converted."""
    planner = _Planner(elements, client, staying)
    try:
        return planner.plan()
    except CannotUpgradeError as error:
        error.index = planner.index
        raise


@dataclass
class _Container:
    """The client reads a container's offset in the system of each element inside."""

    indexes: list[int]  # more than one if conditions choose its numbers
    has_real: bool = False
    legacy_at: int | None = None


class _Planner:
    def __init__(
        self, elements: Sequence[ElementText], client: Client, staying: Mapping[int, str]
    ) -> None:
        self._elements, self._client, self._staying = elements, client, dict(staying)
        self.index = 0
        self._numbers: dict[int, list[Rescaled]] = {}
        self._edits: dict[int, list[Edit]] = {}
        self._open: list[_Container] = []
        self._is_real = False
        self._has_grids = False

    def plan(self) -> UpgradePlan:
        elements, length = self._elements, header_length(self._elements)
        is_same_scale = self._read_header(length)
        for self.index in range(length, len(elements)):
            self._element(elements[self.index])
        while self._open:
            self._close()
        tabs = (at for at, each in enumerate(elements) if each.name == "tabheader")
        if not is_same_scale and (self._staying or any(tabs)):
            self.index = length - 1
            raise _too_large()
        slot, spacing = self._units.slot, self._units.spacing
        gaps = ",".join(scales.spelled(each / slot - 1, 3) for each in spacing)
        return UpgradePlan(
            self._units,
            self._numbers,
            self._edits,
            dict(sorted(self._staying.items())),
            elements[0].name != "formspec_version",
            length - 1,
            f"style_type[list;spacing={gaps}]",
            # Right after the header, the client would take LEGACY for a part of it.
            self._has_grids or length in self._staying,
        )

    def _read_header(self, length: int) -> bool:
        """Converts the header. Tells whether the client's legacy lengths stay what they were."""
        sizes = [at for at, each in enumerate(self._elements) if each.name in SIZES]
        self.index = at = max((at for at in sizes if at < length), default=sizes[0])
        if at >= length:
            raise CannotUpgradeError("size[] is not at the start of the form")
        size = self._elements[at]
        # A size that is not known is taken to fit in the window.
        numbers = [each.value or 0.0 for each in size.coordinates()]
        if len(numbers) != 2 or min(numbers) < 0:
            raise CannotUpgradeError("size[] does not have a width and a height")
        is_fixed = [each.raw.strip() for each in size.body.split(",")[2:]] == ["true"]
        header = Header(size=(numbers[0], numbers[1]), fixed=is_fixed)
        for index, each in enumerate(self._elements[:length]):
            if each.name == "padding" and len(pair := each.body.raw.split(",")) == 2:
                header = header._replace(padding=(to_float(pair[0]), to_float(pair[1])))
            elif each.name == "formspec_version" and to_int(each.body.raw) < 2:
                self._set_body(index, "2")
            elif each.name == "real_coordinates":
                self._set_body(index, "true")
        self._units = measure(header, self._client)[0]
        for self.index in (each for each in sizes if each < length):
            self._convert(self._elements[self.index])
        width, height = (to_float(each.scale.digits or "1") for each in self._numbers[at])
        after = measure(header._replace(size=(width, height), real=True), self._client)[0]
        if after.slot != self._units.slot:
            raise _too_large()
        return after == self._units

    def _set_body(self, index: int, text: str) -> None:
        start, raw = self._elements[index].body
        self._edits[index] = [Edit(Span(start, start + len(raw)), text)]

    def _element(self, element: ElementText) -> None:
        name = element.name
        if self.index in self._staying:
            self._note(is_converted=False)
            return
        element.require_whole()
        if name == "real_coordinates":
            self._is_real = is_yes(element.body.raw)
            self._set_body(self.index, "true")
        elif name in ("container", "scroll_container"):
            if name == "scroll_container":  # its own box is real in both systems
                self._note(is_converted=False)
            if not (element.is_other_way and self._open):
                self._open.append(_Container([]))
            self._open[-1].indexes.append(self.index)
        elif name in ("container_end", "scroll_container_end"):
            self._close()
        elif self._is_real:
            if element.pairs():
                self._note(is_converted=False)
        elif cause := self._why_it_stays(element):
            self._staying[self.index] = cause
            self._note(is_converted=False)
        elif self._convert(element):
            self._note(is_converted=True)
            self._has_grids |= name == "list" and self._is_grid(element)
            if name == "label":
                self._split_lines(element)

    def _why_it_stays(self, element: ElementText) -> str:
        styles = (each.text for each in self._elements if each.name == "style_type")
        if element.name == "vertlabel" and any("font" in each for each in styles):
            return "the place of a vertlabel[] depends on its font, which a style changes"
        is_label = element.name == "label" and len(element.parameters) == 2
        return UNSPLIT_LABEL if is_label and line_breaks(element) is None else ""

    def _convert(self, element: ElementText) -> bool:
        found = list(element.rescaled(self._units, self._client.font.line_height))
        self._numbers[self.index] = found
        return bool(found)

    def _is_grid(self, element: ElementText) -> bool:
        """Whether the gaps between a list's slots would change."""
        counts = element.parameters[3].raw
        columns, _, rows = counts.partition(",")
        is_wider = self._units.spacing[0] != self._units.slot * 5 / 4
        return HOLE in counts or to_int(rows) > 1 or (is_wider and to_int(columns) > 1)

    def _split_lines(self, label: ElementText) -> None:
        """Real lines are further apart, so each becomes a label."""
        position = [each.value for each in label.coordinates()]
        for line, at in enumerate(line_breaks(label) or (), 1):
            x, y = scales.scales_of(scales.label_line(line), position, self._units)
            start = f"]label[{x.digits},{y.digits};"
            self._edits.setdefault(self.index, []).append(Edit(Span(at, at + 1), start))

    def _note(self, *, is_converted: bool) -> None:
        for container in reversed(self._open):
            if self._elements[container.indexes[0]].name == "scroll_container":
                break
            container.has_real |= is_converted
            if not is_converted and container.legacy_at is None:
                container.legacy_at = self.index

    def _close(self) -> None:
        if not self._open:
            return
        container, index = self._open.pop(), self.index
        for self.index in container.indexes if container.has_real else ():
            element = self._elements[self.index]
            if container.legacy_at is None:
                self._convert(element)
            elif any(each.value != 0 for each in element.coordinates()):
                self.index = container.legacy_at
                raise CannotUpgradeError(
                    "this cannot be converted, and shares a container[] with elements that must be"
                )
        self.index = index


def _too_large() -> CannotUpgradeError:
    return CannotUpgradeError(
        "the client shrinks this form to fit 1080p, and would shrink it less in real coordinates"
    )

"""Turns the plan for one form into changes to the Lua that makes it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from formspec_anim.base.findings import Span
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.layout.client import Client
from formspec_anim.lua.change.changes import Change, NewElements, NewNumber, NewText
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.elements import HOLE
from formspec_anim.lua.template import Hole, Known, Leaf, Spot, Template, leaves_of
from formspec_anim.upgrade.formulas import formula_for, without_tostring
from formspec_anim.upgrade.lua_elements import (
    Key,
    TracedElement,
    are_all_in,
    certain_count,
    has_one_header,
)
from formspec_anim.upgrade.numbers import PLACED, CannotUpgradeError, Rescaled
from formspec_anim.upgrade.plan import (
    LEGACY,
    REAL,
    UNSPLIT_LABEL,
    VERSION,
    UpgradePlan,
    line_breaks,
    plan_of,
)
from formspec_anim.upgrade.reading import UpgradeReading
from formspec_anim.upgrade.sure_numbers import is_surely_number, is_whole_number

_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)|")
_DIRECTIVE = re.compile(r"%[-+ #0]*\d*(?:\.(\d*))?([a-z])")
_JOINT = re.compile(r"""\s*|["']?\s*\.\.(?:\s|--[^\[\n].*)*["']?""")
_IN_CHOICE = re.compile(r"\band\b.*\bor\b")


class Rewrite(NamedTuple):
    """What one form asks of the Lua."""

    claims: list[tuple[Key, Change]]  # each other form that has the key must ask the same
    unchanged: set[Key]  # its other numbers
    additions: list[Change]  # these do no harm to a form that does not ask for them
    expected: list[tuple[TracedElement, list[float]]]  # pixels, where Lua computes known numbers
    slot: int
    staying: list[tuple[Spot, str]]


def why_element_stays(element: TracedElement) -> str:
    """The cause, if an element keeps its legacy numbers in an upgraded form."""
    try:
        is_alone = element.name in PLACED and element.name != "container"
        are_apart = is_alone and all(each.raw.strip() != HOLE for each in element.pairs().values())
        numbers = element.coordinates() if are_apart else []
    except CannotUpgradeError:  # the plan says so
        numbers = []
    causes = (_why_unsure(element.leaf_at(each.span.start)[0]) for each in numbers)
    return _why_label_stays(element) or next(filter(None, causes), "")


def _why_unsure(leaf: Leaf) -> str:
    """The client takes any text for a number, but Lua's arithmetic would raise an error."""
    if isinstance(leaf, Known):  # code that is not followed may have changed a table's number
        is_safe = leaf.spelling != "computed" or bool(leaf.directive)
    else:
        is_safe = bool(leaf.directive) and leaf.is_number
    if is_safe or is_surely_number(leaf.spot):
        return ""
    code = " ".join(_code_at(leaf.spot).split())[:60]
    return f"`{code}` may not be a number: put it in `(tonumber(...) or 0)`"


def _why_label_stays(label: TracedElement) -> str:
    """The cause, if a label may have several lines that cannot be made labels of their own."""
    if label.name != "label" or len(label.parameters) != 2:
        return ""
    start = label.parameters[1].start
    holes = (label.leaf_at(at)[0] for at in range(start, len(label.text)) if label.text[at] == HOLE)
    if any(isinstance(each, Hole) and not each.is_number for each in holes):
        return (
            "this label[]'s text is computed and may have several lines, whose spacing would change"
        )
    breaks = line_breaks(label)
    places = [*breaks, *range(start)] if breaks else []
    is_written = all(_is_as_written(label.leaf_at(at)[0]) for at in places)
    return "" if breaks is not None and is_written else UNSPLIT_LABEL


def _is_as_written(leaf: Leaf) -> bool:
    return isinstance(leaf, Known) and leaf.spelling in ("quoted", "long")


def _code_at(spot: Spot) -> str:
    return spot.file.text[spot.start : spot.end]


def _line_at(spot: Spot) -> str:
    return spot.file.line(spot.file.place(spot.start).line)


def _starts_line(spot: Spot) -> bool:
    """Whether an element is the first thing on its line, but for the quote."""
    return not _line_at(spot)[: spot.file.place(spot.start).column - 1].strip(" \t\"'")


def _require_exact_format(leaf: Leaf, node: LuaNode) -> None:
    if not (directive := leaf.directive and _DIRECTIVE.match(_code_at(leaf.directive))):
        return
    decimals, kind = directive.groups()
    is_rounded = decimals is not None and int(decimals or 0) < (2 if kind == "f" else 4)
    if is_rounded or (kind in "diu" and isinstance(leaf, Hole) and not is_whole_number(node.spot)):
        raise CannotUpgradeError(f"`{directive[0]}` may round this number: write `%s`")


class FormRewriter:
    """Raises `CannotUpgradeError`, whose index is into the `elements`."""

    def __init__(
        self,
        template: Template,
        elements: Sequence[TracedElement],
        mod: UpgradeReading,
        node_at: Callable[[Spot], LuaNode | None],
    ) -> None:
        self._template, self._elements, self._mod, self._node_at = template, elements, mod, node_at
        self._index = 0
        self._unchanged: set[Key] = set()

    def rewrite(
        self, client: Client, legacy_elements: Mapping[Key, str], tails: Collection[Key]
    ) -> Rewrite:
        """The `tails` are gaps after which no form has a known element."""
        starts = enumerate(each.start[:2] for each in self._elements)
        staying = {at: legacy_elements[start] for at, start in starts if start in legacy_elements}
        try:
            staying.update(self._gaps())
        except CannotUpgradeError as error:
            error.index = self._index
            raise
        plan = plan_of(self._elements, client, staying)
        try:
            claims = [*self._numbers(plan), *self._wrappers(plan, tails)]
        except CannotUpgradeError as error:
            error.index = self._index
            raise
        stays = [(self._elements[at].start, why) for at, why in plan.staying.items()]
        return Rewrite(
            claims,
            self._unchanged,
            [*self._header(plan)],
            [*self._expected(plan)],
            plan.units.slot,
            stays,
        )

    def _gaps(self) -> Iterator[tuple[int, str]]:
        """The holes that stand for whole elements, which stay legacy, and why they do."""
        if not has_one_header(self._template):
            raise CannotUpgradeError("too many conditions choose this form's size")
        if not are_all_in(self._template, self._elements):
            raise CannotUpgradeError("too many conditions choose the text of one element")
        # A hole in a loop loses its name in a pattern.
        holes = {each.spot: each for each in leaves_of(self._template) if isinstance(each, Hole)}
        depth = 0
        for element in self._each():
            if element.name == "real_coordinates":
                raise CannotUpgradeError("the form chooses its coordinates with real_coordinates[]")
            if not element.is_other_way and "container" in element.name:
                depth += -1 if element.name.endswith("_end") else 1
            if not element.is_gap:
                self._require_own_end(element)
                if (
                    self._index
                    and self._elements[self._index - 1].is_gap
                    and element.name not in SHAPES
                ):
                    raise CannotUpgradeError("the start of this element is computed")
                continue
            hole = holes.get(element.start)
            if hole is None or not hole.name or self._node_at(hole.spot) is None:
                raise CannotUpgradeError("elements are added here in a way that cannot be followed")
            name = " ".join(_code_at(hole.spot).partition("(")[0].split())[:60] or hole.name
            if hole.spot in self._mod.global_pieces:
                yield self._index, f"other mods can use `{name}`: make it local to convert it"
            elif hole.spot not in self._mod.own_pieces:
                yield self._index, f"`{name}` comes from another mod, or cannot be followed"
            elif not self._mod.is_given(hole):
                raise CannotUpgradeError("only some of the elements that this may give are known")
        if depth:
            self._index = next(at for at, e in enumerate(self._elements) if "container" in e.name)
            raise CannotUpgradeError("it is not sure where each container[] ends")

    def _require_own_end(self, element: TracedElement) -> None:
        """A text that ends an element may add more, and no switch can be put before those."""
        holes = (each.spot for each in element.pieces if isinstance(each, Hole))
        if element.name and (element.text[-1] != "]" or not self._mod.own_pieces.isdisjoint(holes)):
            raise CannotUpgradeError(f"a computed text ends this {element.name}[]")

    def _header(self, plan: UpgradePlan) -> Iterator[Change]:
        first, last = self._elements[0], self._elements[plan.last_of_header]
        if plan.needs_version and _starts_line(first.start):
            yield NewElements(first.start, (VERSION,), before=True)
        elif plan.needs_version:
            yield NewText(first.spot_of(Span(0, 0)), VERSION)
        is_next_known = certain_count(self._template) > plan.last_of_header + 1
        is_parted = not plan.staying or (
            is_next_known and min(plan.staying) > plan.last_of_header + 1
        )
        if plan.needs_list_style or not is_parted:
            # In `a and "size[8,9]" or "size[9,9]"` there is no room for it.
            is_crowded = is_parted and _IN_CHOICE.search(_line_at(last.end))
            if is_crowded and (first_list := self._first_list()):
                yield NewElements(first_list.start, (plan.list_style,), before=True)
            else:
                yield NewElements(last.end, (plan.list_style,))

    def _first_list(self) -> TracedElement | None:
        """The first list, if each branch has it and no style of the author's comes before."""
        for element in self._elements[: certain_count(self._template)]:
            if element.name in ("list", "style_type"):
                return element if element.name == "list" else None
        return None

    def _wrappers(self, plan: UpgradePlan, tails: Collection[Key]) -> Iterator[tuple[Key, Change]]:
        for self._index in plan.staying:
            element = self._elements[self._index]
            if not self._are_joined(self._index - 1, plan):
                yield element.start[:2], NewElements(element.start, (LEGACY,), before=True)
            if not self._are_joined(self._index, plan) and element.start[:2] not in tails:
                yield (element.end.file, element.end.end - 1), NewElements(element.end, (REAL,))

    def _are_joined(self, index: int, plan: UpgradePlan) -> bool:
        """Whether this element and the next are written together, so that one switch serves."""
        if not {index, index + 1} <= {*plan.staying}:
            return False
        one, other = self._elements[index].end, self._elements[index + 1].start
        is_after = one.file is other.file and one.end <= other.start
        return is_after and _JOINT.fullmatch(one.file.text, one.end, other.start) is not None

    def _numbers(self, plan: UpgradePlan) -> Iterator[tuple[Key, Change]]:
        for element in self._each():
            others = {} if element.is_gap else element.number_places()
            for number in plan.numbers.get(self._index, ()):
                if change := self._number(element, number):
                    yield others.pop(number.span.start, change.spot[:2]), change
            self._unchanged.update(others.values())
            for span, text in plan.edits.get(self._index, ()):
                yield (spot := self._written(element, span))[:2], NewText(spot, text)

    def _each(self) -> Iterator[TracedElement]:
        """Goes through the elements, and notes which one an error would be about."""
        for index, element in enumerate(self._elements):
            self._index = index
            yield element

    def _written(self, element: TracedElement, span: Span) -> Spot:
        leaf, whole = element.leaf_at(span.start)
        if not (isinstance(leaf, Known) and leaf.is_string and span.end <= whole.end):
            raise CannotUpgradeError(
                f"a number of this {element.name}[] is joined from several parts"
            )
        return element.spot_of(span)

    def _number(self, element: TracedElement, number: Rescaled) -> NewText | NewNumber | None:
        span, scale = number
        leaf, whole = element.leaf_at(span.start)
        old = element.text[span.start : span.end]
        if isinstance(leaf, Known) and leaf.is_string:
            if not _PLAIN_NUMBER.fullmatch(old):
                raise CannotUpgradeError(f"`{old[:20]}` in this {element.name}[] is not a number")
            spot = self._written(element, span)
            return NewText(spot, scale.digits or "") if scale.digits != old else None
        node = self._node_at(leaf.spot)
        if node is None or whole.start != span.start:
            raise CannotUpgradeError(f"a number of this {element.name}[] is computed out of sight")
        if span.end > whole.end:
            raise CannotUpgradeError(
                f"a number of this {element.name}[] is joined from several parts"
            )
        if cause := _why_unsure(leaf):
            raise CannotUpgradeError(cause)
        node = without_tostring(node)
        _require_exact_format(leaf, node)
        if isinstance(leaf, Known) and leaf.spelling == "number":
            return NewNumber(node.spot, scale.digits or "") if scale.digits != old else None
        if abs(scale.slope - 1) + abs(scale.constant) < 1e-4:
            return None
        return NewNumber(node.spot, formula_for(node, scale))

    def _expected(self, plan: UpgradePlan) -> Iterator[tuple[TracedElement, list[float]]]:
        for index, numbers in plan.numbers.items():
            element = self._elements[index]
            leaves = [element.leaf_at(each.span.start)[0] for each in numbers]
            if all(isinstance(each, Known) for each in leaves) and not all(
                map(_is_as_written, leaves)
            ):
                digits = ((each.scale.digits or "").lstrip(",") for each in numbers)
                yield element, [float(each) * plan.units.slot for each in digits]

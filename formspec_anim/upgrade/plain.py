"""Upgrades a form that is plain text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from formspec_anim.base.edits import edited
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment, LaidOutForm, lay_out
from formspec_anim.syntax.tree import Node
from formspec_anim.upgrade.comparing import first_difference
from formspec_anim.upgrade.numbers import CannotUpgradeError, ElementText
from formspec_anim.upgrade.outcome import Left, LegacyPiece
from formspec_anim.upgrade.plan import LEGACY, REAL, VERSION, UpgradePlan, is_legacy, plan_of


class UpgradedText(NamedTuple):
    """If the form is real already, or is `left`, there are no edits."""

    before: str
    after: str
    edits: list[Edit]
    left: Left | None = None
    staying: Sequence[LegacyPiece] = ()


def upgrade_text(source: Source, environment: Environment) -> UpgradedText:
    """Upgrades one form, and saves nothing. `environment` is from `upgrading_environment`."""
    before, text = lay_out(source, environment), source.text
    nodes = [each.node for each in before.elements if each.node.text]
    elements = [ElementText(node.text.replace("\0", " ")) for node in nodes]
    if not is_legacy(elements):
        return UpgradedText(text, text, [])
    try:
        plan = plan_of(elements, environment.client, {})
    except CannotUpgradeError as error:
        return _left(source, nodes[error.index].span, str(error))
    return _checked(before, nodes, plan)


def _checked(before: LaidOutForm, nodes: Sequence[Node], plan: UpgradePlan) -> UpgradedText:
    source, moved = before.source, None
    # A prepend or a style may space the lists already.
    for has_style in (False, True)[: 1 + plan.needs_list_style]:
        edits = sorted(_edits(nodes, plan, has_style), key=lambda edit: edit.span)
        text = edited(source.text, edits)
        after = lay_out(Source(text), before.environment)
        if (moved := first_difference(before.layout, after.layout)) is None:
            staying = [
                LegacyPiece(source.own_place(nodes[index].span.start), cause)
                for index, cause in plan.staying.items()
            ]
            return UpgradedText(source.text, text, edits, staying=staying)
    return _left(source, moved or Span(0, 0), "this would not stay in its place")


def _left(source: Source, span: Span, cause: str) -> UpgradedText:
    place = source.own_place(span.start)
    return UpgradedText(source.text, source.text, [], Left(source.own_place(0), place, cause))


def _edits(nodes: Sequence[Node], plan: UpgradePlan, has_style: bool) -> Iterator[Edit]:
    def gap(index: int) -> str:
        """The white space that parts an element from the next one."""
        return nodes[min(index + 1, len(nodes) - 1)].indent

    def line_break(index: int) -> str:
        space = gap(index)
        return space[space.rfind("\n") :] if "\n" in space else space

    def added(at: int, text: str) -> Edit:
        return Edit(Span(at, at), text)

    if plan.needs_version:
        yield added(nodes[0].span.start, VERSION + line_break(0))
    if has_style:
        yield added(
            nodes[plan.last_of_header].end, line_break(plan.last_of_header) + plan.list_style
        )
    for index in plan.staying:
        yield added(nodes[index].span.start, LEGACY)
        yield added(nodes[index].end, REAL * nodes[index].closed)
    for index, node in enumerate(nodes):
        numbers = (Edit(span, scale.digits or "") for span, scale in plan.numbers.get(index, ()))
        for (start, end), text in *numbers, *plan.edits.get(index, ()):
            if node.text[start:end] != text:
                yield Edit(Span(node.span.start + start, node.span.start + end), text)

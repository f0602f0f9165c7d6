"""Which rules the known part of a form decides."""

import re
from typing import Literal

from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.stand_ins import PAIRS
from formspec_anim.lua.template import Known, Leaf

Need = Literal["element", "order", "whole", "layout", "whole layout"]

# What a rule needs to know: one element alone; a start of the form with nothing left out; or the
# whole form, since it tells of what is absent. Other rules need what their category does.
_NEEDS: dict[Need, str] = {
    "element": "ignored-colorize lua-value-in-text reserved-name selection-out-of-range "
    "unknown-style-state unresolved-placeholder newer-than-client",
    "order": "header-order unmatched-container-end duplicate-name unplaced-field "
    "newer-than-version listring-without-lists ragged-table",
    "whole": "missing-size unclosed-container input-resets",
    "whole layout": "low-contrast unreachable-content hidden-slots hidden-bgcolor",
}
_BY_CODE = {code: need for need, codes in _NEEDS.items() for code in codes.split()}
_BY_CATEGORY: dict[str, Need] = {"meaning": "whole", "layout": "layout"}
# These are about an element's separators, and stay true whatever a parameter's hole holds.
STRUCTURAL = frozenset(
    "bad-parameter decimal-comma missing-bracket missing-parameter parameter-count "  # noqa: SIM905
    "surplus-parameter trailing-backslash unescaped-bracket unescaped-semicolon "
    "unknown-element wrong-separator deprecated-element bad-number".split()
)
_NAMING = {"name", "element name", "selectors", "list name", "property", "option", "column"}
_PLACING = {*PAIRS, "numbers", "number", "selectors", "property", "option", "column"}
_PAINTING = {"texture", "color", "middle"}
_HEADER = re.compile(r"\s*(?:formspec_version|size|invsize)\[")


def need_of(code: str) -> Need:
    return _BY_CODE.get(code) or _BY_CATEGORY.get(RULES[code].category, "element")


def may_be_header(leaf: Leaf) -> bool:
    return isinstance(leaf, Known) and ("size" in leaf.text or "formspec_version" in leaf.text)


def known_of(form: FilledForm, is_possible: bool) -> tuple[Need, ...]:
    known: list[Need] = ["element"]
    if form.has_gaps or not is_possible or not (form.is_sent or _HEADER.match(form.text)):
        return tuple(known)
    kinds = {parameter.kind for parameter in form.parameters}
    knows_version = all(each.element != "formspec_version" for each in form.parameters)
    if kinds.isdisjoint(_NAMING) and knows_version:
        known += ["order", "whole"] if form.is_sent else ["order"]
    if kinds.isdisjoint(_PLACING):
        known.append("layout")
        if form.is_sent and kinds.isdisjoint(_PAINTING):
            known.append("whole layout")
    return tuple(known)

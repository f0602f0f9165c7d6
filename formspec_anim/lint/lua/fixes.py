"""Finds the Lua literals that a finding's fix and help are about."""

from formspec_anim.base.findings import Edit, Finding
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lua.literals import plain_replacement
from formspec_anim.lua.template import Known, Spot


def in_literals(form: FilledForm, fix: tuple[Edit, ...], spot: Spot) -> tuple[Edit, ...]:
    """The fix as edits of Lua. It is empty unless each lies in one literal of the spot's file."""
    edits = [_in_literal(form, edit, spot) for edit in fix]
    return () if None in edits else tuple(filter(None, edits))


def help_in_lua(form: FilledForm, finding: Finding) -> str:
    """A finding's help, with a note if a backslash in it must be doubled in the Lua."""
    if "\\" not in finding.help:
        return finding.help
    leaf, _ = form.leaf_at(min(finding.span.start, len(form.text) - 1))
    is_quoted = isinstance(leaf, Known) and leaf.spelling == "quoted"
    return finding.help + "; in this Lua string, double each backslash" * is_quoted


def _in_literal(form: FilledForm, edit: Edit, near: Spot) -> Edit | None:
    (start, end), text = edit
    # What is put in belongs to the literal before it, but a backslash to the one after.
    behind = start == end and start > 0 and not text.endswith("\\")
    leaf, at = form.leaf_at(start - behind)
    own = plain_replacement(leaf, at + behind, form.text[start:end], text)
    return own if leaf.spot.file is near.file else None

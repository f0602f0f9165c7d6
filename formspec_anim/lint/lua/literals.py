"""A form's fixes as edits of the string literals that it is made of."""

from formspec_anim.base.findings import Edit, Finding, Span
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lua.template import Known, Spot


def in_literals(form: FilledForm, fix: tuple[Edit, ...], spot: Spot) -> tuple[Edit, ...]:
    """Nothing, unless each edit lies in one literal of the spot's file that is used as written."""
    edits = [_in_literal(form, edit, spot) for edit in fix]
    return () if None in edits else tuple(filter(None, edits))


def help_in_lua(form: FilledForm, finding: Finding) -> str:
    """The help is about the form's text. Copied between quotes, its backslash would break Lua."""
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
    at += behind
    if not isinstance(leaf, Known) or leaf.spelling not in ("quoted", "long"):
        return None
    if leaf.text[at : at + end - start] != form.text[start:end] or "%" in text:
        return None
    file, start, end = leaf.spot_of(at, at + end - start)
    if leaf.spelling == "long":
        around = file.text[start - 1 : start] + text + file.text[end : end + 1]
        is_safe = "]]" not in around and "]=" not in around
    else:
        text, is_safe = text.replace("\\", "\\\\"), text.isprintable() and not {*"'\""} & {*text}
    return Edit(Span(start, end), text) if is_safe and file is near.file else None

"""Making changes in drafts of a mod's files. `proof.py` then finds out what they did."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from tree_sitter import Node

from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.changes import (
    Change,
    Copy,
    LuaElement,
    NewElements,
    NewNumber,
    NewText,
    Removal,
    UnprovedError,
    spot_of,
)
from formspec_anim.lua.change.code import descendants, holds, parent
from formspec_anim.lua.change.cutting import ElementCode
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.outline import is_in, plain_number
from formspec_anim.lua.change.placing import Placing
from formspec_anim.lua.change.snippets import Snippet
from formspec_anim.lua.change.source import ModSource
from formspec_anim.lua.change.spelling import before_passing, in_string, with_brackets
from formspec_anim.lua.change.variables import is_variable, is_written
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)", re.ASCII)


def drafts_of(
    source: ModSource, changes: Sequence[Change], untidy: Container[Change]
) -> dict[LuaFile, LuaDraft]:
    """The files with the changes made. The `untidy` ones add and remove no entry or statement."""
    edits = edits_of(source, [each for each in changes if isinstance(each, NewText | NewNumber)])
    files = [*edits, *(spot_of(each).file for each in changes)]
    drafts = {file: LuaDraft(source.codes[file]) for file in dict.fromkeys(files)}
    for file, own in edits.items():
        drafts[file].apply(own)
    for change in changes:
        if isinstance(change, NewElements):
            draft = drafts[spot_of(change).file]
            placing = Placing(draft, change, _is_formatted(source, change.anchor))
            snippets = [_snippet(source, draft, each, placing.node) for each in change.texts]
            if any(each.computed or "%" in each.text for each in snippets):
                _require_known_patterns(source, change.anchor)
            placing.write(snippets, tidy=change not in untidy)
    for change in changes:
        if isinstance(change, Removal):
            written = _written(source, drafts[spot_of(change).file], change.element)
            written.remove(tidy=change not in untidy)
    return drafts


def edits_of(
    source: ModSource, changes: Iterable[NewText | NewNumber]
) -> dict[LuaFile, list[Edit]]:
    """Changes of texts and numbers as edits of the files. They are not proved."""
    edits: dict[LuaFile, list[Edit]] = defaultdict(list)
    inside: dict[tuple[LuaFile, Node], list[Edit]] = defaultdict(list)
    for change in changes:
        file, start, end = spot = change.spot
        code = source.codes[file]
        if isinstance(change, NewNumber):
            is_tight = parent(code.node_at(start, end)).type.endswith("ary_expression")
            edits[file].append(_number(spot, change.code, is_tight))
            _widen_directives(source, spot, change.code, edits)
        elif (leaf := source.leaf_at(spot)) is None:
            raise UnprovedError("this text is in no form that can be read", file, start)
        elif leaf.spelling == "number":
            if not _NUMBER.fullmatch(change.text):
                reason = f"the Lua has a number here, and `{change.text[:40]}` is not one"
                raise UnprovedError(reason, file, start)
            edits[file].append(_number(spot, change.text, False))
            _widen_directives(source, spot, change.text, edits)
        elif string := code.string_at(start):
            if "%" in change.text + file.text[start:end]:
                _require_known_patterns(source, spot)
            text = in_string(code, string, before_passing(change.text, leaf.through))
            inside[file, string].append(Edit(Span(start, end), text))
    for (file, string), own_edits in inside.items():
        edits[file] += with_brackets(source.codes[file], string, [*dict.fromkeys(own_edits)])
    return edits


def _number(spot: Spot, code: str, is_operand: bool) -> Edit:
    file, start, end = spot
    touches = file.text[start - 1 : start] + file.text[end : end + 1]
    is_plain = _NUMBER.fullmatch(code) is not None
    if (is_operand and not is_plain) or (code[0] == touches[:1] == "-") or "." in touches:
        is_bracketed = touches == "()"
        code = code if is_bracketed else f"({code})"
    return Edit(Span(start, end), code)


def _widen_directives(
    source: ModSource, spot: Spot, code: str, edits: dict[LuaFile, list[Edit]]
) -> None:
    """Turns each directive that would cut a new number, as `%d` cuts 2.5, into `%s`."""
    for file, start, end in source.directives.get(spot, ()):
        directive = file.text[start:end]
        if _NUMBER.fullmatch(code) and directive[-1] in "difg":
            is_cut = plain_number(directive % float(code)) != plain_number(code)
        else:
            is_cut = directive not in ("%f", "%g")
        if is_cut and file in source.codes:
            edits[file].append(Edit(Span(start, end), "%s"))


def _is_formatted(source: ModSource, spot: Spot) -> bool:
    leaf = source.leaf_at(spot)
    return leaf is not None and "format" in leaf.through


def _require_known_patterns(source: ModSource, spot: Spot) -> None:
    patterns = [use.spot for use in source.uses_of(spot) if use.kind == "pattern"]
    if patterns and not _is_formatted(source, spot):
        raise UnprovedError("`%` has a meaning where this text is used", *patterns[0][:2])


def _written(source: ModSource, draft: LuaDraft, element: LuaElement) -> ElementCode:
    first, last, call = element
    if (call or first).file is not draft.original or not (call or last.file is first.file):
        raise UnprovedError("this element is written in another file", first.file, first.start)
    if not call and "%" in first.file.text[first.start : last.end]:
        _require_known_patterns(source, first)
    return ElementCode(draft, element, not call and _is_formatted(source, first))


def _snippet(source: ModSource, draft: LuaDraft, new: str | Copy, goal: Node) -> Snippet:
    if isinstance(new, str):
        return Snippet([new])
    written = _written(source, draft, new.element)
    for expression in written.expressions:
        _require_same_values(draft, expression, goal)
    if not new.changes:
        return written.snippet()
    scratch = LuaDraft(source.codes[draft.original])
    own = _written(source, scratch, new.element)
    first, last, _ = new.element
    extents = [first._replace(end=last.end)] * (not new.element.call)
    extents += map(scratch.code.spot, own.expressions)
    for spot, _ in new.changes:
        if not any(is_in(spot, extent) for extent in extents):
            raise UnprovedError("a copy would share this value with the original", *spot[:2])
    scratch.apply(edits_of(source, new.changes)[draft.original])
    return _written(source, scratch, new.element).snippet()._replace(comment="")


def _require_same_values(draft: LuaDraft, expression: Node, goal: Node) -> None:
    """Raises unless the variables of an expression would have the same values at `goal`."""
    start, end = sorted([expression.start_byte, goal.start_byte])
    variables = draft.variables
    for node in filter(is_variable, descendants(expression)):
        name = draft.code.source(node)
        declaration = variables.declaration(name, node)
        if declaration and holds(expression, declaration):
            continue
        mentions = variables.mentions(name, declaration)
        writes = [each for each in mentions if start < each.start_byte < end and is_written(each)]
        if writes or declaration != variables.declaration(name, goal):
            blamed = writes[0] if writes else declaration or node
            reason = f"this element uses `{name}`, which has another value in the new place"
            raise draft.refusal(reason, blamed.start_byte)

"""What the editor offers to change: a fix, an `ignore` comment, or a legacy form's upgrade."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lsprotocol import types

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import decode
from formspec_anim.base.source import Source
from formspec_anim.lint.silencing import ignoring
from formspec_anim.lsp.documents import OpenDocument, OpenDocuments
from formspec_anim.lsp.marks import EditorMark, text_edits
from formspec_anim.lsp.positions import changes_between
from formspec_anim.lsp.workspace import EditorWorkspace
from formspec_anim.lua.reader.elements import patterns_of
from formspec_anim.lua.template import Known, leaves_of
from formspec_anim.syntax.form_files import plain_form
from formspec_anim.syntax.parser import parse_nodes
from formspec_anim.upgrade.numbers import ElementText
from formspec_anim.upgrade.outcome import ChangedFile
from formspec_anim.upgrade.paths import upgrade_form_at, upgrading_environment
from formspec_anim.upgrade.plain import upgrade_text
from formspec_anim.upgrade.plan import is_legacy

UPGRADE = "Upgrade this form to real coordinates"
Edits = Mapping[str, Sequence[types.TextEdit]]


def quick_fixes(
    documents: OpenDocuments,
    document: OpenDocument,
    marks: Sequence[EditorMark],
    around: types.Range,
) -> list[types.CodeAction]:
    """For the faults on the lines of a range: first the fixes, then the comments."""
    fixes, comments = list[types.CodeAction](), dict[str, types.CodeAction]()
    positions = documents.positions(document)
    for shown, fault, fix in marks:
        start, end = shown.range.start, shown.range.end
        if not fault or end.line < around.start.line or around.end.line < start.line:
            continue
        if fix:
            title = f"Fix {fault.code} on line {start.line + 1}, column {fault.column}"
            fixes.append(_quick_fix(title, shown, {document.uri: fix}))
            fixes[-1].is_preferred = True
        if not document.is_lua or document.is_half_typed or fault.code == "lua-syntax":
            continue
        if comment := ignoring(document.text, positions.offset_of(start), fault.code):
            span, text = comment
            edits = {document.uri: [types.TextEdit(positions.range_of(*span), text)]}
            title = f"Ignore {fault.code} on line {start.line + 1}"
            comments.setdefault(title, _quick_fix(title, shown, edits))
    return [*fixes, *comments.values()]


def _quick_fix(title: str, shown: types.Diagnostic, edits: Edits) -> types.CodeAction:
    kind, edit = types.CodeActionKind.QuickFix, types.WorkspaceEdit(edits)
    return types.CodeAction(title, kind, [shown], edit=edit)


def may_upgrade(workspace: EditorWorkspace, document: OpenDocument, line: int) -> bool:
    """Whether a line, counted from 0, has a part of a legacy form. This is much quicker to tell."""
    if not document.is_lua:
        nodes = parse_nodes(document.text) if document.is_form else ()
        return is_legacy([ElementText(node.text) for node in nodes if node.text])
    positions = workspace.documents.positions(document)
    start, end = (positions.offset_of(types.Position(each, 0)) for each in (line, line + 1))
    if document.is_half_typed or "[" not in document.text[start:end]:
        return False
    for template in workspace.mod_of(document).reading.templates:
        spots = (each.spot for each in leaves_of(template) if isinstance(each, Known))
        if any(at.file.path == document.path and at.start < end and start < at.end for at in spots):
            patterns = (each for each in patterns_of(template) if not each.is_gap)
            if is_legacy([ElementText(each.text) for each in patterns]):
                return True
    return False


def upgrade_edits(documents: OpenDocuments, document: OpenDocument, line: int) -> Edits:
    """Raises if the form cannot be upgraded."""
    if document.is_half_typed:
        raise FormspecError("the form stays as it is: Lua cannot read this file")
    if document.is_lua:
        typed = {path: each.text.encode() for path, each in documents.items() if each.is_lua}
        done = upgrade_form_at(document.path, line + 1, typed)
        changed, left = [*done.files], next(iter(done.left), None)
    else:
        name, path = str(document.path), document.path
        source = plain_form(Source(decode(document.text.encode(), name), name, path))
        if source.pasted:
            raise FormspecError("the form stays as it is: it was pasted with its quotes")
        plain = upgrade_text(source, upgrading_environment(path))
        changed = [ChangedFile(name, plain.before, plain.after)] if plain.edits else []
        left = plain.left
    if not changed:
        place = left and f"{Path(left.place.file).name}:{left.place.line}"
        cause = f"{place}: {left.cause}" if left else "no legacy form has an element on this line"
        raise FormspecError(f"the form stays as it is: {cause}")
    edits = {}
    for name, before, after in changed:
        ranges = documents.ranges(Path(name), before)
        edits[documents.uri_of(Path(name))] = text_edits(changes_between(before, after), ranges)
    return edits

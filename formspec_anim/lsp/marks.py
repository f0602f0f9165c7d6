"""Diagnostics as the editor takes them."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from formspec_anim.base.diagnostics import Diagnostic, visible
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lint.report import fix_of
from formspec_anim.lsp.documents import OpenDocuments, Ranges
from formspec_anim.lsp.workspace import CheckResult

SOURCE = "formspec-anim"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class EditorMark(NamedTuple):
    shown: types.Diagnostic
    fault: Diagnostic | None = None  # None where a file could not be checked
    fix: Sequence[types.TextEdit] = ()


def marks_of(verdict: CheckResult, documents: OpenDocuments) -> dict[Path, list[EditorMark]]:
    marks = {path: [*_marks(path, found, documents)] for path, found in verdict.found.items()}
    for path, failures in verdict.failures.items():
        start = documents.positions(documents[path]).range_of(0, 0)
        marks.setdefault(path, []).extend(
            EditorMark(types.Diagnostic(start, each, _SEVERITIES["error"], source=SOURCE))
            for each in failures
        )
    return marks


def _marks(
    path: Path, found: Sequence[Diagnostic], documents: OpenDocuments
) -> Iterator[EditorMark]:
    document = documents.get(path)
    ranges_in = cache(partial(documents.ranges, path))
    for fault in found:
        ranges = ranges_in(fault._text)
        if place := ranges(*_span_of(fault)):
            message = "\n".join(map(visible, filter(None, (fault.message, fault.help))))
            shown = types.Diagnostic(place, message, _SEVERITIES[fault.severity], fault.code)
            shown.source = SOURCE
            # A fix is proved for the text that was read, and no other.
            is_proved = document and not document.is_half_typed
            yield EditorMark(shown, fault, text_edits(fix_of(fault), ranges) if is_proved else ())


def text_edits(edits: Sequence[Edit], ranges: Ranges) -> list[types.TextEdit]:
    """All of them, or none."""
    placed = [types.TextEdit(at, text) for span, text in edits if (at := ranges(*span))]
    return placed if len(placed) == len(edits) else []


def _span_of(fault: Diagnostic) -> Span:
    """A form that was pasted with its quotes is checked without them, so it has no places."""
    if fault.file.endswith("[unquoted]"):
        return Span(0, 0)
    return fault._finding.span if fault._finding else Span(fault.offset, fault.offset)

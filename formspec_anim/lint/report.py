"""Diagnostics as text: in full with an excerpt, on one line, as JSON, or for GitHub Actions."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from formspec_anim.base.diagnostics import Diagnostic, visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit
from formspec_anim.base.paths import without_dots
from formspec_anim.base.words import counted

# A form is often one long line, so an excerpt is a window on it.
_WIDTH, _LEAD = 88, 40
_CUT = "..."
_JSON_KEYS = ("file", "line", "column", "offset", "severity", "code", "message", "help")


def fix_of(diagnostic: Diagnostic) -> tuple[Edit, ...]:
    return diagnostic._finding.fix if diagnostic._finding else ()


def fixable(diagnostic: Diagnostic) -> bool:
    return bool(fix_of(diagnostic))


def failing(diagnostics: Iterable[Diagnostic], *, strict: bool) -> list[Diagnostic]:
    """The errors, and with `strict` the warnings."""
    severities = ("error", "warning") if strict else ("error",)
    return [each for each in diagnostics if each.severity in severities]


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 1 + (east_asian_width(char) in "WF") for char in text)


def _excerpt(text: str, start: int, end: int) -> tuple[str, str]:
    """The text around the fault, and the carets that go under it."""
    line_start = text.rfind("\n", max(start - 2 * _WIDTH, 0), start) + 1
    line_end = text.find("\n", start, start + _WIDTH + 1)
    line_end = min(len(text), start + _WIDTH + 1) if line_end < 0 else line_end
    line_end -= text.endswith("\r", start + 1, line_end)
    left = max(line_start, min(start - _LEAD, line_end - _WIDTH))
    right = min(line_end, left + _WIDTH)
    lead = text[left:start].lstrip("\t")
    before = _CUT * (left > line_start) + "  " * (start - left - len(lead)) + visible(lead)
    carets = "^" * max(_columns(visible(text[start : min(end, right)])), 1)
    shown = before + visible(text[start:right]) + _CUT * (right < line_end)
    return shown, " " * _columns(before) + carets


def _marked(diagnostic: Diagnostic) -> str:
    """The text at fault. Where Lua has built the form, as much as the Lua spells alike."""
    start, lua = diagnostic.offset, diagnostic._built
    own = diagnostic._text[start : diagnostic._finding.span.end if diagnostic._finding else start]
    if lua is None:
        return own
    alike = map(str.__eq__, own, lua.text[lua.offset : lua.offset + len(own)])
    return own[: [*alike, False].index(False)]


def _end_of(diagnostic: Diagnostic) -> dict[str, int]:
    """The place just after the fault."""
    *above, last = re.split(r"\r\n?|\n", _marked(diagnostic))
    column = len(last) + (1 if above else diagnostic.column)
    return {"end_line": diagnostic.line + len(above), "end_column": column}


def _excerpts(diagnostic: Diagnostic) -> dict[str, tuple[str, str]]:
    """The excerpts by their labels. The Lua's is enough if it spells the fault as the form does."""
    text, start, lua = diagnostic._text, diagnostic.offset, diagnostic._built
    end = diagnostic._finding.span.end if diagnostic._finding else start
    own = _excerpt(text, start, end)
    if lua is None or not lua.text:
        return {"form" if lua else str(diagnostic.line): own}
    same = len(_marked(diagnostic))
    excerpts = {str(lua.line): _excerpt(lua.text, lua.offset, lua.offset + same)}
    return excerpts if lua.is_exact and same == end - start else excerpts | {"form": own}


def full_text(diagnostic: Diagnostic) -> str:
    """The message, the place, an excerpt with carets, and the help."""
    excerpts = _excerpts(diagnostic)
    margin, mark = " " * max(map(len, excerpts)), " [*]" * fixable(diagnostic)
    lines = [
        visible(f"{diagnostic.severity}[{diagnostic.code}]{mark}: {diagnostic.message}"),
        visible(f"{margin}--> {diagnostic.file}:{diagnostic.line}:{diagnostic.column}"),
        f"{margin} |",
    ]
    for label, (shown, carets) in excerpts.items():
        lines += f"{label:>{len(margin)}} | {shown}", f"{margin} | {carets}"
    return "\n".join([*lines, *map(visible, _advice(diagnostic))])


def _advice(diagnostic: Diagnostic) -> list[str]:
    lines = [f"help: {diagnostic.help}"] if diagnostic.help else []
    steps = [f"    {step}" for step in diagnostic.story.splitlines()]
    return [*lines, "story:", *steps] if steps else lines


def _json(diagnostics: Sequence[Diagnostic]) -> str:
    def record(each: Diagnostic) -> str:
        data = {key: getattr(each, key) for key in _JSON_KEYS} | {"fixable": fixable(each)}
        data |= _end_of(each)
        return json.dumps(data | {"story": each.story} if each.story else data)

    records = map(record, diagnostics)
    return "[\n  " + ",\n  ".join(records) + "\n]\n" if diagnostics else "[]\n"


def _escaped(text: str) -> str:
    return visible(text).replace("%", "%25")


def _annotated_file(name: str) -> str:
    """A file's plain path from the top of the repository, which is how GitHub finds it."""
    top = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
    path = without_dots(name)
    plain = path.relative_to(top) if path.is_relative_to(top) else Path(os.path.normpath(name))
    return _escaped(plain.as_posix()).replace(":", "%3A").replace(",", "%2C")


def failure_annotation(message: str, error: FormspecError | None, level: str) -> str:
    """An annotation for what is not a diagnostic. It goes to the line of `error`, if any."""
    file, line = (error.filename, error.lineno) if error else ("", 0)
    place = f" file={_annotated_file(file)},line={line}" if line else ""
    return f"::{level}{place}::{'%0A'.join(map(_escaped, message.splitlines()))}\n"


def _annotation(diagnostic: Diagnostic) -> str:
    # GitHub shows ten annotations of a level. Of the rest, its log has only the message.
    where = f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}"
    message = f"{where}: {diagnostic.message} [{diagnostic.code}]"
    # In `FILE[2]` and `FILE[unquoted]`, lines count in a form and not in the file.
    if inner := re.fullmatch(r"(.*)\[(?:\d+|unquoted)\]", diagnostic.file):
        diagnostic = replace(diagnostic, file=inner[1], line=1, column=1)
    file = _annotated_file(diagnostic.file)
    level = "notice" if diagnostic.severity == "note" else diagnostic.severity
    place = f"file={file},line={diagnostic.line},col={diagnostic.column}"
    advice = "".join(f"%0A{_escaped(line)}" for line in _advice(diagnostic))
    return f"::{level} {place},title={diagnostic.code}::{_escaped(message)}{advice}\n"


FORMATS: dict[str, Callable[[Sequence[Diagnostic]], str]] = {
    "full": lambda diagnostics: "".join(f"{full_text(each)}\n\n" for each in diagnostics),
    "concise": lambda diagnostics: "".join(f"{each}\n" for each in diagnostics),
    "json": _json,
    "github": lambda diagnostics: "".join(map(_annotation, diagnostics)),
}


def summary(diagnostics: Sequence[Diagnostic], files: int, *, is_complete: bool) -> str:
    """A check that could not do all that was asked does not say that there are no faults."""
    counts = Counter(each.severity for each in diagnostics)
    kinds = [counted(counts[kind], kind) for kind in ("error", "warning", "note") if counts[kind]]
    text = f"Found {', '.join(kinds) or 'no faults'} in {counted(files, 'file')}."
    if not is_complete:
        text = f"{text} " * bool(kinds) + "Could not check everything."
    fixes = sum(map(fixable, diagnostics))
    return f"{text} --fix fixes {fixes}." if fixes else text

"""Placing the diagnostics of a form that Lua has built in the Lua file."""

from collections.abc import Sequence
from dataclasses import replace

from formspec_anim.files import read_text
from formspec_anim.pipeline.diagnostics import Diagnostic
from formspec_anim.pipeline.source import Source

_NEAR = 80  # characters
_MOST_SOUGHT = 1000


def _line_of(diagnostic: Diagnostic, form: str, lua: str) -> int | None:
    """The one line that spells the element up to and with the fault."""
    at = diagnostic.offset
    start = form.rfind("]", 0, at) + 1
    text = form[max(start, at - _NEAR) : max(at, form.find("[", start, start + _NEAR)) + 3].strip()
    found = lua.find(text) if "[" in text else -1
    return lua.count("\n", 0, found) + 1 if found >= 0 and found == lua.rfind(text) else None


def at_origin(diagnostics: Sequence[Diagnostic], source: Source) -> list[Diagnostic]:
    """Each on the line that has its text, or else on the line that sent the form."""
    if not (diagnostics and source.file and source.line):
        return list(diagnostics)
    lua, placed = read_text(source.file), []
    for count, each in enumerate(diagnostics):
        line = (count < _MOST_SOUGHT and _line_of(each, source.text, lua)) or source.line
        placed.append(replace(each, file=str(source.file), line=line, column=1, _built=True))
    return placed

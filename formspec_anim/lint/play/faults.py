"""A fault that playing has met, and its place in the Lua."""

from contextlib import suppress
from pathlib import Path

from formspec_anim.base.diagnostics import Diagnostic, locate
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Severity, Span
from formspec_anim.base.source import Place, Source
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.lua.found import found_at
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot


def in_form(
    source: Source, span: Span, code: str, message: str, advice: str, severity: Severity | None
) -> Diagnostic:
    finding = Finding(code, severity or RULES[code].severity, message, span, advice)
    return locate([finding], source)[0]


def on_line(place: Place, code: str, message: str, advice: str = "") -> Diagnostic:
    with suppress(FormspecError):
        file = LuaFile(Path(place.file))
        start = file.start_of(place.line)
        spot = Spot(file, start, start + len(file.line(place.line).strip()))
        return found_at(spot, code, message, advice).diagnostic()
    return Diagnostic(place.file, place.line, 1, 0, RULES[code].severity, code, message, advice)

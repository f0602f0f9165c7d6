"""A finding whose span counts in a Lua file."""

from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.findings import Finding, Severity, Span
from formspec_anim.lint.catalog import RULES
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot


class LuaFinding(NamedTuple):
    file: LuaFile
    finding: Finding

    def diagnostic(self) -> Diagnostic:
        code, severity, message, (offset, _), advice, *_ = self.finding
        name, line, column, text, *_ = self.file.place(offset)
        said = severity, code, message, advice, self.finding
        return Diagnostic(name, line, column, offset, *said, text)


def found_at(
    spot: Spot, code: str, message: str, advice: str = "", severity: Severity | None = None
) -> LuaFinding:
    span = Span(spot.start, spot.end)
    return LuaFinding(
        spot.file, Finding(code, severity or RULES[code].severity, message, span, advice)
    )

"""A fault that playing has met, and its place in the Lua."""

import os
import re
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
from formspec_anim.playing.explore.controls import without_numbers

Identity = tuple[object, ...]


def identity_of(fault: Diagnostic) -> Identity:
    """The same each time that one mistake in the Lua shows."""
    if RULES[fault.code].category == "media":
        # Reading and playing look in different folders, and say so.
        return fault.code, re.split(r" is not in | \(and in ", fault.message)[0]
    place = os.path.realpath(fault.file), fault.line, fault.code
    if fault._built and not fault._built.is_exact and fault.code != "missing-escape":
        return *place, without_numbers(fault.message.partition("`")[0])
    return place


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

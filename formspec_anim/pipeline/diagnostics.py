"""Findings with their file, line and column."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from formspec_anim.findings import Finding, Severity
from formspec_anim.pipeline.source import Source


@dataclass(frozen=True)
class Diagnostic:
    """Something to say about a form. `line` and `column` count from 1, `offset` from 0."""

    file: str
    line: int
    column: int
    offset: int
    severity: Severity
    code: str
    message: str
    help: str = ""
    _finding: Finding | None = field(default=None, repr=False, compare=False)
    _text: str = field(default="", repr=False, compare=False)
    # Lua has built the form: `line` is the Lua file's, and only `offset` counts in `_text`.
    _built: bool = field(default=False, repr=False, compare=False)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        return visible(f"{place}: {self.severity}[{self.code}]: {self.message}")


def visible(text: str) -> str:
    """Control characters as their pictures, so that a form cannot drive the terminal."""
    if text.isprintable():
        return text
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f]",
        lambda match: (
            chr(0x2400 + ord(match[0])) if match[0] < " " else "\N{REPLACEMENT CHARACTER}"
        ),
        text,
    )


def locate(findings: Iterable[Finding], source: Source) -> list[Diagnostic]:
    """In the order of the text, each once."""
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: finding.span.start)
    breaks = re.finditer("\n", source.text) if ordered else ()
    starts = [0, *(match.end() for match in breaks)]
    diagnostics = []
    for finding in ordered:
        code, severity, message, (offset, _), advice, _ = finding
        line = bisect_right(starts, offset)
        place = source.name, line, offset - starts[line - 1] + 1, offset
        diagnostics.append(
            Diagnostic(*place, severity, code, message, advice, finding, source.text)
        )
    return diagnostics

"""Findings with their file, line and column."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from formspec_anim.base.findings import Finding, Severity
from formspec_anim.base.source import Place, Source
from formspec_anim.base.words import counted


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
    _built: Place | None = field(default=None, repr=False, compare=False)
    story: str = ""  # from `check --play`: the steps that show the fault

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        story = f" (story: {' / '.join(self.story.splitlines())})" if self.story else ""
        return visible(f"{place}: {self.severity}[{self.code}]: {self.message}{story}")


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
    """Gives each finding its line and column. They come in the order of the text, each once."""
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: finding.span.start)
    breaks = re.finditer("\n", source.text) if ordered else ()
    starts = [0, *(match.end() for match in breaks)]
    diagnostics = []
    for finding in ordered:
        code, severity, message, (offset, _), advice, *_ = finding
        line = bisect_right(starts, offset)
        built = source.origin(offset) if source.origin else None
        file, row, column, *_ = built or Place(source.name, line, offset - starts[line - 1] + 1)
        said = offset, severity, code, message, advice, finding, source.text, built
        diagnostics.append(Diagnostic(file, row, column, *said))
    return diagnostics


def same_words(diagnostic: Diagnostic) -> Hashable:
    """The key for a mistake that each frame of an animation repeats, wherever it stands."""
    return diagnostic.code, diagnostic.message


def merge_repeats(
    diagnostics: Iterable[Diagnostic], key: Callable[[Diagnostic], Hashable], *, count: bool = False
) -> list[Diagnostic]:
    """Keeps the first diagnostic of each key. With `count`, it says how many more there were."""
    groups: dict[Hashable, list[Diagnostic]] = {}
    for each in diagnostics:
        groups.setdefault(key(each), []).append(each)
    return [
        replace(first, message=f"{first.message} (and in {counted(len(more), 'more place')})")
        if count and more
        else first
        for first, *more in groups.values()
    ]


def shortened(
    diagnostics: Sequence[Diagnostic], text_of: Callable[[Diagnostic], str] = str, most: int = 50
) -> list[str]:
    """The first diagnostics as lines of text, and a line that counts the rest."""
    more = len(diagnostics) - most
    rest = [f"... and {more} more; `formspec-anim check` lists them all"] * (more > 0)
    return [*map(text_of, diagnostics[:most]), *rest]

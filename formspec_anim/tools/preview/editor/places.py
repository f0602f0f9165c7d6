"""Where the text of a form is written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span


class Line(NamedTuple):
    file: str
    number: int
    text: str


class ComputedError(FormspecError):
    """The code works the text out, so there are no characters to change."""

    def __init__(self, line: Line | None, what: str = "this") -> None:
        where = f" in {line.file}, line {line.number}: `{line.text}`" if line else ""
        super().__init__(f"{what} is computed by Lua, so change it there{where}")
        self.line = line


class Places(Protocol):
    def require_written(self, span: Span) -> None:
        """Raises ComputedError unless a file spells out all of it."""

    def repeats(self, span: Span) -> int:
        """How often the characters that make it are used in the form."""

    def file_edits(self, edits: Sequence[Edit]) -> dict[Path, list[Edit]]: ...


class PlainPlaces(NamedTuple):
    """The form is the file's own text."""

    file: Path

    def require_written(self, span: Span) -> None:
        pass

    def repeats(self, span: Span) -> int:
        return 1

    def file_edits(self, edits: Sequence[Edit]) -> dict[Path, list[Edit]]:
        return {self.file: sorted(edits)}

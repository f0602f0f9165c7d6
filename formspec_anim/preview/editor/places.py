"""Where the text of a form is written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.preview.editor.saving import Contents, spliced


class Line(NamedTuple):
    file: str
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}: `{self.text}`"


class ComputedError(FormspecError):
    """The code works the text out, so there are no characters to change."""

    def __init__(self, line: Line, what: str = "this") -> None:
        super().__init__(f"{what} is computed by Lua, so change it in {line}")
        self.line = line


class Places(Protocol):
    @property
    def read(self) -> Contents:
        """The files that may be written, as they were when the form was made from them."""

    def require_written(self, span: Span) -> None:
        """Raises unless one of those files spells out all of it."""

    def warning(self, span: Span) -> str:
        """What else would change with it, if anything may."""

    def rewritten(self, edits: Sequence[Edit]) -> Contents:
        """The files that make the edited form."""


class PlainPlaces(NamedTuple):
    """The form is the file's own text."""

    file: Path
    read: Contents

    def require_written(self, span: Span) -> None:
        pass

    def warning(self, span: Span) -> str:
        return ""

    def rewritten(self, edits: Sequence[Edit]) -> Contents:
        return {self.file: spliced(self.read[self.file], sorted(edits))}

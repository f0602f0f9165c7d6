"""What a stage has to say about a form. Findings are returned, never logged."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]


class Span(NamedTuple):
    """Character offsets into the form's text; the end is exclusive."""

    start: int
    end: int


class Edit(NamedTuple):
    span: Span
    replacement: str


class Finding(NamedTuple):
    code: str
    severity: Severity
    message: str
    span: Span
    help: str = ""
    fix: tuple[Edit, ...] = ()


class Problem(NamedTuple):
    """A finding about one string, such as a texture, from code that knows nothing of forms."""

    code: str
    severity: Severity
    message: str
    offset: int = 0
    help: str = ""

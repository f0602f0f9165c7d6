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
    """A fault at a place in a text. Its message is for people: code reads the other fields."""

    code: str
    severity: Severity
    message: str
    span: Span
    help: str = ""
    fix: tuple[Edit, ...] = ()
    name: str = ""  # of what it is about: a missing file, a swallowed element, an unescaped value
    element: str = ""  # the kind of element that it is in, such as "label"
    other: Span | None = None  # of two elements that clash, the one that is not at `span`


class Problem(NamedTuple):
    """A finding about one string, such as a texture, from code that knows nothing of forms."""

    code: str
    severity: Severity
    message: str
    offset: int = 0
    help: str = ""

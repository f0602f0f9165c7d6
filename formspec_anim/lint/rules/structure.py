"""Elements that the client drops or skips, the header, and containers."""

from collections.abc import Iterator

from formspec_anim.lint.rule import HEAD, Fault, relayed, rule
from formspec_anim.lint.subject import Subject


@rule("syntax", "error", bad=HEAD + "button[1,1;3,1;OK]", good=HEAD + "button[1,1;3,1;ok;OK]")
def parameter_count(subject: Subject) -> Iterator[Fault]:
    """An element has too few or too many parameters."""
    yield from relayed(subject, "parameter-count")


@rule("syntax", "error", bad=HEAD + "label[1;Hi]", good=HEAD + "label[1,1;Hi]")
def bad_parameter(subject: Subject) -> Iterator[Fault]:
    """A parameter has the wrong form."""
    yield from relayed(subject, "bad-parameter")


@rule("syntax", "error", bad=HEAD + "lable[1,1;Hi]", good=HEAD + "label[1,1;Hi]")
def unknown_element(subject: Subject) -> Iterator[Fault]:
    """No element has this name."""
    yield from relayed(subject, "unknown-element")

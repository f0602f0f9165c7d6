"""The base of all elements."""

from formspec_anim.base.findings import Finding
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.header import Header
from formspec_anim.syntax.signature import Typed
from formspec_anim.syntax.tree import Node


class BaseElement(Typed):
    def applied_to(self, header: Header) -> Header:
        """Return the header as this element changes it, if it stands in the header."""
        return header

    def place(self, form: Builder) -> None:
        """Add the element's widgets or settings to the form, if it stands in the body."""


class Skipped(BaseElement):
    """Text that the client skips, with the reason unless it is only white space."""

    finding: Finding | None
    cause: str  # the finding's message without its consequence, for a bad parameter

    def __init__(self, node: Node, finding: Finding | None, cause: str = "") -> None:
        super().__init__(node, [])
        vars(self).update(finding=finding, cause=cause)

    def place(self, form: Builder) -> None:
        if self.finding:
            form.findings.append(self.finding)


class TooNew(Skipped):
    """An element that an older client drops. The rules say why."""

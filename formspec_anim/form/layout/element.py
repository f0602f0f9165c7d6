"""The base of all elements."""

from formspec_anim.base.findings import Finding
from formspec_anim.form.layout.builder import Builder
from formspec_anim.form.layout.header import Header
from formspec_anim.syntax.signature import Typed
from formspec_anim.syntax.tree import Node


class Element(Typed):
    def applied_to(self, header: Header) -> Header:
        """What the element does where it stands in the form's header."""
        return header

    def place(self, form: Builder) -> None:
        """What the element does anywhere else."""


class Skipped(Element):
    """Text that the client skips, with the reason unless it is only white space."""

    finding: Finding | None

    def __init__(self, node: Node, finding: Finding | None) -> None:
        super().__init__(node, [])
        self.__dict__["finding"] = finding

    def place(self, form: Builder) -> None:
        if self.finding:
            form.findings.append(self.finding)


class TooNew(Skipped):
    """An element that an older client drops. The rules say why."""

"""The syntax tree: a flat run of nodes that together cover the text."""

from typing import NamedTuple

from formspec_anim.base.findings import Span
from formspec_anim.base.numbers import WHITESPACE


class Node(NamedTuple):
    """`head[body]`, or text with no `[`, which the client skips: then `body` is None."""

    start: int
    head: str
    body: str | None
    closed: bool
    # Set where the node is not in the user's text: the span to report in its place.
    anchor: Span | None = None

    @property
    def name(self) -> str:
        return self.head.strip(WHITESPACE)

    @property
    def indent(self) -> str:
        """The white space before it."""
        return self.head.removesuffix(self.head.lstrip(WHITESPACE))

    @property
    def text(self) -> str:
        """The source without the white space before it."""
        body = "" if self.body is None else f"[{self.body}"
        return self.head.lstrip(WHITESPACE) + body + "]" * self.closed

    @property
    def end(self) -> int:
        body = 0 if self.body is None else 1 + len(self.body)
        return self.start + len(self.head) + body + self.closed

    @property
    def span(self) -> Span:
        return self.anchor or Span(self.start + len(self.indent), self.end)

    @property
    def name_span(self) -> Span:
        start = self.span.start
        return self.anchor or Span(start, start + len(self.name))

    def body_span(self, offset: int, length: int) -> Span:
        start = self.start + len(self.head) + 1 + offset
        return self.anchor or Span(start, start + length)

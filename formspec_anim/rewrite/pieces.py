"""A form as plain text, with gaps where the mod dialect's animations stand."""

from collections.abc import Iterable, Iterator

from formspec_anim.elements.animated import ModAnimation
from formspec_anim.elements.custom import Macro
from formspec_anim.layout.element import Element
from formspec_anim.numbers import WHITESPACE

Piece = str | ModAnimation


def pieces_of(elements: Iterable[Element]) -> Iterator[Piece]:
    """Custom elements are expanded. All other text is kept as it was written."""
    for element in elements:
        node = element.node
        yield node.head[: len(node.head) - len(node.head.lstrip(WHITESPACE))]
        if isinstance(element, Macro):
            yield from pieces_of(element.expansion)
        elif isinstance(element, ModAnimation):
            yield element
        elif node.closed or node.anchor is None:
            yield node.text
        elif node.body is not None:
            # The open end of an expansion would swallow the element after it.
            dangling = (len(node.text) - len(node.text.rstrip("\\"))) % 2
            yield node.text[: len(node.text) - dangling] + "]"

"""A form as plain text, with gaps where the mod dialect's animations stand."""

from collections.abc import Iterable, Iterator, Mapping

from formspec_anim.form.elements.animated import ModAnimation
from formspec_anim.form.elements.custom import Macro
from formspec_anim.form.layout.element import BaseElement
from formspec_anim.schedule.track import Track

Piece = str | ModAnimation


def pieces_of(elements: Iterable[BaseElement]) -> Iterator[Piece]:
    """Splits a form into text and animations. Custom elements are expanded; other text stays."""
    for element in elements:
        node = element.node
        yield node.indent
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


def tracks_of(pieces: Iterable[Piece]) -> list[Track]:
    return [piece.track for piece in pieces if not isinstance(piece, str)]


def plain_text(pieces: Iterable[Piece], frames: Mapping[Track, int]) -> str:
    """The form with each animation at one of its frames."""
    return "".join(
        piece if isinstance(piece, str) else piece.frame_source(frames[piece.track])
        for piece in pieces
    )

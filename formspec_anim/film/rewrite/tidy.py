"""Laying out a form's text. Only the white space before an element's name is ever touched."""

from formspec_anim.base.numbers import WHITESPACE
from formspec_anim.syntax.parser import parse_nodes

_INDENT = "    "
_OPENERS = ("container", "scroll_container")
_CLOSERS = ("container_end", "scroll_container_end")


def tidy(text: str, *, minify: bool = False) -> str:
    """One element on each line, or all on one.

    Stray text stays, as part of the name that it breaks, and so does a stray `]`, which ends
    the header: fixing either would change the picture.
    """
    indent, between = ("", "") if minify else (_INDENT, "\n")
    lines, depth, ending = [], 0, "\n"
    for node in parse_nodes(text):
        if node.body is None:
            if stray := node.text.rstrip(WHITESPACE):
                lines.append(indent * depth + stray)
            continue
        depth = max(depth - (node.name in _CLOSERS), 0)
        lines.append(indent * depth + node.text)
        depth += node.name in _OPENERS
        if not node.closed:
            ending = ""  # it would become part of the last parameter
    return between.join(lines) + ending if lines else ""

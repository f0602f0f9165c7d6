"""Runs grammar/formspec.lark."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token

from formspec_anim.base import limits
from formspec_anim.syntax.parser_cache import parser_for
from formspec_anim.syntax.tree import Node

_CONTAINER = re.compile(r"(?:^|\])\s*(?:scroll_)?container(_end)?\s*\[")


class _Nodes:
    """Builds nodes while Lark parses, which saves a tree and a walk over it."""

    def start(self, nodes: list[Node]) -> tuple[Node, ...]:
        return tuple(nodes)

    def element(self, tokens: list[Any]) -> Node:
        head, bracket, body, *close = tokens
        return Node((head or bracket).start_pos, str(head or ""), str(body or ""), bool(close))

    def stray(self, tokens: list[Token]) -> Node:
        head, *close = tokens
        return Node((head or close[0]).start_pos or 0, str(head or ""), None, bool(close))


@cache
def _parser() -> Lark:
    return parser_for("formspec", _Nodes())


def _enforce_limits(text: str) -> None:
    limits.INPUT_BYTES.enforce(len(text), "the form")
    bare = text.replace("\\\\", "").replace("\\]", "")
    limits.ELEMENTS.enforce(bare.count("]"), "the form")
    if bare.count("container") > limits.CONTAINER_DEPTH.most:
        depth = 0
        for match in _CONTAINER.finditer(bare):
            depth = max(depth - 1, 0) if match[1] else depth + 1
            limits.CONTAINER_DEPTH.enforce(depth, "the form")


def parse_nodes(text: str) -> tuple[Node, ...]:
    """Cut any string into nodes. Only a limit makes this raise."""
    _enforce_limits(text)
    nodes: tuple[Node, ...] = _parser().parse(text)  # type: ignore[assignment]
    return nodes

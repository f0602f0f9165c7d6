"""Runs grammar/formspec.lark."""

from functools import cache
from typing import Any

from lark import Lark, Token

from formspec_anim.base import limits
from formspec_anim.base.data import data_path
from formspec_anim.syntax.parser_cache import tables_file
from formspec_anim.syntax.tree import Node


class _Nodes:
    """Builds nodes while Lark parses, which spares a tree and a walk over it."""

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
    source = data_path("grammar", "formspec.lark").read_text(encoding="utf-8")
    # Reading a grammar takes Lark as long as a form takes to draw.
    tables = tables_file()
    return Lark(source, parser="lalr", transformer=_Nodes(), cache=str(tables) if tables else False)


def parse_nodes(text: str) -> tuple[Node, ...]:
    """Cut any string into nodes. Only a limit makes this raise."""
    limits.INPUT_BYTES.enforce(len(text), "the form")
    limits.ELEMENTS.enforce(text.replace("\\\\", "").replace("\\]", "").count("]"), "the form")
    nodes: tuple[Node, ...] = _parser().parse(text)  # type: ignore[assignment]
    return nodes

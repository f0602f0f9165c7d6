"""Runs grammar/formspec.lark."""

import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from lark import Lark, Token

from formspec_anim import limits
from formspec_anim.data import data_path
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
    grammar = data_path("grammar", "formspec.lark")
    # Reading a grammar takes Lark as long as a form takes to draw. Its tables are a pickle, so they
    # are kept with our bytecode, which is as trusted, and not in the shared temporary folder.
    tables = grammar.parent / "__pycache__" / f"formspec.{sys.implementation.cache_tag}.tables"
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    usable = os.access(tables.parent, os.W_OK)
    source = grammar.read_text(encoding="utf-8")
    return Lark(source, parser="lalr", transformer=_Nodes(), cache=usable and str(tables))


def parse_nodes(text: str) -> tuple[Node, ...]:
    """Cut any string into nodes. Only a limit makes this raise."""
    limits.INPUT_BYTES.enforce(len(text), "the form")
    limits.ELEMENTS.enforce(text.replace("\\\\", "").replace("\\]", "").count("]"), "the form")
    nodes: tuple[Node, ...] = _parser().parse(text)  # type: ignore[assignment]
    return nodes

"""Format strings: which argument fills which `%s`."""

from typing import NamedTuple

from tree_sitter import Node

from formspec_anim.lua.change.code import (
    arguments_of,
    bare,
    bracketed,
    call_of,
    operands_of,
    parent,
)
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.variables import value_of
from formspec_anim.lua.reader.formatting import DIRECTIVE


def format_call_of(draft: LuaDraft, node: Node) -> Node | None:
    """The call of `format` whose pattern is just this expression."""
    call = call_of(node)
    is_pattern = call and draft.variables.called(call) == "format" and arguments_of(call)[0] == node
    return call if is_pattern else None


class FormatString(NamedTuple):
    call: Node
    directives: list[int]  # where each is written

    def index_at(self, offset: int) -> int:
        """The place among the call's arguments of the value for the next directive."""
        return 1 + sum(each < offset for each in self.directives)

    def values_in(self, start: int, end: int) -> list[Node]:
        return arguments_of(self.call)[self.index_at(start) : self.index_at(end)]


def format_string_around(draft: LuaDraft, node: Node) -> FormatString | None:
    """The format string that a literal is part of, if it and its one call are plain to see."""
    code = draft.code
    whole = bracketed(code.chain_of(node))
    call = format_call_of(draft, whole) or _call_through_variable(draft, whole)
    strings = operands_of(bare(whole))
    if call is None or any(each.type != "string" for each in strings):
        return None
    found = (
        mark for each in strings for mark in DIRECTIVE.finditer(code.text, *code.body_of(each))
    )
    directives = [mark.start() for mark in found if mark[0] != "%%"]
    return FormatString(call, directives) if len(directives) < len(arguments_of(call)) else None


def _call_through_variable(draft: LuaDraft, value: Node) -> Node | None:
    statement = parent(parent(value)) if parent(value).type == "expression_list" else value
    if parent(statement).type != "variable_declaration":
        return None
    name = statement.named_children[0].named_children[0]
    mentions = draft.variables.mentions(draft.code.source(name), name)
    is_only = len(mentions) == 2 and value_of(name) == bare(value)
    return format_call_of(draft, bracketed(mentions[1])) if is_only else None

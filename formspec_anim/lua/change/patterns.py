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
    if call is None:
        return None
    operands = operands_of(bare(whole))
    bodies = [code.body_of(each) for each in operands if each.type == "string"]
    found = (mark for body in bodies for mark in DIRECTIVE.finditer(code.text, *body))
    directives = [mark.start() for mark in found if mark[0] != "%%"]
    # A spare value may be for a directive in an operand that is no literal.
    spare = len(arguments_of(call)) - 1 - len(directives)
    is_sure = spare == 0 or (spare > 0 and len(bodies) == len(operands))
    return FormatString(call, directives) if is_sure else None


def _call_through_variable(draft: LuaDraft, value: Node) -> Node | None:
    """The call in `local text = VALUE; text:format()`, if nothing else reads that value."""
    statement = parent(parent(value)) if parent(value).type == "expression_list" else value
    if parent(statement).type != "variable_declaration":
        return None
    name = statement.named_children[0].named_children[0]
    later = draft.variables.mentions(draft.code.source(name), name)[1:]
    if not later or value_of(name) != bare(value):
        return None
    if len(later) == 1:
        return format_call_of(draft, bracketed(later[0]))
    call = format_call_of(draft, bracketed(later[1]))
    return call if call and value_of(later[0]) == call else None  # `text = text:format()`

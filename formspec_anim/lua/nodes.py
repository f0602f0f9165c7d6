"""The nodes of Lua's syntax tree. The `spot` of each is where it is written."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from formspec_anim.lua.template import Known, Spot


class UnreadNode(NamedTuple):
    """Code that the reader does not follow."""

    spot: Spot
    is_jump: bool = False  # `break` or `goto`


class NameNode(NamedTuple):
    spot: Spot
    name: str  # or `...`


class KeyNode(NamedTuple):
    spot: Spot
    name: str  # in `table.name` or `{name = 1}`


class LiteralNode(NamedTuple):
    spot: Spot
    value: Known | float | bool | None


class IndexNode(NamedTuple):
    spot: Spot
    table: LuaNode
    key: LuaNode | None  # None in `list[#list + 1]`


class UnaryNode(NamedTuple):
    spot: Spot
    operator: str
    operand: LuaNode


class BinaryNode(NamedTuple):
    spot: Spot
    operator: str
    left: LuaNode
    right: LuaNode


class JoinNode(NamedTuple):
    spot: Spot
    operands: list[LuaNode]  # of a whole chain of `..`


class CallNode(NamedTuple):
    spot: Spot
    function: LuaNode  # in `object:method()`, this is the object
    method: KeyNode | None
    arguments: list[LuaNode]


class TableNode(NamedTuple):
    spot: Spot
    entries: list[tuple[LuaNode | None, LuaNode]]  # each value after its key, if it has one


class FunctionNode(NamedTuple):
    spot: Spot
    parameters: tuple[str, ...]
    body: Callable[[], list[LuaNode]]  # made on demand, as most functions are never read


class LocalNode(NamedTuple):
    spot: Spot
    names: list[str]
    values: list[LuaNode]


class AssignNode(NamedTuple):
    spot: Spot
    targets: list[LuaNode]
    values: list[LuaNode]


class ReturnNode(NamedTuple):
    spot: Spot
    values: list[LuaNode]


class IfNode(NamedTuple):
    """A `do` block is one with no arms."""

    spot: Spot
    arms: list[tuple[LuaNode, list[LuaNode]]]  # each condition with its block
    otherwise: list[LuaNode]


class LoopNode(NamedTuple):
    spot: Spot
    kind: Literal["while", "count", "each"]
    names: list[str]
    sources: list[LuaNode]  # the condition, the bounds, or what follows `in`
    body: list[LuaNode]
    assigned: set[str]  # the variables that the body assigns
    may_break: bool


Statement = LocalNode | AssignNode | ReturnNode | IfNode | LoopNode
Operation = IndexNode | UnaryNode | BinaryNode | JoinNode | CallNode
Operand = NameNode | KeyNode | LiteralNode | TableNode | FunctionNode
LuaNode = Statement | Operation | Operand | UnreadNode

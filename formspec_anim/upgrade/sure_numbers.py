"""Tells whether a Lua expression is sure to give a number, or a whole one.

The reader's `is_number` is only a good guess: it trusts a variable's first value, for one.
"""

from collections.abc import Iterator

from tree_sitter import Node

from formspec_anim.lua.change.code import (
    Code,
    arguments_of,
    bare,
    bracketed,
    child,
    inner,
    operator_of,
    parent,
)
from formspec_anim.lua.change.variables import Variables, is_written, value_of
from formspec_anim.lua.file import LuaFile, once_per_file
from formspec_anim.lua.template import Spot

_ARITHMETIC = "+", "-", "*", "/", "%", "^"
_COUNTING = "get_int", "get_float", "get_size", "get_width", "get_count", "len"

# An expression, or None for one that is out of sight, and whether it may be nil or false.
_Source = tuple[Node | None, bool]


def is_surely_number(spot: Spot) -> bool:
    """Whether arithmetic on a value cannot fail where it was only written into a text before."""
    code, variables = _parsed(spot.file)
    start = code.node_at(spot.start, spot.end)
    # `..` has always failed on nil, but `%s` and `tostring` take it.
    pending: list[_Source] = [(start, operator_of(parent(bracketed(start))) == "..")]
    seen = set(pending)
    while pending:
        node, may_lack = pending.pop()
        if node is None:
            return False
        pending += (new := {*_sources(bare(node), may_lack, code, variables)} - seen)
        seen |= new
    return True


def _sources(node: Node, may_lack: bool, code: Code, variables: Variables) -> Iterator[_Source]:
    """The values that must be numbers for this one to be."""
    sign = operator_of(node)
    if node.type == "identifier":
        yield from ((each, may_lack) for each in _values_of(node, may_lack, code, variables))
    elif sign == "or":
        yield from ((child(node, "left"), True), (child(node, "right"), may_lack))
    elif sign == "and" and may_lack:
        yield child(node, "right"), True
    elif node.type == "function_call":
        name = code.source(variables.meaning(child(node, "name")))
        if name == "tostring":
            yield next(iter(arguments_of(node)), None), False
        elif name == "tonumber" and may_lack:
            return
        elif not (name.startswith("math.") or variables.called(node) in _COUNTING):
            yield None, False
    elif node.type == "unary_expression":
        yield from [(None, False)] * (node.children[0].type == "not")
    elif not (sign in _ARITHMETIC or node.type in ("number", *("nil", "false") * may_lack)):
        yield None, False


def _values_of(use: Node, may_lack: bool, code: Code, variables: Variables) -> list[Node | None]:
    """All that is ever given to a variable, but for the numbers that a loop counts."""
    if (declared := variables.declaration(name := code.source(use), use)) is None:
        return [None]
    later = (each for each in variables.mentions(name, declared) if each != declared)
    values = [value_of(each) for each in later if is_written(each)]
    if (outer := parent(declared)).type == "parameters":
        return values + _arguments_for(declared, code, variables)
    is_unset = may_lack and parent(outer).type == "variable_declaration"
    is_counter = outer.type == "for_numeric_clause" or _is_list_index(declared, code)
    return values if is_unset or is_counter else [*values, value_of(declared)]


def _arguments_for(parameter: Node, code: Code, variables: Variables) -> list[Node | None]:
    """What each call passes. Only a local function that is never handed on has them in sight."""
    name = parent(parameters := parent(parameter)).child_by_field_name("name")
    if name is None or variables.declaration(code.source(name), name) != name:
        return [None]
    index, values = inner(parameters).index(parameter), list[Node | None]()
    for mention in variables.mentions(code.source(name), name):
        if mention != name:
            is_called = (call := parent(mention)).type == "function_call"
            values.append(next(iter(arguments_of(call)[index:]), None) if is_called else None)
    return values


def _is_list_index(declared: Node, code: Code) -> bool:
    clause = parent(names := parent(declared))
    if clause.type != "for_generic_clause" or inner(names)[0] != declared:
        return False
    return code.source(inner(clause)[1]).startswith("ipairs")


def is_whole_number(spot: Spot) -> bool:
    """Whether `%d` cuts nothing off."""
    code, variables = _parsed(spot.file)
    followed: set[Node] = set()

    def is_whole(node: Node | None) -> bool:
        if node is None:
            return False
        if (node := bare(node)).type == "identifier":
            return is_always_whole(code.source(node), node)
        if node.type == "function_call":
            return variables.called(node) in ("floor", "ceil", "get_int")
        sign = node.children[0].type if node.type == "unary_expression" else operator_of(node)
        if sign in ("+", "-", "*", "%"):
            return all(map(is_whole, inner(node)))
        return sign == "#" or code.source(node).isdecimal()

    def is_always_whole(name: str, at: Node) -> bool:
        if (declared := variables.declaration(name, at)) is None or declared in followed:
            return declared is not None
        followed.add(declared)
        later = (each for each in variables.mentions(name, declared) if each != declared)
        return starts_whole(declared) and all(
            is_whole(value_of(each)) for each in later if is_written(each)
        )

    def starts_whole(declared: Node) -> bool:
        if (outer := parent(declared)).type == "for_numeric_clause":
            step = outer.child_by_field_name("step")
            return is_whole(child(outer, "start")) and (step is None or is_whole(step))
        return _is_list_index(declared, code) or is_whole(value_of(declared))

    return is_whole(code.node_at(spot.start, spot.end))


@once_per_file
def _parsed(file: LuaFile) -> tuple[Code, Variables]:
    return (code := Code(file)), Variables(code)

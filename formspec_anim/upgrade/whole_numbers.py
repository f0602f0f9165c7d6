"""Tells whether a Lua expression is sure to give a whole number, so that `%d` cuts nothing off."""

from tree_sitter import Node

from formspec_anim.lua.change.code import Code, bare, child, inner, operator_of, parent
from formspec_anim.lua.change.variables import Variables, is_written, value_of
from formspec_anim.lua.file import LuaFile, once_per_file
from formspec_anim.lua.template import Spot


def is_whole_number(spot: Spot) -> bool:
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
        if parent(outer).type == "for_generic_clause":
            is_first = inner(outer)[0] == declared
            return is_first and code.source(inner(parent(outer))[1]).startswith("ipairs")
        return is_whole(value_of(declared))

    return is_whole(code.node_at(spot.start, spot.end))


@once_per_file
def _parsed(file: LuaFile) -> tuple[Code, Variables]:
    return (code := Code(file)), Variables(code)

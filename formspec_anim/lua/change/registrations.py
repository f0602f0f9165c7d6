"""Tells whether some Lua serves several nodes or items, also through code that the reader skips."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from formspec_anim.lua.change.code import (
    FUNCTIONS,
    INDEXES,
    Code,
    ancestors,
    call_of,
    child,
    sides_of,
)
from formspec_anim.lua.change.uses import Uses
from formspec_anim.lua.change.variables import is_written, value_of
from formspec_anim.lua.template import Spot

_REGISTERING = re.compile(r"(?:(?:core|minetest)\.)?register_(?:node|tool|craftitem|item|entity)")
_LOOPS = "for_statement", "while_statement", "repeat_statement"

_At = tuple[Code, Node]


def second_registration(uses: Uses, code: Code, node: Node) -> Spot | None:
    """If the definitions of several things lead to this Lua, what registers one more of them."""
    found = list(dict.fromkeys(_registrations(uses, (code, node))))
    if others := found[1:] or [*filter(None, (_repeater(uses, each) for each in found))]:
        return others[0][0].spot(others[0][1])
    return None


def _registrations(uses: Uses, start: _At) -> Iterator[_At]:
    """Goes from the Lua to each name that it is given, and on to the Lua that has that name."""
    pending, seen = [start], {start}
    for code, node in pending:
        for outer in ancestors(node):
            if _registers(code, outer):
                yield code, outer
                break
            for target in _targets_of(outer):
                fresh = [at for at in _readers_of(uses, code, target) if at not in seen]
                seen.update(fresh)
                pending += fresh


def _registers(code: Code, node: Node | None) -> bool:
    if node is None or node.type != "function_call":
        return False
    return bool(_REGISTERING.fullmatch(code.source(child(node, "name"))))


def _targets_of(statement: Node) -> list[Node]:
    if statement.type == "function_declaration":
        return [child(statement, "name")]
    return sides_of(statement)[0] if statement.type == "assignment_statement" else []


def _readers_of(uses: Uses, code: Code, target: Node) -> Iterator[_At]:
    yield from (at for at in uses.mentions_of(code, target) if not _is_target(at[1]))
    if target.type in INDEXES:  # `def.on_construct = ...`
        tables = uses.mentions_of(code, child(target, "table"))
        yield from (at for at in tables if _registers(at[0], call_of(at[1])))


def _is_target(node: Node) -> bool:
    return is_written(node) or value_of(node) is not None


def _repeater(uses: Uses, at: _At) -> _At | None:
    """The loop, or the second call of a function, that makes some Lua run more than once."""
    passed = set()
    while at not in passed:
        passed.add(at)
        code, node = at
        outer = next((each for each in ancestors(node) if each.type in (*_LOOPS, *FUNCTIONS)), None)
        if outer is None or outer.type in _LOOPS:
            return outer and (code, outer)
        named = [each for each in ancestors(outer) if _targets_of(each)][:1]
        names = (uses.mentions_of(code, name) for each in named for name in _targets_of(each))
        calls = [at for some in names for at in some if not _is_target(at[1])]
        if len(calls) != 1:
            return calls[1] if calls else None
        at = calls[0]
    return None

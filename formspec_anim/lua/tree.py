"""Lua's syntax tree as plain tuples, which are quick to walk again and again.

A node is `(kind, spot, ...)`. The method of its kind's name, below, shows the rest.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import tree_sitter_lua
from tree_sitter import Language, Parser
from tree_sitter import Node as Raw

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot, string_at

Node = tuple[Any, ...]

_DEEPEST = 60
_CONSTANTS = {"nil": None, "true": True, "false": False}
_new = tuple.__new__  # makes a named tuple in half the time


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_lua.language()))


class Tree:
    def __init__(self, file: LuaFile) -> None:
        self.file, self._text, self._depth = file, file.printable, 0
        self._assigned: list[str] = []
        # One byte for each character, so that the parser's offsets are ours.
        text = " " + file.text[1:] if file.text.startswith("\ufeff") else file.text
        if not text.isascii():
            text = re.sub(r"[^\0-\x7f]", "_", text)
        text = text.replace("\\\r\n", "\\\n ")  # the parser refuses CRLF after a backslash
        self.root = _parser().parse(re.sub(r"\r(?!\n)", "\n", text).encode()).root_node

    def error(self) -> tuple[Spot, str] | None:
        """The first syntax error, and the token that is missing there, if that is known."""
        node = self.root
        if not node.has_error:
            return None
        while inner := next((each for each in node.children if each.has_error), None):
            node = inner
        # The parser wraps all that it had begun, up to where it gave up.
        if node.is_error and node.children:
            node = node.children[-1]
        return self._spot(node), node.type if node.is_missing else ""

    def statements(self, wanted: Callable[[Spot], bool]) -> list[Node]:
        """Those of the file, except for the calls that are not `wanted`."""
        raws = _inner(self.root)
        kept = (r for r in raws if r.type != "function_call" or wanted(self._spot(r)))
        return list(map(self.node, kept))

    def block(self, raw: Raw | None) -> list[Node]:
        return list(map(self.node, _inner(raw))) if raw else []

    def node(self, raw: Raw | None) -> Node:
        assert raw is not None
        start, end, kind = raw.start_byte, raw.end_byte, raw.type
        spot = _new(Spot, (self.file, start, end))
        if kind == "identifier":
            return "name", spot, self._text[start:end]
        if kind in _CONSTANTS:
            return "constant", spot, _CONSTANTS[kind]
        convert = _CONVERTERS.get(kind)
        if convert is None or self._depth == _DEEPEST:
            return "unknown", spot
        self._depth += 1
        try:
            converted: Node = convert(self, raw, spot)
        finally:
            self._depth -= 1
        return converted

    def _spot(self, raw: Raw) -> Spot:
        return _new(Spot, (self.file, raw.start_byte, raw.end_byte))

    def _source(self, raw: Raw | None) -> str:
        return self._text[raw.start_byte : raw.end_byte] if raw else ""

    def _field(self, raw: Raw, name: str) -> Node:
        return self.node(raw.child_by_field_name(name))

    def _names(self, raw: Raw | None) -> list[str]:
        return [self._source(each) for each in _inner(raw) if each.type != "attribute"]

    def _string(self, raw: Raw, spot: Spot) -> Node:
        return "string", spot, string_at(*spot)

    def _number(self, raw: Raw, spot: Spot) -> Node:
        text = self._source(raw)
        try:
            return "number", spot, float.fromhex(text) if "x" in text.lower() else float(text)
        except (ValueError, OverflowError):
            return "unknown", spot

    def _vararg_expression(self, raw: Raw, spot: Spot) -> Node:
        return "rest", spot

    def _parenthesized_expression(self, raw: Raw, spot: Spot) -> Node:
        return self.node(_inner(raw)[0])

    def _dot_index_expression(self, raw: Raw, spot: Spot) -> Node:
        key = raw.child_by_field_name("field") or raw.child_by_field_name("method")
        assert key is not None
        return "index", spot, self._field(raw, "table"), ("key", self._spot(key), self._source(key))

    _method_index_expression = _dot_index_expression

    def _bracket_index_expression(self, raw: Raw, spot: Spot) -> Node:
        table, key = raw.child_by_field_name("table"), raw.child_by_field_name("field")
        words = self._source(key)
        if words[0] == "#" and "".join(words.split()) == f"#{self._source(table)}+1":
            return "end_of", spot, self.node(table)
        return "index", spot, self.node(table), self.node(key)

    def _unary_expression(self, raw: Raw, spot: Spot) -> Node:
        operator, operand = raw.children[0].type, self._field(raw, "operand")
        if operator == "-" and operand[0] == "number":
            return "number", spot, -operand[2]
        return "unary", spot, operator, operand

    def _binary_expression(self, raw: Raw, spot: Spot) -> Node:
        left, operator, right = _sides(raw)
        if operator != "..":
            kind = "logic" if operator in ("and", "or") else "binary"
            return kind, spot, operator, self.node(left), self.node(right)
        operands = [left]  # a chain may be any length, and its author does not see it as nesting
        while right.type == "binary_expression" and (more := _sides(right))[1] == "..":
            operands.append(more[0])
            right = more[2]
        return "join", spot, list(map(self.node, [*operands, right]))

    def _function_call(self, raw: Raw, spot: Spot) -> Node:
        name = raw.child_by_field_name("name")
        kind = "method" if name and name.type == "method_index_expression" else "call"
        return kind, spot, self.node(name), self.block(raw.child_by_field_name("arguments"))

    def _table_constructor(self, raw: Raw, spot: Spot) -> Node:
        entries: list[tuple[Node | None, Node]] = []
        for field in _inner(raw):
            name, key = field.child_by_field_name("name"), None
            if name and self._text[field.start_byte] == "[":
                key = self.node(name)
            elif name:
                key = "key", self._spot(name), self._source(name)
            entries.append((key, self._field(field, "value")))
        return "table", spot, entries

    def _function_definition(self, raw: Raw, spot: Spot, first: tuple[str, ...] = ()) -> Node:
        names = *first, *self._names(raw.child_by_field_name("parameters"))
        return "function", spot, names, Body(self, raw.child_by_field_name("body"))

    def _function_declaration(self, raw: Raw, spot: Spot) -> Node:
        name = raw.child_by_field_name("name")
        is_method = name is not None and name.type == "method_index_expression"
        function = self._function_definition(raw, spot, ("self",) * is_method)
        if raw.children[0].type == "local":
            return "local", spot, [self._source(name)], [function]
        return "assign", spot, [self.node(name)], [function]

    def _variable_declaration(self, raw: Raw, spot: Spot) -> Node:
        inner = _inner(raw)[0]
        names, values = _inner(inner) if inner.type == "assignment_statement" else (inner, None)
        return "local", spot, self._names(names), self.block(values)

    def _assignment_statement(self, raw: Raw, spot: Spot) -> Node:
        targets, values = map(self.block, _inner(raw))
        self._assigned += (target[2] for target in targets if target[0] == "name")
        return "assign", spot, targets, values

    def _return_statement(self, raw: Raw, spot: Spot) -> Node:
        return "return", spot, self.block(next(iter(_inner(raw)), None))

    def _break_statement(self, raw: Raw, spot: Spot) -> Node:
        self._assigned.append("")  # no variable's name: it marks the loop as one that may stop
        return "unknown", spot

    _goto_statement = _break_statement

    def _do_statement(self, raw: Raw, spot: Spot) -> Node:
        return "do", spot, self.block(raw.child_by_field_name("body"))

    def _if_statement(self, raw: Raw, spot: Spot) -> Node:
        arms, otherwise = [], []
        for arm in raw, *raw.children_by_field_name("alternative"):
            if arm.type == "else_statement":
                otherwise = self.block(arm.child_by_field_name("body"))
            else:
                body = self.block(arm.child_by_field_name("consequence"))
                arms.append((self._field(arm, "condition"), body))
        return "if", spot, arms, otherwise

    def _for_statement(self, raw: Raw, spot: Spot) -> Node:
        """Any loop: how it counts, its variables, their sources, its body, and what it assigns."""
        before = len(self._assigned)
        body = self.block(raw.child_by_field_name("body"))
        assigned, clause = set(self._assigned[before:]), raw.child_by_field_name("clause")
        if clause is None:
            return "loop", spot, "while", [], [self._field(raw, "condition")], body, assigned
        first, *rest = _inner(clause)
        if clause.type == "for_numeric_clause":
            bounds = list(map(self.node, rest))
            return "loop", spot, "count", [self._source(first)], bounds, body, assigned
        return "loop", spot, "each", self._names(first), self.block(rest[0]), body, assigned

    _while_statement = _repeat_statement = _for_statement


_CONVERTERS = {name[1:]: method for name, method in vars(Tree).items() if name[0] == "_"}


class Body:
    """A function's statements. Most functions of a mod are never looked into."""

    def __init__(self, tree: Tree, raw: Raw | None) -> None:
        self._tree, self._raw = tree, raw

    @cached_property
    def statements(self) -> list[Node]:
        return self._tree.block(self._raw)


def _inner(raw: Raw | None) -> list[Raw]:
    return [each for each in raw.named_children if not each.is_extra] if raw else []


def _sides(raw: Raw) -> tuple[Raw, str, Raw]:
    children = raw.children
    if len(children) > 3:
        children = [each for each in children if not each.is_extra]
    return children[0], children[1].type, children[2]

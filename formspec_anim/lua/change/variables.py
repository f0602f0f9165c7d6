"""Which variable a name in a file means, and where that is read and written."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from formspec_anim.lua.change.code import (
    BLOCKS,
    FUNCTIONS,
    INDEXES,
    Code,
    ancestors,
    bare,
    child,
    inner,
    parent,
    sides_of,
)

_Declared = dict[str, list[tuple[int, Node]]]  # each with the offset from which it counts


class Variables:
    """A local variable is known by the node that declares it, and a global one by None."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._scopes: dict[int, _Declared] = {}
        self._mentions: dict[str, dict[Node | None, list[Node]]] = {}

    def declaration(self, name: str, at: Node) -> Node | None:
        """The variable that a name would mean in the place of a node."""
        for scope in ancestors(at):
            for start, node in reversed(self._declared_in(scope).get(name, ())):
                if start <= at.start_byte or node == at:
                    return node
        return None

    def mentions(self, name: str, declaration: Node | None) -> list[Node]:
        if name not in self._mentions:
            found = self._mentions[name] = defaultdict(list)
            for node in filter(is_variable, self.words(name)):
                found[self.declaration(name, node)].append(node)
        return self._mentions[name].get(declaration, [])

    def words(self, word: str) -> list[Node]:
        """The nodes that are just this word, be they variables, keys or the text of strings."""
        if word not in self._code.text:
            return []
        nodes = (self._code.node_at(at, at + len(word)) for at in self._starts.get(word, ()))
        return [node for node in nodes if node.end_byte - node.start_byte == len(word)]

    def meaning(self, node: Node) -> Node:
        """What a name is short for, as `F` is after `local F = core.formspec_escape`."""
        if node.type == "identifier":
            declaration = self.declaration(self._code.source(node), node)
            value = declaration and value_of(declaration)
            if value and value.type in ("identifier", "dot_index_expression"):
                return value
        return node

    def called(self, call: Node) -> str:
        """The last word of the name of the function that is called."""
        return self._code.word_of(self.meaning(child(call, "name")))

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        starts = defaultdict(list)
        for word in re.finditer(r"\b[A-Za-z_]\w*|\.\.\.", self._code.text):
            starts[word[0]].append(word.start())
        return starts

    def _declared_in(self, scope: Node) -> _Declared:
        if scope.id not in self._scopes:
            declared = self._scopes[scope.id] = {}
            for start, node in _declarations(scope):
                name = "self" if node.type == "parameters" else self._code.source(node)
                declared.setdefault(name, []).append((start, node))
        return self._scopes[scope.id]


def _declarations(scope: Node) -> list[tuple[int, Node]]:
    if scope.type in FUNCTIONS:
        return [(child(scope, "parameters").start_byte, each) for each in parameters_of(scope)]
    if scope.type == "for_statement":
        clause = child(scope, "clause")
        first = inner(clause)[0]
        return [(clause.end_byte, each) for each in inner(first) or [first]]
    found = []
    for statement in inner(scope) if scope.type in BLOCKS else ():
        if statement.type == "variable_declaration":
            names = inner(statement)[0]
            own = sides_of(names)[0] if names.type == "assignment_statement" else inner(names)
            found += [(statement.end_byte, each) for each in own]
        elif statement.type == "function_declaration" and statement.children[0].type == "local":
            found.append((statement.start_byte, child(statement, "name")))
    return found


def parameters_of(function: Node) -> list[Node]:
    """A function's parameters. The whole list stands for a method's `self`."""
    name, written = function.child_by_field_name("name"), child(function, "parameters")
    return [written] * bool(name and name.type == "method_index_expression") + inner(written)


def is_variable(node: Node) -> bool:
    if node.type != "identifier":
        return node.type == "vararg_expression"
    outer = parent(node)
    if outer.type == "field":
        return outer.children[0] != node or len(outer.children) == 1
    is_dotted = outer.type in ("dot_index_expression", "method_index_expression")
    return not is_dotted or child(outer, "table") == node


def value_of(target: Node) -> Node | None:
    """What is given to a name or an index, if this is a place that gives it something."""
    outer = parent(target)
    if outer.type == "function_declaration" and child(outer, "name") == target:
        return outer
    if outer.type == "field" and outer.child_by_field_name("name") == target:
        return child(outer, "value")
    if outer.type == "variable_list" and parent(outer).type == "assignment_statement":
        pairs = zip(*sides_of(parent(outer)), strict=False)
        return next((bare(value) for each, value in pairs if each == target), None)
    return None


def is_written(mention: Node) -> bool:
    """Whether a variable, or something in it, is assigned here."""
    for node, outer in pairwise(ancestors(mention)):
        if outer.type not in INDEXES or child(outer, "table") != node:
            return outer.type == "variable_list"
    return False

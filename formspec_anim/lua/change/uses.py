"""Follows a literal to each place that uses it, also in code that the reader skips.

A plain value, such as a title, may only go to places that are known to make a form. Once it is
part of a text with elements, it may go anywhere but to places that are known to want something
else, since a form often ends in a function of another mod.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.lua.change.code import (
    FUNCTIONS,
    INDEXES,
    Code,
    ancestors,
    arguments_of,
    bare,
    call_of,
    child,
    holds,
    inner,
    operands_of,
    operator_of,
    parent,
    sides_of,
)
from formspec_anim.lua.change.variables import Variables, parameters_of, value_of
from formspec_anim.lua.reader.builtins import ESCAPERS, TRANSLATORS
from formspec_anim.lua.template import Spot

_ELEMENT = re.compile(rf"(?:(?<!\w)|(?<=\\n)|(?<=%s))(?:{'|'.join(SHAPES)})\[")
_ENTRY, _RESULT = "[]", "()"  # the steps into a value that are not named keys
_DEEPEST = 5
_PASSING = re.compile(
    "tostring|tonumber|colorize|hypertext_escape|lower|upper|trim|wrap_text|copy|assert|select"
    "|setmetatable|floor|ceil|round|abs|min|max"
)
_SEARCHING = "find", "match", "gmatch", "gsub", "split"
_PRINTING = "log", "debug", "print", "dump", "error"
_STORAGE = re.compile(r"[gs]et_(?:string|int|float|bool)|contains")
_FORM_AT = {"show_formspec": 2, "set_inventory_formspec": 1, "set_formspec_prepend": 1}
_SENT_BEFORE = re.compile(r"get_string\W+formspec\W+$|get_inventory_formspec\W+$")
_NAMING = "identifier", "function_call", *INDEXES
_LIBRARIES = "core", "minetest", "string", "table", "math", "io", "os"


class Use(NamedTuple):
    """A use that bears on a change.

    A "pattern" is a text in which `%` has a meaning. A "piece" is a variable, an entry or a call
    that gives the literal among elements.
    """

    kind: Literal["other", "comparison", "translation", "pattern", "piece"]
    spot: Spot


class _Value(NamedTuple):
    """An expression that gives the literal, or something that is made of it."""

    code: Code
    node: Node
    path: tuple[str, ...]  # the keys and calls that lead from the expression's value to it
    in_form: bool

    def at(self, node: Node, path: tuple[str, ...] | None = None) -> _Value:
        return self._replace(node=node, path=self.path if path is None else path)

    @property
    def misuse(self) -> Use:
        return Use("other", self.code.spot(self.node))


class _Holder(NamedTuple):
    """A variable that holds such a value or, with a name such as `.title`, any table's key."""

    name: str
    local: tuple[Code, Node] | None
    path: tuple[str, ...]
    in_form: bool


_Next = Iterator[_Value | _Holder | Use]


class Uses:
    def __init__(self, codes: Sequence[Code]) -> None:
        self._codes = codes
        self._variables = cache(Variables)
        self._elements = cache(_elements_in)
        self._from_holder = cache(self._read)
        self._functions = cache(self._functions_named)
        self._is_form = cache(self._gets_elements)
        self._joins_form = cache(self._has_form_operand)

    def of(self, code: Code, node: Node) -> list[Use]:
        """The uses of a literal, or of another expression, in the order of their distance."""
        pending = self._followed([_Value(code, node, (), self._has_element(code, node))], node)
        seen = set(pending)
        for each in pending:
            if isinstance(each, _Holder):
                pending += (fresh := [one for one in self._from_holder(each) if one not in seen])
                seen.update(fresh)
        return _without_own_comparisons([each for each in pending if isinstance(each, Use)])

    def functions_of(self, code: Code, call: Node) -> list[Node]:
        """The mod's functions that a call may be of."""
        name = self._variables(code).meaning(child(call, "name"))
        return [function for _, function in self._callees(code, name)]

    def mentions_of(self, code: Code, name: Node) -> list[tuple[Code, Node]]:
        """Each place that has the same variable, or the same `table.key`."""
        if name.type == "identifier":
            return [*self._mentions(*self._variable(code, name))]
        if name.type not in INDEXES or not (key := code.key_of(name)):
            return []
        table, found = code.source(child(name, "table")), self._mentions(f".{key}", None)
        return [(own, at) for own, at in found if own.source(child(at, "table")) == table]

    def _followed(self, values: list[_Value], origin: Node | None = None) -> list[_Holder | Use]:
        found: dict[_Holder | Use, None] = {}
        for value in values:
            if value.in_form and not value.path and value.node.type in _NAMING:
                found[Use("piece", value.code.spot(value.node))] = None
            is_deep = len(value.path) > _DEEPEST
            for each in self._lost(value) if is_deep else self._step(value, origin):
                if isinstance(each, _Value):
                    values.append(each)
                else:
                    found[each] = None
        return list(found)

    def _read(self, holder: _Holder) -> list[_Holder | Use]:
        name, local, path, in_form = holder
        return self._followed([_Value(*at, path, in_form) for at in self._mentions(name, local)])

    def _mentions(self, name: str, local: tuple[Code, Node] | None) -> Iterator[tuple[Code, Node]]:
        for code in [local[0]] if local else self._codes:
            variables = self._variables(code)
            if name[0] != "." or name == "...":
                yield from ((code, each) for each in variables.mentions(name, local and local[1]))
                continue
            for word in variables.words(name[1:]):
                index = parent(parent(word) if word.type == "string_content" else word)
                if index.type in INDEXES and code.key_of(index) == name[1:]:
                    yield code, index

    def _lost(self, value: _Value) -> _Next:
        """The value goes to code that we cannot see."""
        if not value.in_form:
            yield value.misuse

    def _step(self, value: _Value, origin: Node | None) -> _Next:
        code, node, path, in_form = value
        outer = parent(node)
        if call := call_of(node):
            if outer.type != "arguments" and path[:1] == (code.key_of(outer),):
                yield value.at(outer, path[1:])
            yield from self._argument(value, call, origin)
        elif outer.type in ("parenthesized_expression", "unary_expression"):
            if outer.children[0].type == "(" or not (path or outer.children[0].type == "not"):
                yield value.at(outer)
        elif outer.type == "binary_expression":
            yield from self._operand(value, outer)
        elif outer.type == "field" and child(outer, "value") == node:
            key, table = code.key_of(outer), parent(outer)
            in_form |= not key and not path and self._has_element(code, table)
            yield _Value(code, table, (key or _ENTRY, *path), in_form)
        elif outer.type in INDEXES and child(outer, "table") == node:
            if path and path[0] != _RESULT and code.key_of(outer) in (None, path[0]):
                yield value.at(outer, path[1:])
        elif outer.type == "function_call":
            if path[:1] == (_RESULT,):
                yield value.at(outer, path[1:])
        elif outer.type == "expression_list":
            yield from self._listed(value, outer)
        elif outer.type in ("field", "bracket_index_expression", "for_numeric_clause"):
            is_counter = outer.type == "for_numeric_clause" and child(outer, "name") == node
            yield from [value.misuse] * (not path and not is_counter)

    def _operand(self, value: _Value, binary: Node) -> _Next:
        code, node, path, in_form = value
        sign, left, right = operator_of(binary), child(binary, "left"), child(binary, "right")
        if sign in ("and", "or"):
            yield from [value.at(binary)] * (sign == "or" or node == right)
        elif path:
            return
        elif sign == "..":
            chain = code.chain_of(node)
            yield _Value(code, chain, (), in_form or self._joins_form(code, chain))
        elif sign not in ("==", "~=", "<", ">", "<=", ">="):
            yield value.at(binary)
        elif (other := code.source(right if node == left else left)) not in ("nil", '""', "''"):
            is_resent = in_form and _SENT_BEFORE.search(other)
            yield from (
                [] if is_resent else [Use("comparison" if in_form else "other", code.spot(node))]
            )

    def _listed(self, value: _Value, values: Node) -> _Next:
        node, path, statement = value.node, value.path, parent(values)
        if statement.type == "assignment_statement":
            targets, given = sides_of(statement)
            at = given.index(node)
            is_open = node == given[-1] and node.type in ("function_call", "vararg_expression")
            for target in targets[at : None if is_open else at + 1]:
                yield from self._stored(value, target)
        elif statement.type != "return_statement":  # what a `for` goes through
            for name in inner(inner(statement)[0])[1:] if path else ():
                yield from self._stored(value.at(node, path[1:]), name)
        elif function := next((each for each in ancestors(node) if each.type in FUNCTIONS), None):
            result = value.at(function, (_RESULT, *path))
            own = function.child_by_field_name("name")
            yield from self._stored(result, own) if own else [result]
        elif path and path[0] not in (_ENTRY, _RESULT):  # a module, which `dofile` returns
            yield _Holder(f".{path[0]}", None, path[1:], value.in_form)
        else:
            yield from self._lost(value)

    def _stored(self, value: _Value, target: Node) -> _Next:
        code, _, path, in_form = value
        while (target := bare(target)).type in INDEXES:
            path, target = (code.key_of(target) or _ENTRY, *path), child(target, "table")
        given = None
        if target.type in ("identifier", "vararg_expression", "parameters"):
            name, local = self._variable(code, target)
            in_form |= path in ((), (_ENTRY,)) and self._is_form(name, local)
            given = value_of(local[1]) if local else None
            yield _Holder(name, local, path, in_form)
        if len(path) == len(value.path) or (given and given.type == "table_constructor"):
            return
        # The table may have other names, such as that of a caller's variable.
        added = path[: len(path) - len(value.path)]
        if named := [at for at, key in enumerate(added) if key != _ENTRY]:
            yield _Holder(f".{path[named[-1]]}", None, path[named[-1] + 1 :], in_form)
        else:
            yield from self._lost(value._replace(in_form=in_form))

    def _variable(self, code: Code, node: Node) -> tuple[str, tuple[Code, Node] | None]:
        name = "self" if node.type == "parameters" else code.source(node)
        declaration = self._variables(code).declaration(name, node)
        return name, declaration and (code, declaration)

    def _argument(self, value: _Value, call: Node, origin: Node | None) -> _Next:
        code, node, path, in_form = value
        variables, arguments = self._variables(code), arguments_of(call)
        name, at = variables.meaning(child(call, "name")), arguments.index(node)
        word, spot = code.word_of(child(call, "name")), code.spot(node)
        if not (TRANSLATORS.fullmatch(word) or ESCAPERS.fullmatch(word)):  # whatever has made them
            word = code.word_of(name)
        is_library = name.type in INDEXES and code.source(child(name, "table")) in _LIBRARIES
        if word == "format":
            yield from [Use("pattern", spot)] * (at == 0)
            yield _Value(code, call, (), in_form or self._joins_form(code, arguments[0]))
        elif word in ("concat", "unpack", "remove"):
            yield value.at(call, path[1:])
        elif word in ("insert", "insert_all") and at:
            is_entry = word == "insert" and node == arguments[-1]
            yield from self._stored(value.at(node, (_ENTRY,) * is_entry + path), arguments[0])
            yield from [value.misuse] * (not is_entry and not path)
        elif word in ("insert", "insert_all", "sort", "type", "next", "ipairs", "pairs"):
            yield from [value.at(call)] * (word in ("next", "ipairs", "pairs"))
        elif TRANSLATORS.fullmatch(word) and not path:
            yield from [Use("translation", spot)] * (at == (word == "translate"))
            yield value.at(call)
        elif _PASSING.fullmatch(word) or ESCAPERS.fullmatch(word):
            yield value.at(call)
        elif word in _SEARCHING and not path:
            yield from [value.misuse] if at == 1 else self._lost(value)
            yield from [Use("pattern", spot)] * (at == 2)
            yield from [value.at(call)] * (word == "gsub")
        elif word in _PRINTING:
            yield from [value.misuse] * bool(origin and holds(node, origin))
        elif _STORAGE.fullmatch(word) and not path:
            is_form = at == 2 and code.source(arguments[1])[1:-1] == "formspec"
            yield from () if is_form else self._lost(value) if at == 2 else [value.misuse]
        elif not is_library and (functions := self._callees(code, name)):
            yield from self._passed(value, functions, at)
        elif is_library and word == "after" and at > 1:
            later = arguments[1]
            functions = [(code, later)] if later.type in FUNCTIONS else self._callees(code, later)
            yield from self._passed(value, functions, at - 2) if functions else self._lost(value)
        elif _FORM_AT.get(word) != at:
            yield from [value.misuse] if is_library and not path else self._lost(value)

    def _passed(self, value: _Value, functions: list[tuple[Code, Node]], at: int) -> _Next:
        for code, function in functions:
            parameters = parameters_of(function)
            rest = [each for each in parameters if each.type == "vararg_expression"]
            for parameter in parameters[at : at + 1] or rest:
                yield from self._stored(value._replace(code=code), parameter)

    def _callees(self, code: Code, name: Node) -> list[tuple[Code, Node]]:
        """The mod's functions that a name may mean."""
        if name.type == "identifier":
            return self._functions(*self._variable(code, name))
        return self._functions(f".{word}", None) if (word := code.word_of(name)) else []

    def _functions_named(
        self, name: str, local: tuple[Code, Node] | None
    ) -> list[tuple[Code, Node]]:
        values = ((code, value_of(node)) for code, node in self._mentions(name, local))
        return [(code, value) for code, value in values if value and value.type in FUNCTIONS]

    def _has_element(self, code: Code, node: Node) -> bool:
        starts = self._elements(code)
        at = bisect_left(starts, node.start_byte)
        return at < len(starts) and starts[at] < node.end_byte

    def _has_form_operand(self, code: Code, chain: Node) -> bool:
        names = (each for each in operands_of(bare(chain)) if each.type == "identifier")
        return self._has_element(code, chain) or any(
            self._is_form(*self._variable(code, each)) for each in names
        )

    def _gets_elements(self, name: str, local: tuple[Code, Node] | None) -> bool:
        """Whether a variable is given a text with elements, or such an entry."""
        for code, node in self._mentions(name, local):
            outer, call = parent(node), call_of(node)
            given = value_of(outer if outer.type == "bracket_index_expression" else node)
            if call and arguments_of(call)[0] == node:
                given = call if self._variables(code).called(call) == "insert" else None
            if given and given.type not in FUNCTIONS and self._has_element(code, given):
                return True
        return False


def _elements_in(code: Code) -> list[int]:
    """Where the file's strings start an element."""
    return [each.start() for each in _ELEMENT.finditer(code.text) if code.string_at(each.start())]


def _without_own_comparisons(uses: list[Use]) -> list[Use]:
    """Drops comparisons of a form with itself, which only tell whether to send it again."""
    sides = [each.spot for each in uses if each.kind == "comparison"]
    paired = {
        side
        for one in sides
        for other in sides
        if one.file is other.file and one.file.text[one.end : other.start].strip() in ("==", "~=")
        for side in (one, other)
    }
    return [each for each in uses if each.kind != "comparison" or each.spot not in paired]

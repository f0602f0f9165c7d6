"""Works out what is known of the value of a Lua expression."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

from formspec_anim.lua import nodes
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.builtins import Builtins
from formspec_anim.lua.reader.elements import spellings_of
from formspec_anim.lua.reader.facts import FieldComparison, ModFacts
from formspec_anim.lua.reader.memory import Memory, is_fields, is_number, unknown_like
from formspec_anim.lua.reader.survey import Survey
from formspec_anim.lua.reader.texts import Texts
from formspec_anim.lua.reader.values import (
    ITEMS,
    MISSING,
    Either,
    Function,
    Item,
    LuaNumber,
    LuaScope,
    LuaTable,
    Mutable,
    Text,
    Unknown,
    Value,
    key_of,
    listed,
    outsides_of,
    truth_of,
)
from formspec_anim.lua.template import Known, Outside, Spot

# The names that a function is stored under, or passed to, when it gets a player's text.
HANDLERS, COMMAND = ("on_receive_fields", "register_on_player_receive_fields"), "func"
_ARITHMETIC = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"/": operator.truediv, "%": operator.mod, "^": operator.pow},
}
_ORDER = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_DEFINITION = re.compile(
    r"core\.registered_(?:items|nodes|tools|craftitems)\.\w*|.*get_definition.."
)


class Expressions:
    """Reads expressions. The method `_read_kind` reads a node of the class `KindNode`."""

    def __init__(self, mod: str) -> None:
        self.texts, self.facts, self.survey = Texts(), ModFacts(), Survey()
        self.memory = Memory(self.texts)
        self.builtins = Builtins(self.texts, self.memory, self.facts, mod)
        self.globals = LuaScope(None)
        self.globals.contents["minetest"] = self.globals.contents["core"] = Unknown("core")
        self.functions: list[Function] = []  # those that are yet to be read on their own
        self.steps = 0
        # What is older was made when the mod loaded, and any function may have changed it since.
        self.loaded_at = 0
        self._testing = 0
        self._round_start = 0, 0  # of the innermost loop whose rounds are not known
        self._readers: dict[type, Callable[[Any, LuaScope], Value]] = {
            kind: getattr(self, f"_read_{kind.__name__.removesuffix('Node').lower()}")
            for kind in get_args(LuaNode)
        }

    def value(self, node: LuaNode, scope: LuaScope) -> Value:
        self.steps += 1
        return self._readers[type(node)](node, scope)

    def values(self, written: Sequence[LuaNode], scope: LuaScope) -> list[Item]:
        items = [Item(self.value(node, scope), node.spot) for node in written]
        if written and is_varargs(written[-1]):
            rest = listed(self.holder_of("...", scope).contents.get("..."))
            items[-1:] = items[-1:] * 8 if rest is None else rest
        return items

    def tested(self, node: LuaNode, scope: LuaScope) -> Value:
        """The value of a condition."""
        self._testing += 1
        try:
            return self.value(node, scope)
        finally:
            self._testing -= 1

    def note_tests(self, *values: Value) -> None:
        for value in values if self._testing else ():
            for outside in outsides_of(value):
                outside.is_tested = True

    def holder_of(self, name: str, scope: LuaScope) -> LuaScope:
        """The scope that has a variable, or else the global one."""
        while name not in scope.contents and scope.outer:
            scope = scope.outer
        return scope

    def _stored(self, holder: Mutable, key: str | float, spot: Spot) -> Value:
        value = holder.contents[key]
        if holder.born < self.loaded_at and not isinstance(value, (Mutable, Function)):
            changing = self.survey.variables if isinstance(holder, LuaScope) else self.survey.keys
            if key in changing(spot.file) and not _is_markup(value):
                return unknown_like([value], str(key))
        return value

    def _read_key(self, node: nodes.KeyNode, scope: LuaScope) -> Value:
        return self.texts.computed(node.name, node.spot)

    def _read_literal(self, node: nodes.LiteralNode, scope: LuaScope) -> Value:
        if isinstance(value := node.value, Known):
            return self.texts.leaf(value)
        return LuaNumber(value, node.spot) if isinstance(value, float) else value

    def _read_name(self, node: nodes.NameNode, scope: LuaScope) -> Value:
        if (name := node.name) == "...":
            return Unknown()
        holder = self.holder_of(name, scope)
        if name not in holder.contents:
            holder.contents[name] = Unknown(name)
            holder.contents[name].born = 0
        return self._stored(holder, name, node.spot)

    def _read_function(self, node: nodes.FunctionNode, scope: LuaScope) -> Value:
        function = Function(node, scope)
        if self.survey.matters(*node.spot):
            self.functions.append(function)
        return function

    def note_role(self, value: Value, role: object) -> None:
        """Queues a function that answers a player to be read, whatever words it has."""
        if isinstance(value, Function) and role in (*HANDLERS, COMMAND) and not value.role:
            value.role = str(role)
            self.functions += [value] * (not self.survey.matters(*value.node.spot))

    def _read_join(self, node: nodes.JoinNode, scope: LuaScope) -> Value:
        texts = [self.texts.of(self.value(each, scope), each.spot) for each in node.operands]
        return self.texts.join(texts, node.spot)

    def key(self, node: LuaNode, scope: LuaScope) -> tuple[str | float | None, Value]:
        if type(node) is nodes.KeyNode:
            return node.name, None
        value = self.value(node, scope)
        self.note_tests(value)
        return key_of(value), value

    def _read_table(self, node: nodes.TableNode, scope: LuaScope) -> Value:
        table, entries = LuaTable(), []
        for name, entry in node.entries:
            if name is None:
                entries.append(entry)
                continue
            key, value = self.key(name, scope)[0], self.value(entry, scope)
            table.contents[key] = value
            self.note_role(value, key)
        table.contents[ITEMS] = tuple(self.values(entries, scope))
        return table

    def _read_index(self, node: nodes.IndexNode, scope: LuaScope) -> Value:
        if (name := node.key) is None:
            return Unknown()
        table, (key, written) = self.value(node.table, scope), self.key(name, scope)
        is_spelt = isinstance(name, (nodes.KeyNode, nodes.LiteralNode))
        if is_spelt and is_fields(table) and isinstance(key, str):
            self.facts.fields_read.setdefault(table, {})[name.spot] = key
        elif is_fields(table):
            keys = spellings_of(self.texts.of(written, name.spot).parts)
            self.facts.fields_computed.update((table, name.spot, each) for each in keys)
        return self.entry(table, key, name.spot)

    def entry(self, table: Value, key: str | float | None, spot: Spot) -> Value:
        if isinstance(table, Either):
            ways = [way for way in (table.yes, table.no) if isinstance(way, Mutable | Either)]
            table = next((way for way in ways if not isinstance(way, LuaTable)), None)
            table = table or (ways[0] if len(ways) == 1 else None)
            return self.entry(table, key, spot)
        if not isinstance(table, Mutable):
            return Unknown(f".{key or ''}")
        if key is not None and key in table.contents:
            return self._stored(table, key, spot)
        if isinstance(key, float) and 0 < key <= len(items := listed(table) or ()):
            return items[int(key) - 1].value
        if not isinstance(table, Unknown):
            return Unknown(f".{key or ''}")
        inner = Unknown(f"{table.name}.{key if isinstance(key, str) else ''}")
        if table.is_fields and isinstance(key, str):
            inner.outside = Outside("field", key)
        elif key == "description" and _DEFINITION.fullmatch(table.name):
            inner.outside = Outside("description")
        if key is not None:
            table.contents[key], inner.born = inner, table.born
        return inner

    def _read_unary(self, node: nodes.UnaryNode, scope: LuaScope) -> Value:
        value = self.value(node.operand, scope)
        if node.operator == "not":
            return Unknown() if (truth := truth_of(value)) is None else not truth
        if node.operator == "-" and isinstance(value, LuaNumber):
            return LuaNumber(-value.value)
        if node.operator == "#" and (items := listed(value)) and value.born > self._round_start[1]:
            return LuaNumber(float(len(items)))
        return Unknown(number=True)

    def _read_binary(self, node: nodes.BinaryNode, scope: LuaScope) -> Value:
        if (sign := node.operator) in ("and", "or"):
            return self._logic(sign, node.left, node.right, scope)
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        if sign in ("==", "~="):
            self._note_comparison(left, right, node.right.spot)
            self._note_comparison(right, left, node.left.spot)
            return (
                Unknown() if (same := _are_equal(left, right)) is None else same == (sign == "==")
            )
        if isinstance(left, LuaNumber) and isinstance(right, LuaNumber):
            if sign in _ORDER:
                return _ORDER[sign](left.value, right.value)
            try:
                result = float(_ARITHMETIC[sign](left.value, right.value))
                return LuaNumber(result) if abs(result) < 1e15 else Unknown(number=True)
            except (ArithmeticError, KeyError, TypeError):
                pass
        return Unknown(number=sign not in _ORDER)

    def _note_comparison(self, value: Value, other: Value, spot: Spot) -> None:
        if isinstance(other, Text) and (text := other.plain):
            for outside in outsides_of(value):
                if outside.kind == "field":  # its element tells whether it can be anything else
                    self.facts.comparisons[FieldComparison(outside.name, text, spot)] = None
                elif self._testing:
                    outside.is_tested = True

    def _logic(self, sign: str, first: LuaNode, second: LuaNode, scope: LuaScope) -> Value:
        if sign == "or" and type(first) is nodes.BinaryNode and first.operator == "and":
            truth = truth_of(self.tested(first.left, scope))  # Lua's `?:`
            yes = None if truth is False else self.value(first.right, scope)
            if truth and truth_of(yes):
                return yes
            no = self.value(second, scope)
            if truth_of(yes) is False:
                return no
            return self.either(first.left, yes, no)
        left = self.value(first, scope)
        if (truth := truth_of(left)) is not None:
            return left if truth == (sign == "or") else self.value(second, scope)
        right = self.value(second, scope)
        if sign == "and":
            return self.either(first, right, False)
        if isinstance(left, Unknown) and isinstance(right, Mutable):
            return left  # `mod = mod or {}`
        if isinstance(right, LuaNumber) and is_number(left):
            return left
        return self.either(first, left, right)

    def either(self, condition: LuaNode, yes: Value, no: Value) -> Value:
        words, holds = condition_of(condition)
        return self.texts.either(words, *((yes, no) if holds else (no, yes)))


def is_varargs(node: LuaNode) -> bool:
    return type(node) is nodes.NameNode and node.name == "..."


def condition_of(node: LuaNode) -> tuple[str, bool]:
    """The words of a condition without its `not`, and whether it had none."""
    if type(node) is nodes.UnaryNode and node.operator == "not":
        words, holds = condition_of(node.operand)
        return words, not holds
    file, start, end = node.spot
    words = "".join(file.text[start:end].split())
    if type(node) is nodes.BinaryNode and node.operator == "~=":
        return words.replace("~=", "=="), False
    return words, True


def _are_equal(left: Value, right: Value) -> bool | None:
    sides = [
        key_of(side) if isinstance(side, Text | LuaNumber) else MISSING for side in (left, right)
    ]
    if None in sides or isinstance(left, Unknown | Either) or isinstance(right, Unknown | Either):
        return None
    return left is right if MISSING in sides else sides[0] == sides[1]


def _is_markup(value: Value) -> bool:
    """Whether a value is part of a form, and so worth following though it may change later."""
    return isinstance(value, Text) and (value.size > 3 or "[" in (value.plain or ""))

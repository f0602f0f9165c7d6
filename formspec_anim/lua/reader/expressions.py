"""Folding Lua's expressions."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence

from formspec_anim.lua.reader.facts import Comparison, Facts
from formspec_anim.lua.reader.library import Library
from formspec_anim.lua.reader.memory import Memory, is_fields, is_number, unknown_like
from formspec_anim.lua.reader.survey import Survey
from formspec_anim.lua.reader.texts import Texts
from formspec_anim.lua.reader.values import (
    ITEMS,
    MISSING,
    Box,
    Either,
    Function,
    Item,
    Number,
    Scope,
    Table,
    Text,
    Unknown,
    Value,
    key_of,
    listed,
    outsides_of,
    truth_of,
)
from formspec_anim.lua.template import Outside, Spot
from formspec_anim.lua.tree import Node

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
    def __init__(self, mod: str, survey: Survey) -> None:
        self.texts, self.facts, self.survey = Texts(), Facts(), survey
        self.memory = Memory(self.texts)
        self.library = Library(self.texts, self.memory, self.facts, mod)
        self.globals = Scope(None)
        self.globals.contents["minetest"] = self.globals.contents["core"] = Unknown("core")
        self.functions: list[Function] = []  # those that are yet to be read on their own
        self.steps = 0
        # What is older was made when the mod loaded, and any function may have changed it since.
        self.loaded_at = 0
        self._testing = 0
        self._kinds: dict[str, Callable[[Node, Scope], Value]] = {
            name.removeprefix("_fold_"): getattr(self, name)
            for name in dir(self)
            if name.startswith("_fold_")
        }

    def value(self, node: Node, scope: Scope) -> Value:
        self.steps += 1
        return self._kinds[node[0]](node, scope)

    def values(self, nodes: Sequence[Node], scope: Scope) -> list[Item]:
        items = [Item(self.value(node, scope), node[1]) for node in nodes]
        if nodes and nodes[-1][0] == "rest":
            rest = listed(self._holder("...", scope).contents.get("..."))
            items[-1:] = items[-1:] * 8 if rest is None else rest
        return items

    def tested(self, node: Node, scope: Scope) -> Value:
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

    def _holder(self, name: str, scope: Scope) -> Scope:
        while name not in scope.contents and scope.outer:
            scope = scope.outer
        return scope

    def _stored(self, box: Box, key: str | float, spot: Spot) -> Value:
        value = box.contents[key]
        if box.born < self.loaded_at and not isinstance(value, (Box, Function)):
            changing = self.survey.variables if isinstance(box, Scope) else self.survey.keys
            if key in changing(spot.file) and not _is_markup(value):
                return unknown_like([value], str(key))
        return value

    def _fold_unknown(self, node: Node, scope: Scope) -> Value:
        return Unknown()

    _fold_rest = _fold_end_of = _fold_unknown

    def _fold_constant(self, node: Node, scope: Scope) -> Value:
        return node[2]

    def _fold_string(self, node: Node, scope: Scope) -> Value:
        return self.texts.leaf(node[2])

    def _fold_number(self, node: Node, scope: Scope) -> Value:
        return Number(node[2], node[1])

    def _fold_name(self, node: Node, scope: Scope) -> Value:
        name = node[2]
        holder = self._holder(name, scope)
        if name not in holder.contents:
            holder.contents[name] = Unknown(name)
            holder.contents[name].born = 0
        return self._stored(holder, name, node[1])

    def _fold_function(self, node: Node, scope: Scope) -> Value:
        function = Function(node, scope)
        if self.survey.matters(*node[1]):
            self.functions.append(function)
        return function

    def note_role(self, value: Value, role: object) -> None:
        """A function that answers a player is worth reading, whatever words it has."""
        if isinstance(value, Function) and role in (*HANDLERS, COMMAND) and not value.role:
            value.role = str(role)
            self.functions += [value] * (not self.survey.matters(*value.node[1]))

    def _fold_join(self, node: Node, scope: Scope) -> Value:
        texts = [self.texts.of(self.value(each, scope), each[1]) for each in node[2]]
        return self.texts.join(texts, node[1])

    def key(self, node: Node, scope: Scope) -> tuple[str | float | None, Value]:
        if node[0] == "key":
            return node[2], None
        value = self.value(node, scope)
        self.note_tests(value)
        return key_of(value), value

    def _fold_table(self, node: Node, scope: Scope) -> Value:
        table, entries = Table(), []
        for name, entry in node[2]:
            if name is None:
                entries.append(entry)
                continue
            key, value = self.key(name, scope)[0], self.value(entry, scope)
            table.contents[key] = value
            self.note_role(value, key)
        table.contents[ITEMS] = tuple(self.values(entries, scope))
        return table

    def _fold_index(self, node: Node, scope: Scope) -> Value:
        _, _, owner, name = node
        table, key = self.value(owner, scope), self.key(name, scope)[0]
        if is_fields(table) and name[0] in ("key", "string"):
            self.facts.fields_read.setdefault(table, {})[name[1]] = str(key)
        return self.entry(table, key, name[1])

    def entry(self, table: Value, key: str | float | None, spot: Spot) -> Value:
        if isinstance(table, Either):
            ways = [way for way in (table.yes, table.no) if isinstance(way, Box | Either)]
            table = next((way for way in ways if not isinstance(way, Table)), None)
            table = table or (ways[0] if len(ways) == 1 else None)
            return self.entry(table, key, spot)
        if not isinstance(table, Box):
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

    def _fold_unary(self, node: Node, scope: Scope) -> Value:
        value = self.value(node[3], scope)
        if node[2] == "not":
            return Unknown() if (truth := truth_of(value)) is None else not truth
        if node[2] == "-" and isinstance(value, Number):
            return Number(-value.value)
        if node[2] == "#" and (items := listed(value)):
            return Number(float(len(items)))
        return Unknown(number=True)

    def _fold_binary(self, node: Node, scope: Scope) -> Value:
        sign, left, right = node[2], self.value(node[3], scope), self.value(node[4], scope)
        if sign in ("==", "~="):
            self._note_comparison(left, right, node[4][1])
            self._note_comparison(right, left, node[3][1])
            return (
                Unknown() if (same := _are_equal(left, right)) is None else same == (sign == "==")
            )
        if isinstance(left, Number) and isinstance(right, Number):
            if sign in _ORDER:
                return _ORDER[sign](left.value, right.value)
            try:
                result = float(_ARITHMETIC[sign](left.value, right.value))
                return Number(result) if abs(result) < 1e15 else Unknown(number=True)
            except (ArithmeticError, KeyError, TypeError):
                pass
        return Unknown(number=sign not in _ORDER)

    def _note_comparison(self, value: Value, other: Value, spot: Spot) -> None:
        if isinstance(other, Text) and (text := other.plain):
            for outside in outsides_of(value):
                if outside.kind == "field":  # its element tells whether it can be anything else
                    self.facts.comparisons[Comparison(outside.name, text, spot)] = None
                elif self._testing:
                    outside.is_tested = True

    def _fold_logic(self, node: Node, scope: Scope) -> Value:
        _, _, sign, first, second = node
        if sign == "or" and first[0] == "logic" and first[2] == "and":  # Lua's `?:`
            truth = truth_of(self.tested(first[3], scope))
            yes = None if truth is False else self.value(first[4], scope)
            if truth and truth_of(yes):
                return yes
            no = self.value(second, scope)
            if truth_of(yes) is False:
                return no
            return self.either(first[3], yes, no)
        left = self.value(first, scope)
        if (truth := truth_of(left)) is not None:
            return left if truth == (sign == "or") else self.value(second, scope)
        right = self.value(second, scope)
        if sign == "and":
            return self.either(first, right, False)
        if isinstance(left, Unknown) and isinstance(right, Box):
            return left  # `mod = mod or {}`
        if isinstance(right, Number) and is_number(left):
            return left
        return self.either(first, left, right)

    def either(self, condition: Node, yes: Value, no: Value) -> Value:
        words, holds = condition_of(condition)
        return self.texts.either(words, *((yes, no) if holds else (no, yes)))


def condition_of(node: Node) -> tuple[str, bool]:
    """The words of a condition without its `not`, and whether it had none."""
    if node[0] == "unary" and node[2] == "not":
        words, holds = condition_of(node[3])
        return words, not holds
    file, start, end = node[1]
    words = "".join(file.text[start:end].split())
    if node[0] == "binary" and node[2] == "~=":
        return words.replace("~=", "=="), False
    return words, True


def _are_equal(left: Value, right: Value) -> bool | None:
    sides = [key_of(side) if isinstance(side, Text | Number) else MISSING for side in (left, right)]
    if None in sides or isinstance(left, Unknown | Either) or isinstance(right, Unknown | Either):
        return None
    return left is right if MISSING in sides else sides[0] == sides[1]


def _is_markup(value: Value) -> bool:
    """A piece of a form stays worth following, though the mod may change it later."""
    return isinstance(value, Text) and (value.size > 3 or "[" in (value.plain or ""))

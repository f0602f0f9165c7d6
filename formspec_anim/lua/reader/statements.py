"""Folding Lua's statements. Each returns whether it has certainly left its function."""

from collections.abc import Sequence

from formspec_anim.lua.reader.expressions import Expressions, condition_of
from formspec_anim.lua.reader.memory import (
    Changes,
    is_fields,
    is_number,
    more_entries,
    unknown_like,
)
from formspec_anim.lua.reader.survey import Survey
from formspec_anim.lua.reader.values import (
    ITEMS,
    Box,
    Function,
    Item,
    Number,
    Scope,
    Table,
    Text,
    Unknown,
    Value,
    listed,
    outsides_of,
    truth_of,
)
from formspec_anim.lua.template import Spot
from formspec_anim.lua.tree import Node

_MOST_ROUNDS = 40  # of a loop that is followed round by round, with the loops around it
_MANY_VALUES = {"call", "method", "rest"}
_STATEMENTS = {"local", "assign", "return", "do", "if", "loop"}


class Statements(Expressions):
    def __init__(self, mod: str, survey: Survey) -> None:
        super().__init__(mod, survey)
        self.returns: list[tuple[Spot, Value]] = []
        self.last_step = 0  # from there on, calls and rounds are no longer followed
        self._rounds = 1
        self._depth = 0  # of calls within calls

    def run(self, block: Sequence[Node], scope: Scope) -> bool:
        for node in block:  # noqa: SIM110  # quicker than a generator
            if self.value(node, scope) is True and node[0] in _STATEMENTS:
                return True
        return False

    def _spread(self, statement: Node, scope: Scope) -> list[Item]:
        """A value for each target of an assignment."""
        _, spot, targets, nodes = statement
        if len(items := self.values(nodes, scope)) >= len(targets):
            return items
        is_open = nodes and nodes[-1][0] in _MANY_VALUES
        return items + [Item(Unknown() if is_open else None, spot) for _ in targets[len(items) :]]

    def _fold_local(self, node: Node, scope: Scope) -> bool:
        names = node[2]
        for name, (value, _) in zip(names, self._spread(node, scope), strict=False):
            # Whatever has made an `S` or an `F`, its name says what it does.
            if (
                isinstance(value, Unknown)
                and name in ("S", "FS", "F")
                and "format" not in value.name
            ):
                value = Unknown(name)
            scope.contents[name] = value
        return False

    def _fold_assign(self, node: Node, scope: Scope) -> bool:
        for target, item in zip(node[2], self._spread(node, scope), strict=False):
            if target[0] == "name":
                self.memory.put(self._holder(target[2], scope), target[2], item.value)
            elif target[0] == "end_of":
                self.memory.append(self.value(target[2], scope), item, target[1])
            elif target[0] == "index" and isinstance(table := self.value(target[2], scope), Box):
                self._set(table, *self.key(target[3], scope), item)
        return False

    def _set(self, table: Box, key: str | float | None, written: Value, item: Item) -> None:
        items = listed(table)
        if isinstance(key, str):
            self.memory.put(table, key, item.value)
            self.note_role(item.value, key)
            for outside in outsides_of(item.value):
                if outside.kind == "field" and not is_fields(table):
                    self.facts.kept.setdefault(key, []).append((item.spot.file, outside))
        elif key is not None and items is not None and 0 < key <= len(items):
            items[int(key) - 1] = item
            self.memory.put(table, ITEMS, tuple(items))
        elif is_number(written) and isinstance(item.value, Text | Number | Unknown):
            self.memory.append(table, item, item.spot)  # `n = n + 1; fs[n] = ...`
        elif isinstance(table, Table):
            self.memory.append(table, more_entries(item.spot), item.spot)

    def _fold_return(self, node: Node, scope: Scope) -> bool:
        items = self.values(node[2], scope)
        self.returns.append((node[1], items[0].value if items else None))
        return True

    def _fold_do(self, node: Node, scope: Scope) -> bool:
        return self.run(node[2], Scope(scope))

    def _fold_if(self, node: Node, scope: Scope) -> bool:
        ways: list[tuple[Node, Changes | None]] = []
        last = node[3]
        for at, (condition, body) in enumerate(node[2], 1):
            if truth := truth_of(self.tested(condition, scope)):
                self._read_unreached([*(each for _, each in node[2][at:]), last], scope)
                last = body
                break
            if truth is None:
                ways.append((condition, self._changes_of(body, scope)))
            else:
                self._read_unreached([body], scope)
        if not ways:
            return self.run(last, Scope(scope))
        changes = self._changes_of(last, scope)
        for condition, own in reversed(ways):
            if own is None or changes is None:
                changes = changes if own is None else own
            else:
                words, holds = condition_of(condition)
                yes, no = (own, changes) if holds else (changes, own)
                changes = self.memory.joined(words, yes, no, condition[1])
        self.memory.redo(changes or {})
        return changes is None

    def _read_unreached(self, blocks: Sequence[Sequence[Node]], scope: Scope) -> None:
        """A setting may have turned them off. In a call or a round, they are for other values."""
        for block in filter(None, blocks) if self._depth <= 1 and self._rounds == 1 else ():
            (file, start, _), end = block[0][1], block[-1][1].end
            if self.survey.matters(file, start, end):
                returns = len(self.returns)
                self._changes_of(block, scope)
                del self.returns[returns:]

    def _changes_of(self, block: Sequence[Node], scope: Scope) -> Changes | None:
        """What a block would change, or None if it leaves the function."""
        mark = self.memory.mark()
        has_left = self.run(block, Scope(scope))
        changes = self.memory.undo(mark)
        return None if has_left else changes

    def _fold_loop(self, node: Node, scope: Scope) -> bool:
        _, spot, kind, names, sources, body, assigned = node
        rounds = self._rounds_of(kind, sources, scope)
        affordable = (
            len(rounds or ()) * self._rounds <= _MOST_ROUNDS and self.steps < self.last_step
        )
        if rounds and affordable and "" not in assigned:
            before, self._rounds = self._rounds, self._rounds * len(rounds)
            try:
                return any(self.run(body, _scope_with(scope, names, each)) for each in rounds)
            finally:
                self._rounds = before
        for name in assigned:
            holder = self._holder(name, scope)
            if name in holder.contents and not isinstance(
                holder.contents[name], Text | Box | Function
            ):
                self.memory.put(holder, name, unknown_like([holder.contents[name]], name))
        counts = kind == "count" or _called(sources[0]) == "ipairs"
        unknown = [Unknown(name, number=counts and not at) for at, name in enumerate(names)]
        mark = self.memory.mark()
        self.run(body, _scope_with(scope, names, unknown))
        self.memory.repeat(self.memory.undo(mark), spot)
        return False

    def _rounds_of(self, kind: str, sources: list[Node], scope: Scope) -> list[list[Value]] | None:
        """The values of a loop's variables in each round, if they are known."""
        if kind == "each" and _called(sources[0]) in ("ipairs", "pairs") and sources[0][3]:
            table = self.value(sources[0][3][0], scope)
            items = listed(table)
            if items and (len(table.contents) == 1 or _called(sources[0]) == "ipairs"):
                return [[Number(float(at)), item.value] for at, item in enumerate(items, 1)]
            return None
        bounds = [item.value for item in self.values(sources, scope)]
        if kind != "count" or not all(isinstance(each, Number) for each in bounds):
            return None
        first, last, step = [*(each.value for each in bounds), 1.0][:3]
        if not step or not 0 <= (last - first) / step < _MOST_ROUNDS:
            return None
        return [[Number(first + at * step)] for at in range(int((last - first) / step) + 1)]


def _called(node: Node) -> str:
    return node[2][2] if node[0] == "call" and node[2][0] == "name" else ""


def _scope_with(outer: Scope, names: Sequence[str], values: Sequence[Value]) -> Scope:
    scope = Scope(outer)
    scope.contents.update(dict.fromkeys(names), **dict(zip(names, values, strict=False)))
    return scope

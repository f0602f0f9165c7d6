"""Follows Lua's statements. Each method tells whether the code has certainly returned."""

import re
from collections.abc import Sequence
from functools import lru_cache

from formspec_anim.lua import nodes
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.expressions import Expressions, condition_of, is_varargs
from formspec_anim.lua.reader.memory import (
    Changes,
    is_fields,
    is_number,
    more_entries,
    unknown_like,
)
from formspec_anim.lua.reader.values import (
    ITEMS,
    Function,
    Item,
    LuaNumber,
    LuaScope,
    LuaTable,
    Mutable,
    Text,
    Unknown,
    Value,
    listed,
    outsides_of,
    truth_of,
)
from formspec_anim.lua.template import Spot

_MOST_EXITS = 40  # of a function or a round, whose changes are kept apart
_MOST_ROUNDS = 40  # of a loop that is followed round by round, with the loops around it


class Statements(Expressions):
    def __init__(self, mod: str) -> None:
        super().__init__(mod)
        self.returns: list[tuple[Spot, Value, Changes | None]] = []
        self._call_start = self.memory.mark()
        self._jumps: list[tuple[Spot, Changes]] = []  # out of the round that is being read
        self.last_step = 0  # from there on, calls and rounds are no longer followed
        self._rounds = 1
        self.depth = 0  # of calls within calls

    def run(self, block: Sequence[LuaNode], scope: LuaScope) -> bool:
        for node in block:  # quicker than a generator
            if self.value(node, scope) is True and type(node) is not nodes.CallNode:
                return True
        return False

    def _spread(self, given: list[LuaNode], count: int, spot: Spot, scope: LuaScope) -> list[Item]:
        """A value for each of the `count` targets of an assignment."""
        if (missing := count - len(items := self.values(given, scope))) <= 0:
            return items
        is_open = given and (type(given[-1]) is nodes.CallNode or is_varargs(given[-1]))
        return items + [Item(Unknown() if is_open else None, spot) for _ in range(missing)]

    def _read_local(self, node: nodes.LocalNode, scope: LuaScope) -> bool:
        items = self._spread(node.values, len(node.names), node.spot, scope)
        for name, (value, _) in zip(node.names, items, strict=False):
            # Whatever has made an `S` or an `F`, its name says what it does.
            if (
                isinstance(value, Unknown)
                and name in ("S", "FS", "F")
                and "format" not in value.name
            ):
                value = Unknown(name)
            scope.contents[name] = value
        return False

    def _read_assign(self, node: nodes.AssignNode, scope: LuaScope) -> bool:
        items = self._spread(node.values, len(node.targets), node.spot, scope)
        for target, item in zip(node.targets, items, strict=False):
            if type(target) is nodes.NameNode:
                self.memory.put(self.holder_of(target.name, scope), target.name, item.value)
            elif type(target) is nodes.IndexNode:
                table = self.value(target.table, scope)
                if target.key is None:
                    self.memory.append(table, item, target.spot)
                elif isinstance(table, LuaTable) and type(target.key) is nodes.UnaryNode:
                    index, _ = self.key(target.key, scope)  # `list[#list]` never appends
                    self.memory.splice(table, index, item, replaced=1)
                elif isinstance(table, Mutable):
                    self._set(table, target.key, item, scope)
        return False

    def _set(self, table: Mutable, index: LuaNode, item: Item, scope: LuaScope) -> None:
        key, written = self.key(index, scope)
        if key is None and isinstance(table, LuaTable):
            self.memory.forget(
                table,
                item.spot,
                keys=not is_number(written),
                entries=not _is_past_the_end(index.spot),
            )
        if isinstance(key, str):
            self.memory.put(table, key, item.value)
            self.note_role(item.value, key)
            for outside in outsides_of(item.value):
                if outside.kind == "field" and not is_fields(table):
                    self.facts.kept.setdefault(key, []).append((item.spot.file, outside))
        elif type(table) is LuaTable and key and (written.spot or key <= len(listed(table) or ())):
            self.memory.splice(table, key, item, replaced=1)
        elif is_number(written) and isinstance(item.value, Text | LuaNumber | Unknown):
            self.memory.append(table, item, item.spot)  # `n = n + 1; fs[n] = ...`
        elif isinstance(table, LuaTable):
            self.memory.append(table, more_entries(item.spot), item.spot)

    def _read_return(self, node: nodes.ReturnNode, scope: LuaScope) -> bool:
        items = self.values(node.values, scope)
        value = items[0].value if items else None
        is_kept = len(self.returns) < _MOST_EXITS
        changes = self.memory.changes_since(self._call_start, value) if is_kept else None
        self.returns.append((node.spot, value, changes))
        return True

    def _read_unread(self, node: nodes.UnreadNode, scope: LuaScope) -> Value:
        if node.is_jump and len(self._jumps) < _MOST_EXITS:
            self._jumps.append((node.spot, self.memory.changes_since(self._round_start)))
        return Unknown()

    def _read_if(self, node: nodes.IfNode, scope: LuaScope) -> bool:
        ways: list[tuple[LuaNode, Changes | None]] = []
        last = node.otherwise
        for at, (condition, body) in enumerate(node.arms, 1):
            if truth := truth_of(self.tested(condition, scope)):
                self._read_unreached([*(each for _, each in node.arms[at:]), last], scope)
                last = body
                break
            if truth is None:
                ways.append((condition, self._changes_of(body, scope)))
            else:
                self._read_unreached([body], scope)
        if not ways:
            return self.run(last, LuaScope(scope))
        changes = self._changes_of(last, scope)
        for condition, own in reversed(ways):
            if own is None or changes is None:
                changes = changes if own is None else own
            else:
                words, holds = condition_of(condition)
                yes, no = (own, changes) if holds else (changes, own)
                changes = self.memory.joined(words, yes, no, condition.spot)
        self.memory.redo(changes or {})
        return changes is None

    def _read_unreached(self, blocks: Sequence[Sequence[LuaNode]], scope: LuaScope) -> None:
        """Reads blocks that a setting may have turned off, but not those of a call or a round."""
        for block in filter(None, blocks) if self.depth <= 1 and self._rounds == 1 else ():
            (file, start, _), end = block[0].spot, block[-1].spot.end
            if self.survey.matters(file, start, end):
                returns, jumps = len(self.returns), len(self._jumps)
                self._changes_of(block, scope)
                del self.returns[returns:], self._jumps[jumps:]

    def _changes_of(self, block: Sequence[LuaNode], scope: LuaScope) -> Changes | None:
        """What a block would change, or None if it leaves the function."""
        mark = self.memory.mark()
        has_left = self.run(block, LuaScope(scope))
        changes = self.memory.undo(mark)
        return None if has_left else changes

    def _read_loop(self, node: nodes.LoopNode, scope: LuaScope) -> bool:
        names, body, rounds = node.names, node.body, self._rounds_of(node, scope)
        affordable = (
            len(rounds or ()) * self._rounds <= _MOST_ROUNDS and self.steps < self.last_step
        )
        if rounds and affordable and not node.may_break:
            before, self._rounds = self._rounds, self._rounds * len(rounds)
            try:
                return any(self.run(body, _scope_with(scope, names, each)) for each in rounds)
            finally:
                self._rounds = before
        for name in node.assigned:
            holder = self.holder_of(name, scope)
            if name in holder.contents and not isinstance(
                holder.contents[name], Text | Mutable | Function
            ):
                self.memory.put(holder, name, unknown_like([holder.contents[name]], name))
        made, returns = len(self.texts.made), len(self.returns)
        is_first = True
        while True:  # what one round replaces is unknown in the next, so the body is read again
            changes = self._any_rounds(node, scope)
            lost = {place: new for place, new in changes.items() if _is_lost(*place, new)}
            if is_first and _sees_earlier_rounds(node, changes, len(self.returns) > returns):
                lost, is_first = changes, False
            if not lost or self.steps > self.last_step:
                break
            self.memory.redo(lost)
            del self.texts.made[made:], self.returns[returns:]
        self.memory.redo(changes)
        return False

    def _any_rounds(self, node: nodes.LoopNode, scope: LuaScope) -> Changes:
        """The changes that a loop makes, when its rounds are not known."""
        counts = node.kind == "count" or _iteration(node)[0] == "ipairs"
        unknown = [Unknown(name, number=counts and not at) for at, name in enumerate(node.names)]
        outer = self._round_start, self._jumps
        self._round_start, self._jumps = (mark := self.memory.mark()), []
        try:
            self.run(node.body, _scope_with(scope, node.names, unknown))
            for spot, early in reversed(self._jumps):
                self.memory.join_exit(f"break {spot.start}", mark, early, spot, None)
        finally:
            self._round_start, self._jumps = outer
        return self.memory.repeated(self.memory.undo(mark), node.spot)

    def _rounds_of(self, node: nodes.LoopNode, scope: LuaScope) -> list[list[Value]] | None:
        """The values of a loop's variables in each round, if they are known."""
        iterator, arguments = _iteration(node)
        if iterator in ("ipairs", "pairs") and arguments:
            table = self.value(arguments[0], scope)
            self.facts.fields_looped.update(filter(is_fields, [table]))
            items = listed(table)
            if items and (len(table.contents) == 1 or iterator == "ipairs"):
                return [[LuaNumber(float(at)), item.value] for at, item in enumerate(items, 1)]
            return None
        bounds = [item.value for item in self.values(node.sources, scope)]
        self.facts.fields_looped.update(filter(is_fields, bounds))
        if node.kind != "count" or not all(isinstance(each, LuaNumber) for each in bounds):
            return None
        first, last, step = [*(each.value for each in bounds), 1.0][:3]
        if not step or not 0 <= (last - first) / step < _MOST_ROUNDS:
            return None
        return [[LuaNumber(first + at * step)] for at in range(int((last - first) / step) + 1)]


def _is_lost(holder: Mutable, key: object, new: Value) -> bool:
    """Whether a change makes a known value, or known entries of a list, unknown."""
    old: Value = holder.contents.get(key, new)
    if key is ITEMS:
        return listed(holder) is not None and new[: len(old)] != old
    return isinstance(new, Unknown) and not isinstance(old, Unknown)


def _sees_earlier_rounds(loop: nodes.LoopNode, changes: Changes, may_return: bool) -> bool:
    """Whether a round may use what the rounds before it have added to a text or a list."""
    grown = [key for (_, key), new in changes.items() if key is ITEMS or isinstance(new, Text)]
    if not grown or may_return:
        return bool(grown)
    file, start, end = loop.spot
    code = file.text[start:end]
    for name in (re.escape(key) for key in grown if isinstance(key, str)):
        additions = re.findall(rf"\b{name}\s*=\s*[\w.]*\b{name}\s*\.\.", code)
        if len(re.findall(rf"\b{name}\b", code)) > 2 * len(additions):
            return True
    return ITEMS in grown and "concat" in code


def _is_past_the_end(key: Spot) -> bool:
    """Whether an index is a length or a counter, as in `n = n + 1; fs[n] = ...`."""
    text = key.file.text
    words = text[key.start : key.end]
    names = map(re.escape, re.findall(r"[A-Za-z_]\w*", words))
    return "#" in words or any(_is_counter(name, text) for name in names)


@lru_cache(maxsize=64)
def _is_counter(name: str, lua: str) -> bool:
    return re.search(rf"{name}\s*=\s*(?:#|[\w.]*\b{name}\s*\+)", lua) is not None


def _iteration(loop: nodes.LoopNode) -> tuple[str, list[LuaNode]]:
    """The name and the arguments of the function in `for ... in name(arguments)`."""
    match loop.sources[0]:
        case nodes.CallNode(_, nodes.NameNode(_, name), None, arguments) if loop.kind == "each":
            return name, arguments
    return "", []


def _scope_with(outer: LuaScope, names: Sequence[str], values: Sequence[Value]) -> LuaScope:
    scope = LuaScope(outer)
    scope.contents.update(dict.fromkeys(names), **dict(zip(names, values, strict=False)))
    return scope

"""Reads a mod as an upgrade must see it: what other mods can reach is not ours to change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from formspec_anim.lua import nodes
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.calls import Reader
from formspec_anim.lua.reader.mod import Reading, read_mod
from formspec_anim.lua.reader.values import (
    ITEMS,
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
    listed,
)
from formspec_anim.lua.template import Hole, Known, Spot, Template, leaves_of
from formspec_anim.upgrade.pieces import (
    ends_an_element,
    has_elements,
    has_size,
    has_version,
    is_piece,
    is_placeholder,
    only_holes,
)
from formspec_anim.upgrade.plan import LEGACY, REAL

_KEEPING_NOTHING = ("insert", "concat", "pairs", "type", "log", "print")
_SENDERS = ("show_formspec", "set_inventory_formspec", "set_string")
_EDITING = ("sub", "gsub", "find", "match", "gmatch", "split")
_USES = nodes.NameNode, nodes.IndexNode, nodes.CallNode


class UpgradeReading(NamedTuple):
    reading: Reading
    public: list[Template]  # pieces that code which we do not see may put in its own forms
    own_pieces: set[Spot]  # the expressions that have been seen to give a piece
    global_pieces: set[Spot]  # the same, where the piece has a name that other mods can use
    edited: list[tuple[Template, Spot]]  # texts that Lua cuts or searches, and where
    entries: dict[Template, bool]  # lists' entries with a size[]; True if a version comes first
    offered: set[Template]  # the forms that other mods get by a name such as `mod.form`
    called: list[nodes.FunctionNode]
    private: list[nodes.FunctionNode]  # those of them that nobody else can call

    def is_given(self, hole: Hole) -> bool:
        """Whether a hole is only a parameter, and other templates have all of its values."""
        return _is_parameter(hole, self.private)

    def is_passed(self, hole: Hole) -> bool:
        """Whether a hole is a parameter, and other templates have the mod's own values."""
        return _is_parameter(hole, self.called)


def _is_parameter(hole: Hole, functions: Iterable[nodes.FunctionNode]) -> bool:
    file, start, _ = hole.spot
    near = (each for each in functions if each.spot.file is file and hole.name in each.parameters)
    return any(each.spot.start < start < each.spot.end for each in near)


def read_for_upgrade(files: Sequence[LuaFile], name: str) -> UpgradeReading:
    reader = _UpgradeReader(name, files)
    reading = read_mod(files, name, reader=reader)
    # What had no element before an upgrade has none after it either.
    sent = {each: how for each, how in reading.sent.items() if not _only_switches(each)}
    others = [each for each in reading.others if not _only_switches(each)]
    return reader.summary(reading._replace(sent=sent, others=others))


def _only_switches(template: Template) -> bool:
    texts = (each.text for each in leaves_of(template) if isinstance(each, Known))
    return all(each in (LEGACY, REAL) or "[" not in each for each in texts)


class _UpgradeReader(Reader):
    def __init__(self, mod: str, files: Sequence[LuaFile]) -> None:
        super().__init__(mod)
        self._assignments = cache(partial(_assignments_of, files))
        self._own_pieces: set[Spot] = set()
        self._global_pieces: set[Spot] = set()
        self._edited: list[tuple[Template, Spot]] = []
        self._choices: set[Spot] = set()  # each `test` of a `test and a or b`
        self._exported: list[Value] = []  # what may reach code that is not read
        self._returned: dict[nodes.FunctionNode, list[Value]] = defaultdict(list)
        self._followed = 0  # calls
        self._has_called_own = False  # the latest call was of a function of the mod
        self._joined: dict[Unknown, Value] = {}
        self._entries: dict[Template, bool] = {}
        self._called: set[Spot] = set()
        self._stored_forms: dict[str, dict[Spot, Value]] = defaultdict(dict)

    def value(self, node: LuaNode, scope: LuaScope) -> Value:
        if type(node) is nodes.AssignNode and self.loaded_at:
            self._note_replaced(node, scope)
        elif type(node) is nodes.BinaryNode and type(test := node.left) is nodes.BinaryNode:
            self._choices.add(test.left.spot)
        value, kind = super().value(node, scope), type(node)
        if kind is nodes.ReturnNode and not self.depth:
            self._exported.append(self.returns[-1][1])
        elif kind is nodes.AssignNode:
            self._note_store(node, scope)  # type: ignore[arg-type]
        elif kind is nodes.TableNode:
            self._note_entries(each.value for each in listed(value) or ())
        elif kind is not nodes.LiteralNode and isinstance(value, LuaNumber | Either):
            value = _at_its_use(value)
        if kind not in _USES and not (kind is nodes.BinaryNode and isinstance(value, Either)):
            return value
        if isinstance(value, Unknown):
            return self._resolved(node, value)
        if names := only_holes(value):
            # One pair of switches goes around it here, and none inside where it is joined.
            whole = Unknown(names[0] if len(names) == 1 else _name_of(node))
            self._joined[whole] = value
            return whole
        if kind in _USES and is_piece(value):
            is_own = kind is not nodes.CallNode or self._has_called_own
            if is_own and self._is_global(node, scope) and not ends_an_element(value):
                self._exported.append(value)
                self._global_pieces.add(node.spot)
                return Unknown(_name_of(node))
            self._own_pieces.add(node.spot)
        return value

    def tested(self, node: LuaNode, scope: LuaScope) -> Value:
        """Elements that a constant has turned off must be right when the author turns them on."""
        value = super().tested(node, scope)
        return Unknown() if node.spot in self._choices and self.depth <= 1 else value

    def _resolved(self, node: LuaNode, value: Unknown) -> Value:
        if type(node) is nodes.CallNode and not value.name:
            value.name = _name_of(node)
        elif type(node) is nodes.IndexNode and type(node.key) is nodes.KeyNode:
            stored = self._stored_forms.get(node.key.name, {}).values()
            is_known = stored and None not in stored
            if is_known and len(stored) == self._assignments(node.key.name):
                return self._any_of(stored, node.spot)
        return value

    def _note_replaced(self, node: nodes.AssignNode, scope: LuaScope) -> None:
        """The reader only sees a variable's first piece in a form, and not what replaces it."""
        for target in node.targets:
            path: list[str] = []
            while type(target) is nodes.IndexNode and type(target.key) is nodes.KeyNode:
                path, target = [target.key.name, *path], target.table
            if type(target) is nodes.NameNode:
                holder: Value = self.holder_of(target.name, scope)
                *tables, last = target.name, *path
                for key in tables:
                    holder = holder.contents.get(key) if isinstance(holder, Mutable) else None
                if isinstance(holder, Mutable) and holder.born < self.loaded_at:
                    self._exported += filter(is_piece, [holder.contents.get(last)])

    def _note_store(self, node: nodes.AssignNode, scope: LuaScope) -> None:
        """Keeps `anything.KEY = form`, since a form often travels in a table that is not known."""
        match node.targets:
            case [nodes.IndexNode(_, nodes.NameNode(_, name), key)] if not isinstance(
                key, nodes.KeyNode
            ):
                table = self.holder_of(name, scope).contents.get(name)
                items = table.contents.get(ITEMS, ()) if isinstance(table, Mutable) else ()
                self._note_entries(each.value for each in items[-1:] if type(each) is Item)
            case [nodes.IndexNode(_, nodes.NameNode(_, name), nodes.KeyNode(spot, key))]:
                table = self.holder_of(name, scope).contents.get(name)
                value = table.contents.get(key) if isinstance(table, Mutable) else None
                self._exported += [value] * isinstance(table, Unknown)
                is_form = type(value) is Text and (has_size(value.parts) or not value.parts)
                if key != "formspec":  # other mods' tables have that key too
                    self._stored_forms[key][spot] = value if is_form else None

    def entry(self, table: Value, key: str | float | None, spot: Spot) -> Value:
        if key is None and type(table) is LuaTable and (items := listed(table)) is not None:
            named = [value for name, value in table.contents.items() if name is not ITEMS]
            values = [*named, *(each.value for each in items)]
            if values and all(type(each) is Text and has_elements(each.parts) for each in values):
                return self._any_of(values, spot)
        if key is None and type(table) is LuaTable:
            self._exported.append(table)  # any entry may come out, as a value that is not known
        return super().entry(table, key, spot)

    def _any_of(self, values: Iterable[Value], spot: Spot) -> Value:
        result, *others = values
        for count, other in enumerate(others):
            condition = f"{spot.file.text[spot.start : spot.end]} is key {count}"
            result = self.texts.either(condition, other, result)
        return result

    def _is_global(self, node: LuaNode, scope: LuaScope) -> bool:
        while type(node) is not nodes.NameNode:
            if type(node) is nodes.CallNode:
                node = node.function
            elif type(node) is nodes.IndexNode:
                node = node.table
            else:
                return False
        holder = self.holder_of(node.name, scope)
        root = holder.contents.get(node.name)
        is_shared = (root is each for each in self.globals.contents.values())
        return holder is self.globals or (isinstance(root, Mutable) and any(is_shared))

    def call(self, function: Value, arguments: list[Item], spot: Spot) -> Value:
        name = function.name if isinstance(function, Unknown) else ""
        if name.endswith(_SENDERS):
            arguments = [Item(self._as_joined(value), at) for value, at in arguments]
        elif name.endswith("insert"):
            self._note_entries(value for value, _ in arguments)
        elif (word := name.rpartition(".")[2]) in _EDITING and arguments:
            text, *others = (value for value, _ in arguments)
            if type(text) is Text and not (word != "sub" and is_placeholder(text.parts, *others)):
                self._edited.append((text.parts, spot))
        before, result = self._followed, super().call(function, arguments, spot)
        self._has_called_own = self._followed > before
        if isinstance(function, Function):
            self._called.add(function.node.spot)
            self._exported += [function] * (not self._has_called_own)  # as when it calls itself
        is_known = self._has_called_own or name.endswith(_KEEPING_NOTHING)
        if not is_known and isinstance(result, Unknown):
            given = [value for value, _ in arguments if not isinstance(value, Unknown | Function)]
            self._exported += filter(is_piece, self._reached(given))
            self._exported += (value for value, _ in arguments if isinstance(value, Function))
        return result

    def _as_joined(self, value: Value) -> Value:
        return self._joined.get(value, value) if isinstance(value, Unknown) else value

    def _note_entries(self, values: Iterable[Value]) -> None:
        texts = [each.parts for each in values if type(each) is Text]
        is_real = bool(texts) and has_version(texts[0])
        self._entries.update(dict.fromkeys(filter(has_size, texts), is_real))

    def result_of(self, function: Function, arguments: Sequence[Item]) -> Value:
        result = super().result_of(function, arguments)
        self._followed += 1
        self._returned[function.node].append(result)
        return result

    def summary(self, reading: Reading) -> UpgradeReading:
        callbacks = {each for each in self._returned if each.spot not in self._called}
        roots = [self.globals, *self._exported]
        roots += (value for each in callbacks for value in self._returned[each])
        reached = list(self._reached(roots))
        public = callbacks | {each.node for each in reached if isinstance(each, Function)}
        return UpgradeReading(
            reading,
            [each.parts for each in reached if is_piece(each) and type(each) is Text],
            self._own_pieces,
            self._global_pieces,
            self._edited,
            self._entries,
            self._offered(),
            [each for each in self._returned if each not in callbacks],
            [each for each in self._returned if each not in public],
        )

    def _offered(self) -> set[Template]:
        values = list(self.globals.contents.values())
        values += [
            each
            for table in values
            if isinstance(table, Mutable)
            for each in table.contents.values()
        ]
        functions = [each for each in values if isinstance(each, Function)]
        values += (result for each in functions for result in self._returned.get(each.node, ()))
        return {each.parts for each in values if type(each) is Text}

    def _reached(self, pending: list[Value]) -> Iterator[Value]:
        seen: set[int] = set()
        while pending:
            if id(value := pending.pop()) in seen:
                continue
            seen.add(id(value))
            yield value
            if isinstance(value, Function):
                pending += self._returned.get(value.node, ())
            elif isinstance(value, Mutable):
                pending += (each for key, each in value.contents.items() if key is not ITEMS)
                pending += (each.value for each in listed(value) or ())
            elif isinstance(value, Either):
                pending += value.yes, value.no


def _assignments_of(files: Sequence[LuaFile], key: str) -> int:
    pattern = re.compile(rf"\.{key}\s*=(?!=)")
    return sum(len(pattern.findall(file.text)) for file in files)


def _at_its_use(value: Value) -> Value:
    """A variable's number may be an X here and a width there, so each use is converted apart."""
    if isinstance(value, Either):
        return value._replace(yes=_at_its_use(value.yes), no=_at_its_use(value.no))
    return LuaNumber(value.value) if isinstance(value, LuaNumber) else value


def _name_of(node: LuaNode) -> str:
    file, start, end = node.spot
    return file.text[start:end].partition("(")[0] + "()" * (type(node) is nodes.CallNode)

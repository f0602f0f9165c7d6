"""Following calls, and reading each file and each function of a mod."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.nodes import CallNode, LuaNode
from formspec_anim.lua.reader.builtins import tells_nothing
from formspec_anim.lua.reader.expressions import COMMAND, HANDLERS
from formspec_anim.lua.reader.libraries import LibraryMod, exported
from formspec_anim.lua.reader.memory import is_fields, unknown_like
from formspec_anim.lua.reader.statements import Statements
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
    now,
)
from formspec_anim.lua.template import Outside, Spot
from formspec_anim.lua.tree import Tree

_DEEPEST = 7  # calls within calls
_SHORT = 600  # characters of a function that is followed though it shows no sign of a form
_MOST_STEPS = 30_000  # for one file or function, with all that it calls
_MOST_COST = 4_000  # steps for all calls of one long function; later ones get its general result
_MOST_REREAD = 3  # times that one function's text is read on its own, in different scopes
_LONG = 1500  # characters
_DEFERRING = re.compile(r"register|after|emerge")  # these keep a function for later
_CHANGE = re.compile(
    r"insert\(\s*(?P<list>\w+)\s*,"
    r"|(?<![\w.])(?P<name>\w++)(?:\[[^\]\n]*\])?\s*=(?!=)(?P<added>\s*(?P=name)\s*\.\.)?"
)


class Reader(Statements):
    """Reads one mod, once.

    To read in another way, extend `value`, `entry`, `call` and `result_of`, and give an instance
    to `read_mod`.
    """

    def __init__(self, mod: str) -> None:
        super().__init__(mod)
        self._results: dict[Hashable, Value] = {}
        self._times_read: dict[Spot, int] = {}
        self._library_files: set[LuaFile] = set()

    def load_library(self, library: LibraryMod, files: Sequence[LuaFile]) -> None:
        """Makes known what some files use of another mod. Call it before `read`."""
        if not (trees := library.trees_for(keys := library.keys_used(files))):
            return
        own, self.builtins.mod = self.builtins.mod, library.name
        theirs = LuaScope(None)
        theirs.contents |= {name: self.globals.contents[name] for name in ("core", "minetest")}
        for tree in trees:
            self._library_files.add(tree.file)
            self._load(tree.statements(lambda call: False), tree.file, theirs)
        if isinstance(table := theirs.contents.get(library.name), Mutable):
            self.globals.contents[library.name] = exported(library.name, table, keys)
        self.builtins.mod, self.functions = own, []
        self.texts.made.clear()

    def _load(self, statements: Sequence[LuaNode], file: LuaFile, outer: LuaScope) -> None:
        self.last_step = self.steps + _MOST_STEPS + len(file.text)
        with suppress(RecursionError):
            self.run(statements, LuaScope(outer))

    def read(self, trees: Sequence[Tree]) -> None:
        """Reads the files as they load, and then each function, since any may be called."""
        for tree in trees:
            self._load(tree.statements(self._is_wanted), tree.file, self.globals)
        self.loaded_at = now()
        self._read_functions()

    def _is_wanted(self, statement: Spot) -> bool:
        """Whether to read a top-level call. A short one may set a constant or add to a list."""
        return statement.end - statement.start < _SHORT // 4 or self.survey.matters(*statement)

    def _read_functions(self) -> None:
        functions, self.functions = self.functions, []
        for function in functions:
            spot = function.node.spot
            self._times_read[spot] = times = self._times_read.get(spot, 0) + 1
            if times <= _MOST_REREAD:
                mark, self.last_step = self.memory.mark(), self.steps + _MOST_STEPS
                with suppress(RecursionError):
                    self.result_of(function, _any_arguments(function))
                    self.builtins.join_unfinished(self.memory.lists_changed(mark), spot)
                    self._read_functions()
                self.memory.undo(mark)

    def _read_call(self, node: CallNode, scope: LuaScope) -> Value:
        function, first = self.value(node.function, scope), []
        if method := node.method:
            owner, name = function, method.name
            is_stored = isinstance(owner, Mutable) and name in owner.contents
            function = self.entry(owner, name, method.spot) if is_stored else Unknown(f".{name}")
            first = [Item(owner, node.function.spot)]
        return self.call(function, first + self.values(node.arguments, scope), node.spot)

    def call(self, function: Value, arguments: list[Item], spot: Spot) -> Value:
        """The value of any call. A function of the mod is followed, if that is worth it."""
        if self._testing and not tells_nothing(function):
            self.note_tests(*(each.value for each in arguments))
        while isinstance(function, Either):  # `core.get_translator and ... or function ...`
            function = function.yes or function.no
        if not isinstance(function, Function):
            for value, _ in arguments:
                if isinstance(value, Function) and isinstance(function, Unknown):
                    self.note_role(value, function.name.rpartition(".")[2])
                    if not _DEFERRING.search(function.name):
                        self._allow_calls(value, spot)
            return self.builtins.call(function, arguments, spot)
        file, start, end = place = function.node.spot
        if file in self._library_files and spot.file not in self._library_files:
            for value, at in arguments:
                if isinstance(value, Unknown) and value.outside:
                    value.outside.arguments.setdefault(place, at)
        is_worth = end - start < _SHORT or self.survey.matters(*place)
        if (
            not is_worth
            or function.is_open
            or self.depth == _DEEPEST
            or self.steps > self.last_step
        ):
            self.builtins.allow_additions(arguments, spot)
            self.facts.fields_handed_on.update(v for v, _ in arguments if is_fields(v))
            return Unknown()
        if function.cost > _MOST_COST * (1 if end - start > _LONG else 20):
            self.builtins.allow_additions(arguments, spot)
            arguments = [Item(_general(value), at) for value, at in arguments]
        return self.result_of(function, arguments)

    def _allow_calls(self, closure: Function, spot: Spot) -> None:
        """Allows for code that is not followed calling a closure, which changes outer variables."""
        file, start, end = closure.node.spot
        for name, added in _changed_names(file.text[start:end]).items():
            holder = self.holder_of(name, closure.scope)
            old = holder.contents.get(name, MISSING)
            if old is MISSING or name in closure.node.parameters:
                continue
            if isinstance(old, LuaTable):
                self.builtins.allow_additions([Item(old, spot)], spot)
            elif added and isinstance(old, Text):
                more = self.texts.of(Unknown(), spot)
                self.memory.put(holder, name, self.texts.join([old, more], spot))
            elif not isinstance(old, Unknown | Function):
                self.memory.put(holder, name, unknown_like([old], name))

    def result_of(self, function: Function, arguments: Sequence[Item]) -> Value:
        """Follows a function of the mod: for a call, or on its own with unknown arguments."""
        spot, names = function.node.spot, function.node.parameters
        # What a function of the loaded mod makes of unknown values is the same each time.
        key = None
        if function.scope.born < self.loaded_at and len(arguments) >= len(names):
            kinds = [_kind_of(each.value) for each in arguments[: len(names)]]
            key = (function, *kinds) if all(kinds) and "..." not in names else None
        if key in self._results:
            return self._results[key]
        mark, scope = self.memory.mark(), LuaScope(function.scope)
        for at, name in enumerate(names):
            scope.contents[name] = arguments[at].value if at < len(arguments) else None
        if "..." in names:
            scope.contents["..."] = rest = LuaTable()
            rest.contents[ITEMS] = tuple(arguments[len(names) - 1 :])
        outer, self.returns, start, testing = self.returns, [], self.steps, self._testing
        function.is_open, self.depth, self._testing = True, self.depth + 1, 0
        caller, self._call_start = self._call_start, mark
        try:
            if not self.run(function.node.body(), scope):
                self.returns.append((spot, None, None))
            _, result, changes = self.returns.pop()
            if changes and self.returns:  # its branch may have been undone
                self.memory.redo(changes)
            for place, value, changes in reversed(self.returns):
                result = self.texts.either(condition := f"return {place.start}", value, result)
                if changes is not None and (self.depth > 1 or not self.loaded_at):  # has a caller
                    self.memory.join_exit(condition, mark, changes, place, value)
        finally:
            self._call_start = caller
            function.is_open, self.depth, self.returns = False, self.depth - 1, outer
            function.cost, self._testing = function.cost + self.steps - start, testing
        if key and not isinstance(result, Mutable) and not self.memory.has_changed(mark):
            self._results[key] = result
        return result


def _changed_names(lua: str) -> dict[str, bool]:
    """The outer variables that some code changes, each with whether it only adds to a text."""
    only_added: dict[str, bool] = {}
    for change in _CHANGE.finditer(lua):
        name = change["list"] or change["name"]
        only_added[name] = only_added.get(name, True) and bool(change["added"])
    own = set(re.findall(r"local\s+(\w+)", lua))
    return {name: added for name, added in only_added.items() if name not in own}


def _any_arguments(function: Function) -> list[Item]:
    spot, names = function.node.spot, function.node.parameters
    values = [Unknown(name) for name in names]
    for at, value in enumerate(values):
        value.is_fields = value.name == "fields" or (function.role in HANDLERS and at == 2)
    if function.role == COMMAND and len(values) == 2 and names[0].endswith("name"):
        values[1].outside = Outside("chat")
    values += (Unknown() for _ in range(7 * ("..." in names)))
    return [Item(value, spot) for value in values]


def _general(value: Value) -> Value:
    if isinstance(value, Unknown):
        return value
    return unknown_like([value]) if isinstance(value, Either | LuaNumber | Text) else Unknown()


def _kind_of(value: Value) -> Hashable:
    """A key for an unknown argument, or None if what is known of it could change a result."""
    if not isinstance(value, Unknown) or ITEMS in value.contents:
        return None
    outside = value.outside
    return value.is_fields, outside and (outside.kind, outside.name, outside.is_tested)

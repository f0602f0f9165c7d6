"""Following calls, and reading each file and each function of a mod."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from formspec_anim.lua.reader.expressions import COMMAND, HANDLERS
from formspec_anim.lua.reader.library import tells_nothing
from formspec_anim.lua.reader.memory import unknown_like
from formspec_anim.lua.reader.statements import Statements
from formspec_anim.lua.reader.survey import Survey
from formspec_anim.lua.reader.values import (
    ITEMS,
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
    now,
)
from formspec_anim.lua.template import Outside, Spot
from formspec_anim.lua.tree import Node, Tree

_DEEPEST = 7  # calls within calls
_SHORT = 600  # characters of a function that is followed though it shows no sign of a form
_MOST_STEPS = 30_000  # for one file or function, with all that it calls
_MOST_COST = 4_000  # steps for all calls of one long function; later ones get its general result
_MOST_REREAD = 3  # times that one function's text is read on its own, in different scopes
_LONG = 1500  # characters


class Reader(Statements):
    def __init__(self, mod: str, survey: Survey) -> None:
        super().__init__(mod, survey)
        self._results: dict[Hashable, Value] = {}
        self._times_read: dict[Spot, int] = {}

    def read(self, trees: Sequence[Tree]) -> None:
        """The files as they load, and then each function, since any of them may be called."""
        for tree in trees:
            self.last_step = self.steps + _MOST_STEPS + len(tree.file.text)
            statements = tree.statements(self._is_wanted)
            with suppress(RecursionError):
                self.run(statements, Scope(self.globals))
        self.loaded_at = now()
        self._read_functions()

    def _is_wanted(self, statement: Spot) -> bool:
        """A short statement may set a constant, or add to a list."""
        return statement.end - statement.start < _SHORT // 4 or self.survey.matters(*statement)

    def _read_functions(self) -> None:
        functions, self.functions = self.functions, []
        for function in functions:
            spot = function.node[1]
            self._times_read[spot] = times = self._times_read.get(spot, 0) + 1
            if times <= _MOST_REREAD:
                mark, self.last_step = self.memory.mark(), self.steps + _MOST_STEPS
                with suppress(RecursionError):
                    self._result(function, _any_arguments(function))
                    self.library.join_unfinished(self.memory.lists_changed(mark), spot)
                    self._read_functions()
                self.memory.undo(mark)

    def _fold_call(self, node: Node, scope: Scope) -> Value:
        return self._call(self.value(node[2], scope), self.values(node[3], scope), node[1])

    def _fold_method(self, node: Node, scope: Scope) -> Value:
        _, _, owner, (_, spot, name) = node[2]
        value = self.value(owner, scope)
        is_stored = isinstance(value, Box) and name in value.contents
        function = self.entry(value, name, spot) if is_stored else Unknown(f".{name}")
        return self._call(function, [Item(value, owner[1]), *self.values(node[3], scope)], node[1])

    def _call(self, function: Value, arguments: list[Item], spot: Spot) -> Value:
        if self._testing and not tells_nothing(function):
            self.note_tests(*(each.value for each in arguments))
        while isinstance(function, Either):  # `core.get_translator and ... or function ...`
            function = function.yes or function.no
        if not isinstance(function, Function):
            for value, _ in arguments:
                if isinstance(value, Function) and isinstance(function, Unknown):
                    self.note_role(value, function.name.rpartition(".")[2])
            return self.library.call(function, arguments, spot)
        _, start, end = place = function.node[1]
        is_worth = end - start < _SHORT or self.survey.matters(*place)
        if (
            not is_worth
            or function.is_open
            or self._depth == _DEEPEST
            or self.steps > self.last_step
        ):
            self.library.allow_additions(arguments, spot)
            return Unknown()
        if function.cost > _MOST_COST * (1 if end - start > _LONG else 20):
            self.library.allow_additions(arguments, spot)
            arguments = [Item(_general(value), at) for value, at in arguments]
        return self._result(function, arguments)

    def _result(self, function: Function, arguments: Sequence[Item]) -> Value:
        _, spot, names, body = function.node
        # What a function of the loaded mod makes of unknown values is the same each time.
        key = None
        if function.scope.born < self.loaded_at and len(arguments) >= len(names):
            kinds = [_kind_of(each.value) for each in arguments[: len(names)]]
            key = (function, *kinds) if all(kinds) and "..." not in names else None
        if key in self._results:
            return self._results[key]
        mark, scope = self.memory.mark(), Scope(function.scope)
        for at, name in enumerate(names):
            scope.contents[name] = arguments[at].value if at < len(arguments) else None
        if "..." in names:
            scope.contents["..."] = rest = Table()
            rest.contents[ITEMS] = tuple(arguments[len(names) - 1 :])
        outer, self.returns, start, testing = self.returns, [], self.steps, self._testing
        function.is_open, self._depth, self._testing = True, self._depth + 1, 0
        try:
            if not self.run(body.statements, scope):
                self.returns.append((spot, None))
            result = self.returns.pop()[1]
            for place, value in reversed(self.returns):
                result = self.texts.either(f"return {place.start}", value, result)
        finally:
            function.is_open, self._depth, self.returns = False, self._depth - 1, outer
            function.cost, self._testing = function.cost + self.steps - start, testing
        is_pure = result is not None or not (key and self.memory.has_changed(mark))
        if key and is_pure and not isinstance(result, Box):
            self._results[key] = result
        return result


def _any_arguments(function: Function) -> list[Item]:
    _, spot, names, _ = function.node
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
    return unknown_like([value]) if isinstance(value, Either | Number | Text) else Unknown()


def _kind_of(value: Value) -> Hashable:
    """None for a value of which anything is known that could change the result."""
    if not isinstance(value, Unknown) or ITEMS in value.contents:
        return None
    outside = value.outside
    return value.is_fields, outside and (outside.kind, outside.name, outside.is_tested)

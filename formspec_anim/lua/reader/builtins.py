"""The functions of Lua and of the engine that texts pass through."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence

from formspec_anim.lua.reader.facts import ModFacts, Shown
from formspec_anim.lua.reader.formatting import Arguments, Formatting
from formspec_anim.lua.reader.memory import Memory, is_fields, more_entries
from formspec_anim.lua.reader.texts import Texts
from formspec_anim.lua.reader.values import (
    ITEMS,
    Either,
    Function,
    Item,
    LuaNumber,
    LuaTable,
    Mutable,
    Text,
    Translator,
    Unknown,
    Value,
    key_of,
    outsides_of,
)
from formspec_anim.lua.template import Hole, Outside, Spot, leaves_of

# By the last word of their names, since mods often keep them where we do not look.
ESCAPERS = re.compile(r"F|FE|E|f?s?_?esc|\w*(?<!hypertext_)escape\w*", re.IGNORECASE)
TRANSLATORS = re.compile(r"[A-Z]?S|_|gettext|translat(?:e|or)")
_KEEPING = {"sub", "lower", "upper", "trim", "wrap_text", "strip_colors", "get_translated_string"}
_NUMERIC = re.compile(r"math\.\w+|tonumber")
_COUNTING = {"get_int", "get_float", "get_count", "get_size", "get_width", "get_wear", "len"}
_MATH: dict[str, Callable[..., float]] = {
    **{"math.floor": math.floor, "math.ceil": math.ceil, "math.abs": abs},
    **{"math.min": min, "math.max": max, "tonumber": float},
}
# Where the form is among their arguments.
_SENDERS: dict[str, tuple[int, Shown]] = {
    "show_formspec": (2, "named"),
    "set_inventory_formspec": (1, "inventory"),
}
_LOOKERS = {"ipairs", "pairs", "next", "type", "print", "dump", "assert", "unpack", "log", "copy"}
_SHOWING = {"type", "print", "dump", "dump2", "assert", "log"}
_TYPES: dict[type, str] = {
    type(None): "nil",
    bool: "boolean",
    Text: "string",
    LuaNumber: "number",
    LuaTable: "table",
    Function: "function",
}


class Builtins(Formatting):
    def __init__(self, texts: Texts, memory: Memory, facts: ModFacts, mod: str) -> None:
        super().__init__(texts)
        self._memory, self._facts, self.mod = memory, facts, mod

    def call(self, function: Value, arguments: Arguments, spot: Spot) -> Value:
        """The result of a function that the mod does not define. A method's object comes first."""
        given = [*arguments, *[Item(None, spot)] * 3]
        if isinstance(function, Translator):
            return self._translated(function.domain, given, spot)
        name = function.name if isinstance(function, Unknown) else ""
        word = name.rpartition(".")[2]
        if word not in _SHOWING:
            noted = self._facts.fields_looped if word in _LOOKERS else self._facts.fields_handed_on
            noted.update(value for value, _ in arguments if is_fields(value))
        if (known := _FUNCTIONS.get(word)) and (done := known(self, given, spot)):
            return done
        if word in _SENDERS:
            place, shown = _SENDERS[word]
            self._send(given[place].value, shown)
        elif word in _COUNTING or _NUMERIC.fullmatch(name):
            return _calculated(name, [each.value for each in arguments])
        elif word in _KEEPING:
            kept = (each for item in arguments for each in self._outsides(item.value))
            return Unknown(name, next(kept, None))
        elif word == "FS" and arguments:
            return self._escaped(self._translated(self.mod, given, spot), spot)
        elif ESCAPERS.fullmatch(word) and arguments:
            return self._escaped(self._text(arguments[-1]), spot)
        elif TRANSLATORS.fullmatch(word) and arguments:
            return self._translated(self.mod, given, spot)
        elif word not in _LOOKERS:
            self.allow_additions(arguments, spot)
        return Unknown(f"{name}()")

    def allow_additions(self, arguments: Arguments, spot: Spot) -> None:
        """Allows for a function that is not followed adding to the lists that it gets."""
        for value, _ in arguments:
            if isinstance(value, LuaTable):
                self._memory.append(value, more_entries(spot), spot)

    def join_unfinished(self, tables: Iterable[Mutable], spot: Spot) -> None:
        """Joins each list that holds half an element, since unread code will `table.concat` it."""
        for table in tables:
            values = (
                item.value for item in table.contents.get(ITEMS, ()) if isinstance(item, Item)
            )
            texts = (each.plain for each in values if isinstance(each, Text) and not each.is_used)
            if any(text and text.rfind("[") > text.rfind("]") for text in texts):
                self._lua_concat([Item(table, spot), *[Item(None, spot)] * 2], spot)

    def _outsides(self, value: Value) -> list[Outside]:
        if not isinstance(value, Text):
            return outsides_of(value)
        holes = (each for each in leaves_of(value.parts) if isinstance(each, Hole))
        return [hole.outside for hole in holes if hole.outside and not hole.is_escaped]

    def _send(self, form: Value, shown: Shown) -> None:
        if isinstance(form, Either):
            self._send(form.yes, shown)
            self._send(form.no, shown)
        elif isinstance(form, Text):
            self._facts.sent[form] = shown

    def _lua_get_translator(self, given: Arguments, spot: Spot) -> Value:
        return Translator(str(key_of(given[0].value) or self.mod))

    def _lua_type(self, given: Arguments, spot: Spot) -> Value:
        word = _TYPES.get(type(given[0].value))
        return word and self._texts.computed(word, spot)

    def _lua_get_current_modname(self, given: Arguments, spot: Spot) -> Value:
        return self.mod and self._texts.computed(self.mod, spot)

    def _lua_translate(self, given: Arguments, spot: Spot) -> Value:
        domain = key_of(given[0].value)
        is_engine = isinstance(domain, str) and isinstance(given[1].value, Text)
        return is_engine and self._translated(str(domain), given[1:], spot)

    def _lua_insert(self, given: Arguments, spot: Spot) -> Value:
        table, place = given[0].value, key_of(given[1].value)
        if given[2].value is None:
            self._memory.append(table, given[1], spot)
        elif isinstance(table, LuaTable):
            self._memory.splice(table, place, given[2], replaced=0)
        else:
            self._memory.append(table, more_entries(spot), spot)
        return Unknown()

    def _lua_remove(self, given: Arguments, spot: Spot) -> Value:
        if isinstance(given[0].value, LuaTable):
            self._memory.put(given[0].value, ITEMS, (more_entries(spot),))
        return Unknown()

    _lua_sort = _lua_remove

    def _lua_get_string(self, given: Arguments, spot: Spot) -> Value:
        key = key_of(given[1].value)
        return Unknown("get_string()", Outside("metadata", key if isinstance(key, str) else ""))

    def _lua_set_string(self, given: Arguments, spot: Spot) -> Value:
        key = key_of(given[1].value)
        if key == "formspec":
            self._send(given[2].value, "node")
        if isinstance(key, str) and _is_escaped(given[2].value):
            self._facts.stored_escaped.setdefault(key, set()).add(spot)
        for outside in self._outsides(given[2].value):
            if isinstance(key, str) and outside.kind in ("field", "chat"):
                self._facts.stored.setdefault(key, []).append((spot.file, outside))
        return Unknown()

    def _lua_set_formspec_prepend(self, given: Arguments, spot: Spot) -> Value:
        self._facts.prepends.append(self._text(given[1]))
        return Unknown()

    def _lua_get_description(self, given: Arguments, spot: Spot) -> Value:
        return Unknown("description", Outside("description"))

    _lua_get_short_description = _lua_get_description


_FUNCTIONS = {name[5:]: getattr(Builtins, name) for name in dir(Builtins) if name[:5] == "_lua_"}


def tells_nothing(function: Value) -> bool:
    """Whether a text may have any characters, though a condition passes it to this function."""
    word = function.name.rpartition(".")[2] if isinstance(function, Unknown) else ""
    return word in _KEEPING or word in ("len", "type")


def _is_escaped(value: Value) -> bool:
    """Whether a text has unknown parts, and all of them are escaped."""
    leaves = leaves_of(value.parts) if isinstance(value, Text) else ()
    holes = [each for each in leaves if isinstance(each, Hole) and not each.is_number]
    return bool(holes) and all(hole.is_escaped for hole in holes)


def _calculated(name: str, values: Sequence[Value]) -> Value:
    if name in _MATH and values and all(isinstance(each, LuaNumber) for each in values):
        try:
            return LuaNumber(float(_MATH[name](*(each.value for each in values))))
        except (TypeError, ValueError, OverflowError):
            pass
    return Unknown(name, number=True)

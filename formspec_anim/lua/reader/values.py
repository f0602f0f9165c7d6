"""What a Lua expression is known to be. Nil and the booleans are Python's own."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from formspec_anim.lua.nodes import FunctionNode
from formspec_anim.lua.template import Known, Outside, Spot, Template

Value = Any

ITEMS = object()  # the key of a table's list: a tuple of Item, Choice and Loop
MISSING = object()
now = count(1).__next__


class Mutable:
    """A table or a scope, which assignments change. A branch restores only older ones."""

    __slots__ = ("born", "contents")

    def __init__(self) -> None:
        self.contents: dict[Any, Value] = {}
        self.born = now()


class LuaScope(Mutable):
    __slots__ = ("outer",)

    def __init__(self, outer: LuaScope | None) -> None:
        self.contents, self.born, self.outer = {}, now(), outer


class LuaTable(Mutable):
    __slots__ = ()


class Unknown(Mutable):
    """A value that is not known. The engine's functions are recognised by its `name`."""

    __slots__ = ("is_fields", "is_number", "name", "outside")

    def __init__(self, name: str = "", outside: Outside | None = None, number: bool = False):
        self.contents, self.born, self.name = {}, now(), name[-80:]
        self.outside, self.is_number, self.is_fields = outside, number, False


class Item(NamedTuple):
    value: Value
    spot: Spot


@dataclass(slots=True, eq=False)
class Text:
    parts: Template
    size: int = 1  # an upper bound on the leaves
    is_used: bool = False  # it has become part of a longer text

    @property
    def plain(self) -> str | None:
        """The string, if it is fully known."""
        text = ""
        for part in self.parts:
            if not isinstance(part, Known):
                return None
            text += part.text
        return text


class LuaNumber(NamedTuple):
    value: float
    spot: Spot | None = None  # of its digits, unless it is computed


class Either(NamedTuple):
    condition: str
    yes: Value
    no: Value
    size: int = 2


@dataclass(slots=True, eq=False)
class Function:
    node: FunctionNode
    scope: LuaScope
    role: str = ""  # the name that it is stored under or passed to
    cost: int = 0  # the steps that its calls have taken
    is_open: bool = False  # a call of it is being followed


class Translator(NamedTuple):
    domain: str


def truth_of(value: Value) -> bool | None:
    """Whether Lua takes a value as true, or None if that is not known."""
    if value is None or value is False:
        return False
    if isinstance(value, Either):
        yes = truth_of(value.yes)
        return yes if yes == truth_of(value.no) else None
    return None if isinstance(value, Unknown) else True


def key_of(value: Value) -> str | float | None:
    """A value as the key of a table, or None if it is not known."""
    if isinstance(value, Text):
        return value.plain
    return value.value if isinstance(value, LuaNumber) else None


def outsides_of(value: Value) -> list[Outside]:
    if isinstance(value, Either):
        return outsides_of(value.yes) + outsides_of(value.no)
    return [value.outside] if isinstance(value, Unknown) and value.outside else []


def listed(table: Value) -> list[Item] | None:
    """The entries of a list whose length is known."""
    items = table.contents.get(ITEMS, ()) if isinstance(table, LuaTable) else None
    return None if items is None or any(type(each) is not Item for each in items) else list(items)

"""A reader that takes the likely value where the usual one claims nothing."""

from collections.abc import Container, Sequence

from formspec_anim.lua.nodes import LuaNode
from formspec_anim.lua.reader.calls import Reader
from formspec_anim.lua.reader.values import (
    Either,
    Item,
    LuaNumber,
    LuaScope,
    Mutable,
    Unknown,
    Value,
    key_of,
)
from formspec_anim.lua.template import Spot


class GuessingReader(Reader):
    """It is for sketches. What it reads may be untrue, so no rule may use it."""

    def __init__(self, mod: str, mods: Container[str]) -> None:
        """Only the `mods` are installed."""
        super().__init__(mod)
        self._mods = mods

    def value(self, node: LuaNode, scope: LuaScope) -> Value:
        value = super().value(node, scope)
        ways = (value.yes, value.no) if isinstance(value, Either) else ()
        return next((way for way in ways if isinstance(way, LuaNumber)), value)

    def _stored(self, holder: Mutable, key: str | float, spot: Spot) -> Value:
        value = holder.contents[key]
        return value if isinstance(value, LuaNumber) else super()._stored(holder, key, spot)

    def call(self, function: Value, arguments: list[Item], spot: Spot) -> Value:
        if isinstance(function, Unknown) and function.name == "core.get_modpath" and arguments:
            name = key_of(arguments[0].value)
            if isinstance(name, str) and name not in self._mods:
                return None
        return super().call(function, arguments, spot)

    def _read_unreached(self, blocks: Sequence[Sequence[LuaNode]], scope: LuaScope) -> None:
        """No player sees what they build."""

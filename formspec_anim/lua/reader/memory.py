"""Variables and tables, with what it takes to follow both ways of a branch and join them."""

from collections.abc import Iterable
from typing import Any

from formspec_anim.lua.reader.texts import LARGEST, Texts, shared_start
from formspec_anim.lua.reader.values import (
    ITEMS,
    MISSING,
    Function,
    Item,
    LuaNumber,
    LuaTable,
    Mutable,
    Text,
    Unknown,
    Value,
    now,
    outsides_of,
)
from formspec_anim.lua.template import Choice, Loop, Outside, Spot

Changes = dict[tuple[Mutable, Any], Value]
Mark = tuple[int, int]


class Memory:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._trail: list[tuple[Mutable, Any, Value]] = []

    def put(self, holder: Mutable, key: Any, value: Value) -> None:
        self._trail.append((holder, key, holder.contents.get(key, MISSING)))
        holder.contents[key] = value

    def append(self, table: Value, item: Item | Loop, spot: Spot) -> None:
        if isinstance(table, LuaTable | Unknown):
            items = items_of(table, spot)
            self.put(
                table, ITEMS, (*(items if len(items) < LARGEST else [more_entries(spot)]), item)
            )

    def splice(self, table: LuaTable, index: Value, item: Item, replaced: int) -> None:
        """Puts an item at an index, in the place of `replaced` entries, which is 0 or 1."""
        items = items_of(table, item.spot)
        known = next((at for at, each in enumerate(items) if type(each) is not Item), len(items))
        if not isinstance(index, float):
            items = (more_entries(item.spot),)
        elif 1 <= index <= known + (not replaced or known == len(items)):
            items = *items[: int(index) - 1], item, *items[int(index) - 1 + replaced :]
        elif index >= 1:
            items = *items[:known], more_entries(item.spot)
        self.put(table, ITEMS, items)

    def forget(self, table: LuaTable, spot: Spot, *, keys: bool, entries: bool) -> None:
        """Allows for any of a table's plain values under `keys`, or `entries`, being replaced."""
        for key, value in list(table.contents.items()):
            if key is ITEMS:
                if entries and any(type(each) is Item for each in value):
                    self.put(table, ITEMS, (more_entries(spot),))
            elif keys and not isinstance(value, Mutable | Function):
                self.put(table, key, Unknown(f".{key}"))

    def mark(self) -> Mark:
        return len(self._trail), now()

    def has_changed(self, mark: Mark) -> bool:
        """Whether a variable or a list that is older than the mark has been changed since."""
        return any(
            holder.born < mark[1] and (key is ITEMS or not isinstance(holder, Unknown))
            for holder, key, _ in self._trail[mark[0] :]
        )

    def lists_changed(self, mark: Mark) -> list[Mutable]:
        return [*dict.fromkeys(holder for holder, key, _ in self._trail[mark[0] :] if key is ITEMS)]

    def undo(self, mark: Mark) -> Changes:
        """Goes back to the mark, and returns what had changed."""
        changes: Changes = {}
        for holder, key, old in reversed(self._trail[mark[0] :]):
            if holder.born < mark[1]:
                changes.setdefault((holder, key), holder.contents.get(key))
                if old is MISSING:
                    holder.contents.pop(key, None)
                else:
                    holder.contents[key] = old
        del self._trail[mark[0] :]
        return changes

    def redo(self, changes: Changes) -> None:
        for (holder, key), value in changes.items():
            self.put(holder, key, value)

    def changes_since(self, mark: Mark, also: Value = None) -> Changes:
        """The changes to what is older than the mark, and to the table `also`."""
        return {
            (holder, key): holder.contents.get(key)
            for holder, key, _ in self._trail[mark[0] :]
            if holder.born < mark[1] or holder is also
        }

    def join_exit(self, name: str, mark: Mark, early: Changes, spot: Spot, also: Value) -> None:
        """Allows for the code having left with only the `early` changes since the mark."""
        before = {(holder, key): old for holder, key, old in reversed(self._trail[mark[0] :])}
        then = {place: before[place] for place in self.changes_since(mark, also)} | early
        differing = {
            (holder, key): value
            for (holder, key), value in then.items()
            if value is not MISSING and value is not holder.contents.get(key)
        }
        self.redo(self.joined(name, differing, {}, spot))

    def joined(self, condition: str, yes: Changes, no: Changes, spot: Spot) -> Changes:
        changes: Changes = {}
        for place in yes | no:
            holder, key = place
            old = items_of(holder, spot) if key is ITEMS else holder.contents.get(key, MISSING)
            if old is MISSING:
                old = Unknown(str(key), Outside("field", key) if is_fields(holder) else None)
            one, other = yes.get(place, old), no.get(place, old)
            if key is ITEMS:
                shared = shared_start(one, other)
                changes[place] = *one[:shared], Choice(condition, one[shared:], other[shared:])
            else:
                changes[place] = self._texts.either(condition, one, other)
        return changes

    def repeated(self, changes: Changes, spot: Spot) -> Changes:
        """What any number of rounds of a loop change, given the changes of one."""
        results: Changes = {}
        for (holder, key), new in changes.items():
            old: Value = items_of(holder, spot) if key is ITEMS else holder.contents.get(key)
            if key is ITEMS:
                shared = shared_start(old, new)
                more = Loop(new[shared:]) if shared == len(old) else more_entries(spot)
                value: Value = *old[:shared], more
            elif isinstance(old, Text) and isinstance(new, Text):
                value = self._texts.repeated(old, new) or Unknown()
            else:
                value = unknown_like([new], str(key))
            results[holder, key] = value
        return results


def more_entries(spot: Spot) -> Loop:
    """Any number of entries of any kind."""
    return Loop((Item(Unknown(), spot),))


def items_of(table: Mutable, spot: Spot) -> tuple[Any, ...]:
    if ITEMS not in table.contents:
        table.contents[ITEMS] = () if isinstance(table, LuaTable) else (more_entries(spot),)
    items: tuple[Any, ...] = table.contents[ITEMS]
    return items


def unknown_like(values: Iterable[Value], name: str = "") -> Unknown:
    """An unknown value that keeps what the given ones have in common."""
    values = list(values)
    outside = next((each for value in values for each in outsides_of(value)), None)
    return Unknown(name, outside, all(map(is_number, values)))


def is_number(value: Value) -> bool:
    return isinstance(value, LuaNumber) or (isinstance(value, Unknown) and value.is_number)


def is_fields(value: Value) -> bool:
    return isinstance(value, Unknown) and value.is_fields

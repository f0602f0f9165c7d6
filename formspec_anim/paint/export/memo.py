"""A cache for the writers, since animations repeat."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")
_ENTRY_BYTES = 500


class Memo(Generic[Value]):
    """Holds up to `room` bytes of results.

    A full memo takes no more. Evicting the oldest would be worse: in a cycle that does not
    fit, the oldest result is always the next one wanted.
    """

    def __init__(self, room: int, weigh: Callable[[Value], int]) -> None:
        self._room = room
        self._weigh = weigh
        self._values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if key in self._values:
            return self._values[key]
        value = make()
        weight = self._weigh(value) + _ENTRY_BYTES
        if weight <= self._room:
            self._room -= weight
            self._values[key] = value
        return value

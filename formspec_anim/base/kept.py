"""A cache for work that is done again and again, with small changes."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class KeptWork(Generic[_Value]):
    """Holds what this round and the one before have used, so it never outgrows the work."""

    def __init__(self) -> None:
        self._before: dict[Hashable, _Value] = {}
        self._now: dict[Hashable, _Value] = {}

    def next_round(self) -> None:
        self._before, self._now = self._now, {}

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        if key not in self._now:
            self._now[key] = self._before.pop(key) if key in self._before else make()
        return self._now[key]

"""Cutting a stretch of time wherever something changes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from formspec_anim.base import limits


class Changing(Protocol):
    def next_change(self, time: int) -> int | None: ...


def next_change(things: Iterable[Changing], time: int) -> int | None:
    return min(filter(None, (each.next_change(time) for each in things)), default=None)


def periods(things: Sequence[Changing], start: int, length: int) -> Iterator[tuple[int, int]]:
    """The start and the length of each period in which nothing changes."""
    time, end, count = start, start + length, 0
    while time < end:
        limits.FRAMES.enforce(count := count + 1, "the animation")
        later = min(next_change(things, time) or end, end)
        yield time, later - time
        time = later

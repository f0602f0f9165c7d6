"""Tracks as the output plays them: faster, slower or finished."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formspec_anim.schedule.track import Track


class Clock(NamedTuple):
    """Plays `played` milliseconds of a track in every `taken` milliseconds of output."""

    track: Track
    played: int
    taken: int

    def frame_at(self, time: int) -> int:
        return self.track.frame_at(time * self.played // self.taken)

    def output_time(self, track_time: int) -> int:
        """The first millisecond of output that has reached `track_time`."""
        return -(-track_time * self.taken // self.played)

    def next_change(self, time: int) -> int | None:
        change = self.track.next_change(time * self.played // self.taken)
        return None if change is None else self.output_time(change)


class FramesAt(Mapping[Track, int]):
    """Each track's frame at one time. It is worked out on demand, so that a step stays small."""

    __slots__ = ("_clocks", "_time")

    def __init__(self, clocks: Mapping[Track, Clock], time: int) -> None:
        self._clocks = clocks
        self._time = time

    def __getitem__(self, track: Track) -> int:
        return self._clocks[track].frame_at(self._time)

    def __iter__(self) -> Iterator[Track]:
        return iter(self._clocks)

    def __len__(self) -> int:
        return len(self._clocks)

    def __repr__(self) -> str:
        return repr(dict(self))

"""The timing of one animation."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple


@lru_cache(maxsize=256)
def _starts(durations: tuple[int, ...]) -> tuple[int, ...]:
    return (0, *accumulate(durations))


class Track(NamedTuple):
    """An animation's frames and durations. Equal tracks show equal frames, so it can be a key."""

    frames: int
    durations: tuple[int, ...]  # milliseconds above 0: one for all frames, or one for each
    oneshot: bool = False
    start: int = 0  # the frame shown at time 0, counted from 0
    rest: int | None = None  # for a loop that is part of a one-shot: the frame at which that ends

    @property
    def as_meant(self) -> "Track":
        """The one-shot that this loop helps to show, or else the track itself."""
        if self.rest is None:
            return self
        return Track(self.rest + 1, self.durations, oneshot=True, start=self.start)

    @property
    def period(self) -> int:
        """The milliseconds that all frames take together."""
        return self._begin(self.frames)

    @property
    def fallback_frame(self) -> int:
        """The frame that a client shows when it cannot animate."""
        if self.rest is not None:
            return self.rest
        return self.frames - 1 if self.oneshot else self._first

    def time_to(self, frame: int) -> int:
        """When `frame` first appears, if it is not before the start frame."""
        return self._begin(frame) - self._begin(self._first)

    def frame_at(self, time: int) -> int:
        """The frame shown at `time`, counted from 0."""
        return self._locate(time)[0]

    def next_change(self, time: int) -> int | None:
        """The first time after `time` that shows another frame, if there is one."""
        frame, position = self._locate(time)
        if self.frames == 1 or (self.oneshot and frame == self.frames - 1):
            return None
        return time + self._begin(frame + 1) - position

    @property
    def _first(self) -> int:
        return min(self.start, self.frames - 1)

    def _begin(self, frame: int) -> int:
        if len(self.durations) == 1:
            return frame * self.durations[0]
        return _starts(self.durations)[frame]

    def _locate(self, time: int) -> tuple[int, int]:
        """The frame at `time`, and the milliseconds since frame 0 began."""
        position = time + self._begin(self._first) if self.start else time
        if not self.oneshot:
            position %= self.period
        if len(self.durations) == 1:
            frame = position // self.durations[0]
        else:
            frame = bisect_right(_starts(self.durations), position) - 1
        return min(max(frame, 0), self.frames - 1), position

"""Fitting milliseconds to GIF's delays."""

from collections.abc import Iterable, Iterator

from formspec_anim.paint.export.changes import FrameChange, Patch, split_long

_SHORTEST = 2  # centiseconds; browsers play anything shorter as 10
_LONGEST = 0xFFFF
_HELD_BACK = 3  # the last frame may need time from the two before it


class Delays:
    """Gives changes their durations in centiseconds, and counts those too short to show."""

    dropped = 0

    def fit(self, changes: Iterable[FrameChange]) -> Iterator[FrameChange]:
        return split_long(self._rounded(changes), _storable)

    def _rounded(self, changes: Iterable[FrameChange]) -> Iterator[FrameChange]:
        """Rounds the delays. A short frame takes time from the next, or is dropped if late."""
        elapsed = shown = delay = 0
        held: list[FrameChange] = []
        patches: tuple[Patch, ...] = ()
        for number, change in enumerate(changes):
            if delay > 0:
                held.append(FrameChange(patches, max(delay, _SHORTEST)))
                shown += held[-1].duration
                patches = ()
            elif number:
                self.dropped += 1
            if len(held) == _HELD_BACK:
                yield held.pop(0)
            patches += change.patches
            elapsed += change.duration
            # Rounding the running total, not each delay, keeps the error from adding up.
            delay = (elapsed + 5) // 10 - shown
        yield from self._ending(held, FrameChange(patches, delay))

    def _ending(self, held: list[FrameChange], last: FrameChange) -> list[FrameChange]:
        """Makes the last frame long enough with time from those before: a one-shot rests on it."""
        while last.duration < _SHORTEST and held:
            before = held.pop()
            together = before.duration + last.duration
            if together >= 2 * _SHORTEST:
                held.append(FrameChange(before.patches, together - _SHORTEST))
                break
            self.dropped += 1
            last = FrameChange(before.patches + last.patches, together)
        return [*held, FrameChange(last.patches, max(last.duration, _SHORTEST))]


def _storable(delay: int) -> int:
    return delay if delay <= _LONGEST else min(delay - _SHORTEST, _LONGEST)

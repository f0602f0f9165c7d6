"""Fitting milliseconds to GIF's delays."""

from collections.abc import Iterable, Iterator

from formspec_anim.export.changes import Change, split_long

SHORTEST = 2  # centiseconds; browsers play anything shorter as 10
_LONGEST = 0xFFFF


class Delays:
    """Gives changes their durations in centiseconds, and counts those too short to show."""

    def __init__(self) -> None:
        self.dropped = 0

    def fit(self, changes: Iterable[Change]) -> Iterator[Change]:
        return split_long(self._rounded(changes), _storable)

    def _rounded(self, changes: Iterable[Change]) -> Iterator[Change]:
        self.dropped = 0
        elapsed = shown = 0
        ready = short = None
        for patches, duration in changes:
            if short is not None:
                patches = short.patches + patches
                self.dropped += 1
            elapsed += duration
            # Rounding the running total, not each delay, keeps the error from adding up.
            change = Change(patches, (elapsed + 5) // 10 - shown)
            if change.duration < SHORTEST:
                short = change
                continue
            if ready is not None:
                yield ready
            ready, short = change, None
            shown += change.duration
        if ready is not None and short is not None:
            yield from self._ending(ready, short)
        elif last := ready or short:
            yield Change(last.patches, max(last.duration, SHORTEST))

    def _ending(self, before: Change, last: Change) -> Iterator[Change]:
        """A one-shot rests on its last frame, so that one takes its time from the one before."""
        together = before.duration + last.duration
        if together >= 2 * SHORTEST:
            yield Change(before.patches, together - SHORTEST)
            yield Change(last.patches, SHORTEST)
        else:
            self.dropped += 1
            yield Change(before.patches + last.patches, together)


def _storable(delay: int) -> int:
    return delay if delay <= _LONGEST else min(delay - SHORTEST, _LONGEST)

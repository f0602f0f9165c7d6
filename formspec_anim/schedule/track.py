"""The timing of one animation."""

from typing import NamedTuple


class Track(NamedTuple):
    """Equal tracks always show equal frames, so a track is its own key."""

    frames: int
    durations: tuple[int, ...]  # milliseconds above 0: one for all frames, or one for each
    oneshot: bool = False
    start: int = 0  # the frame shown at time 0, counted from 0

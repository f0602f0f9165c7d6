"""What there is to see over time, before any pixel is painted."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from operator import is_not
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.geometry import Rect
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.display import Display
from formspec_anim.paint.ops import Glyphs, Instant, Op, resolve
from formspec_anim.schedule.plan import Playback, plan
from formspec_anim.schedule.track import Track

# Called when its frame is painted, so that memory does not grow with the number of frames.
Ops = Callable[[], Sequence[Op]]
_KEPT_BYTES, _OP_BYTES, _CHAR_BYTES = 8 * 2**20, 300, 100


class Cut(NamedTuple):
    duration: int
    ops: Ops


class Reel(NamedTuple):
    cuts: Sequence[Cut]
    loop: bool
    notes: tuple[str, ...] = ()


class Film(NamedTuple):
    client: Client
    bounds: Rect
    diagnostics: Sequence[Diagnostic]
    at: Callable[[int], Sequence[Op]]
    fallback: Ops  # what a client that cannot animate shows
    play: Callable[[Playback], Reel]
    snapshots: Sequence[tuple[Path, Ops]] = ()  # stills that are saved along with the film
    notes: Sequence[str] = ()  # for whoever saves it
    story: Path | None = None  # the file that asks for the snapshots
    area: Rect | None = None  # what is saved, if the film has chosen that itself


class Keeper:
    """Keeps frames' operations while there is room, so that painting need not make them again."""

    def __init__(self) -> None:
        self._room = _KEPT_BYTES
        self._last: Sequence[Op] = ()

    def kept(self, now: Ops, later: Ops) -> Ops:
        if self._room < 0:
            return later
        ops = now()
        # A frame shares most of its operations with the one before.
        fresh = [*compress(ops, map(is_not, ops, self._last)), *ops[len(self._last) :]]
        chars = sum(len(op.chars) for op in fresh if isinstance(op, Glyphs))
        self._room -= 8 * len(ops) + _OP_BYTES * len(fresh) + _CHAR_BYTES * chars
        self._last = ops
        return lambda: ops


def _instant(tracks: Sequence[Track], time: int | None) -> Instant:
    """Each track's frame at `time`. For None, the frame that a client without animation shows."""
    return {each: each.fallback_frame if time is None else each.frame_at(time) for each in tracks}


def ops_at(shown: Display, time: int | None) -> list[Op]:
    return resolve(shown.ops, _instant(shown.tracks, time))


def film_of(shown: Display, diagnostics: Sequence[Diagnostic]) -> Film:
    """Makes a film of one form, in one state, with its animations."""
    ops = partial(resolve, shown.ops)
    return film_of_tracks(shown.tracks, ops, shown.layout.client, shown.bounds, diagnostics)


def film_of_tracks(
    tracks: Sequence[Track],
    ops: Callable[[Instant], Sequence[Op]],
    client: Client,
    bounds: Rect,
    diagnostics: Sequence[Diagnostic],
) -> Film:
    """Makes a film whose picture depends only on the frame that each track is at."""

    def at(time: int | None) -> Sequence[Op]:
        return ops(_instant(tracks, time))

    def play(playback: Playback) -> Reel:
        steps, loop, notes = plan(tracks, playback)
        return Reel([Cut(step.duration, partial(ops, step.frames)) for step in steps], loop, notes)

    return Film(client, bounds, diagnostics, at, partial(at, None), play)


def timed(
    durations: Sequence[int], playback: Playback
) -> tuple[list[tuple[int, int, int]], bool, tuple[str, ...]]:
    """Like `plan`, for frames that are timed already. A step is a start, a duration and a frame."""
    track = Track(len(durations), tuple(durations), oneshot=playback.loop is False)
    if track.frames == 1 and playback.duration is None and playback.speed > 0:
        playback = playback._replace(duration=max(round(track.period / playback.speed), 1))
    steps, loop, notes = plan([track], playback._replace(oneshots="replay"))
    return [(start, duration, frames[track]) for start, duration, frames in steps], loop, notes


def film_of_cuts(
    cuts: Sequence[Cut], client: Client, bounds: Rect, diagnostics: Sequence[Diagnostic]
) -> Film:
    """Makes a film of timed cuts, such as a recording's. They play as one looping animation."""
    limits.FRAMES.enforce(len(cuts), "the animation")
    track = Track(len(cuts), tuple(cut.duration for cut in cuts))

    def play(playback: Playback) -> Reel:
        steps, loop, notes = timed(track.durations, playback)
        return Reel([Cut(duration, cuts[index].ops) for _, duration, index in steps], loop, notes)

    def at(time: int) -> Sequence[Op]:
        return cuts[track.frame_at(time)].ops()

    return Film(client, bounds, diagnostics, at, cuts[0].ops, play)

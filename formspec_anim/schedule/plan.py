"""Merging any number of tracks into one list of steps."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import LimitError
from formspec_anim.schedule.clock import Clock, FramesAt
from formspec_anim.schedule.loops import common_period, cycles, nearest_period
from formspec_anim.schedule.track import Track

LONGEST_LOOP = 30_000
STILL_DURATION = 1_000
_SPEED_UNIT = 10**6  # speeds become whole millionths, so that no float rounds a change away


class Playback(NamedTuple):
    duration: int | None = None  # of the output, before `hold`
    speed: float = 1.0
    loop: bool | None = None  # None: loop if any track does
    hold: int = 0  # added to the last step
    fps: float | None = None
    # "replay": a one-shot plays, rests until the loops close, and starts again with them.
    # "finished": it shows its last frame throughout.
    oneshots: str = "replay"


class Interval(NamedTuple):
    start: int  # milliseconds of output
    duration: int
    frames: Mapping[Track, int]


class Timeline(NamedTuple):
    steps: Sequence[Interval]
    loop: bool
    notes: tuple[str, ...]


class _Run(NamedTuple):
    """How long the output is, and how each track plays in it."""

    length: int
    clocks: dict[Track, Clock]
    notes: tuple[str, ...] = ()


def plan(tracks: Iterable[Track], playback: Playback) -> Timeline:
    """The fewest steps that show every change of every track."""
    speed = round(playback.speed * _SPEED_UNIT)
    clocks = {track: Clock(_as_played(track, playback), speed, _SPEED_UNIT) for track in tracks}
    loops = [track for track in clocks if not track.as_meant.oneshot and track.frames > 1]
    loop = bool(loops) if playback.loop is None else playback.loop
    seamless = loop and bool(loops)
    if playback.duration is not None:
        run = _Run(playback.duration, clocks)
        if seamless:
            run = run._replace(notes=_seam_notes(run, loops))
    elif seamless:
        run = _closed_run(clocks, loops, playback)
    else:
        run = _single_run(clocks, loops, speed)
    if playback.fps is None:
        steps = _steps_at_changes(run, playback.hold)
    else:
        steps = _steps_at_rate(run, playback, playback.fps, seamless)
    return Timeline(steps, loop, run.notes)


def _as_played(track: Track, playback: Playback) -> Track:
    track = track.as_meant
    if track.oneshot and playback.oneshots == "finished":
        return track._replace(start=track.frames - 1)
    return track


def _playing_oneshots(clocks: Mapping[Track, Clock]) -> list[Clock]:
    return [
        clock
        for clock in clocks.values()
        if clock.track.oneshot and clock.next_change(0) is not None
    ]


def _oneshots_end(clocks: Mapping[Track, Clock]) -> int:
    """When each one-shot has shown its last frame for that frame's duration."""
    ends = (
        max(clock.output_time(clock.track.time_to(clock.track.frames)), _rest_time(clock) + 1)
        for clock in _playing_oneshots(clocks)
    )
    return max(ends, default=0)


def _rest_time(clock: Clock) -> int:
    return clock.output_time(clock.track.time_to(clock.track.frames - 1))


def _single_run(clocks: dict[Track, Clock], loops: Sequence[Track], speed: int) -> _Run:
    """Plans a run in which no loop has to close, so that every track keeps its true speed."""
    length = _oneshots_end(clocks)
    if loops:
        periods = {track.period for track in loops}
        period = common_period(periods, LONGEST_LOOP) or max(periods)
        length = max(length, -(-period * _SPEED_UNIT // speed))
    return _Run(length or STILL_DURATION, clocks)


def _closed_run(clocks: dict[Track, Clock], loops: Sequence[Track], playback: Playback) -> _Run:
    """Plans a run in which every loop plays a whole number of times, and each one-shot ends."""
    periods = {track.period for track in loops}
    period = common_period(periods, max(LONGEST_LOOP, *periods))
    notes: tuple[str, ...] = ()
    if period is None:
        period = nearest_period(periods, max(_longest_retimed(loops, playback), *periods))
        change = max(abs(cycles(each, period) * each / period - 1) for each in periods)
        notes = (
            f"the animations do not repeat together within {LONGEST_LOOP // 1000} s, so they were "
            f"retimed by up to {_percent(change)} to loop after {period / 1000:g} s; "
            "--duration or --once keeps their true speeds",
        )
    taken = max(round(period / playback.speed), 1)
    retimed = {
        track: Clock(track, cycles(track.period, period) * track.period, taken) for track in loops
    }
    repeats = max(-(-_oneshots_end(clocks) // taken), 1)
    return _Run(taken * repeats, clocks | retimed, notes)


def _longest_retimed(loops: Sequence[Track], playback: Playback) -> int:
    """The longest that a retimed loop may be. It stays within the limit on frames."""
    if playback.fps is None:
        per_millisecond = sum(frames / period for frames, period in _rhythms(loops))
    else:
        per_millisecond = playback.fps / 1000 / playback.speed
    margin = 0.9  # retiming may speed a track up
    return min(LONGEST_LOOP, int(margin * limits.FRAMES.most / per_millisecond))


def _rhythms(loops: Sequence[Track]) -> list[tuple[int, int]]:
    """The loops' frame counts and periods. Tracks that differ only in their start count once."""
    return sorted({(track.frames, track.period) for track in loops})


def _percent(fraction: float) -> str:
    return f"{ceil(fraction * 10_000) / 100:g}%"


def _seam_notes(run: _Run, loops: Sequence[Track]) -> tuple[str, ...]:
    def closes(clock: Clock) -> bool:
        cycle = clock.track.period * clock.taken
        over = run.length * clock.played % cycle
        return min(over, cycle - over) < clock.played  # to within a millisecond of output

    if all(closes(run.clocks[track]) for track in loops):
        return ()
    return (
        f"the animations are not back at their start after {run.length} ms, so the loop jumps; "
        "leave out --duration for a seamless loop",
    )


def _enforce_frames(count: int) -> None:
    try:
        limits.FRAMES.enforce(count, "the animation")
    except LimitError as error:
        raise LimitError(f"{error}; a shorter --duration or a low --fps gives fewer") from None


def _steps_at_changes(run: _Run, hold: int) -> list[Interval]:
    starts = {0}
    for clock in run.clocks.values():
        shown, time, jumps = clock.frame_at(0), clock.next_change(0), 1
        while time is not None and time < run.length:
            frame = clock.frame_at(time)
            if frame != shown:  # at a high speed, a track can come round within a millisecond
                starts.add(time)
            jumps += 1
            _enforce_frames(max(len(starts), jumps))
            shown, time = frame, clock.next_change(time)
    return [
        Interval(start, end - start, FramesAt(run.clocks, start))
        for start, end in pairwise([*sorted(starts), run.length + hold])
    ]


def _steps_at_rate(run: _Run, playback: Playback, fps: float, seamless: bool) -> list[Interval]:
    def start(index: int) -> int:
        return floor(index * 1000 / fps + 0.5)  # each from zero, so that rounding never adds up

    def count(milliseconds: int) -> int:
        return floor(milliseconds * fps / 1000 + 0.5)

    moving = max(count(run.length), 1)
    if playback.duration is None and not seamless:
        # The last sample must not fall before a one-shot's last frame.
        rest = max(map(_rest_time, _playing_oneshots(run.clocks)), default=0)
        moving = max(moving, ceil(rest * fps / 1000) + 1)
    total = moving + count(playback.hold)
    _enforce_frames(total)
    return [
        Interval(
            start(index),
            start(index + 1) - start(index),
            FramesAt(run.clocks, start(min(index, moving - 1))),
        )
        for index in range(total)
    ]

"""A model's turning and its skeletal animation, as tracks that loop together."""

import math
from itertools import count
from typing import NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.geometry import f32
from formspec_anim.schedule.plan import LONGEST_LOOP
from formspec_anim.schedule.track import Track

TURN_MILLISECONDS = 12_000  # the client turns 30 degrees a second
_LONGEST_TRACK = 2**31
# How far the speed may be off to close a loop, alone and within whole turns.
_TOLERANCE, _TURNING_TOLERANCE = 0.02, 0.1


class ModelTracks(NamedTuple):
    """Which of the mesh's own frames each frame of a track shows."""

    first: float
    track: Track | None = None
    step: float = 0
    low: float = 0
    span: float = math.inf

    def at(self, index: int) -> float:
        return self.low + (self.first - self.low + self.step * index) % self.span


def turning(rate: float) -> Track:
    return _track(TURN_MILLISECONDS, _interval(rate, turns=True))


def playback(
    frame_range: tuple[float, float] | None, speed: float, end: float, rate: float, *, turns: bool
) -> ModelTracks:
    """Play a mesh whose last keyframe is at `end`."""
    first, second = (0, math.inf) if frame_range is None else map(f32, frame_range)
    if not math.isfinite(first) or math.isnan(second):
        return ModelTracks(0)
    low, high = sorted((max(first, 0), max(second, 0)))
    if low == high or low >= end:
        return ModelTracks(low)
    span, interval = high - low, _interval(rate, turns=turns)
    first = low + (first - low) % span if span < math.inf else low
    if (speed := f32(speed)) == 0 or not math.isfinite(speed):
        return ModelTracks(first)
    if span == math.inf:
        return _once(low, end, speed, interval) if speed > 0 else ModelTracks(low)
    period = min(max(1000 * span / abs(speed), 1e-3), _LONGEST_TRACK)
    if turns:
        length, cycles = _fit(period, TURN_MILLISECONDS, interval, _TURNING_TOLERANCE)
    else:
        length, cycles = _fit(period, interval, interval, _TOLERANCE)
    track = _track(length, interval)
    if track.frames == 1:
        return ModelTracks(first)
    return ModelTracks(first, track, math.copysign(span * cycles / track.frames, speed), low, span)


def _once(first: float, end: float, speed: float, interval: float) -> ModelTracks:
    """Plays a mesh to its end and stays there, as the client does without a last frame."""
    length = min(1000 * (end - first) / speed, _LONGEST_TRACK)
    steps = math.ceil(length / interval) or 1
    track = _track((steps + 1) * interval, interval)._replace(oneshot=True)
    step = max(speed * interval / 1000, (end - first) / max(track.frames - 1, 1))
    return ModelTracks(first, track, step)


def _interval(rate: float, *, turns: bool) -> float:
    """Milliseconds from frame to frame. A turn holds a whole number of frames."""
    interval = min(max(1000 / rate, 1), TURN_MILLISECONDS / 2)
    if not turns:
        return interval
    return TURN_MILLISECONDS / min(round(TURN_MILLISECONDS / interval), limits.FRAMES.most)


def _fit(period: float, unit: float, interval: float, tolerance: float) -> tuple[float, int]:
    """The shortest multiple of `unit` that nearly holds whole periods, and how many."""
    longest = min(LONGEST_LOOP, limits.FRAMES.most * interval)
    tried: list[tuple[float, float, int]] = []
    for units in count(max(round(period / unit), 1)):
        length = units * unit
        if tried and length > longest:
            break
        cycles = max(round(length / period), 1)
        tried.append((abs(cycles * period / length - 1), length, cycles))
        if tried[-1][0] <= tolerance:
            break
    return min(tried)[1:]


def _track(length: float, interval: float) -> Track:
    """Makes a track. Running totals are rounded, so tracks at one rate change together."""
    frames = min(round(length / interval), limits.FRAMES.most)
    instants = [round(length * frame / frames + 1e-6) for frame in range(frames + 1)]
    durations = tuple(map(int.__sub__, instants[1:], instants))
    return Track(frames, durations[:1] if len(set(durations)) == 1 else durations)

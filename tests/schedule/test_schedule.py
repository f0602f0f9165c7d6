import subprocess
import sys
from fractions import Fraction
from itertools import groupby, pairwise
from math import lcm

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formspec_anim.base.errors import LimitError
from formspec_anim.schedule.loops import cycles, nearest_period
from formspec_anim.schedule.plan import Playback, plan
from formspec_anim.schedule.track import Track


@st.composite
def tracks(draw, oneshot=None):
    frames = draw(st.integers(1, 4))
    count = draw(st.sampled_from([1, frames]))
    durations = draw(st.tuples(*[st.integers(1, 5)] * count))
    once = draw(st.booleans()) if oneshot is None else oneshot
    return Track(frames, durations, once, draw(st.integers(0, frames - 1)))


def reel(track):
    """The frame of each millisecond of one period."""
    durations = track.durations * (track.frames // len(track.durations))
    return [frame for frame, duration in enumerate(durations) for _ in range(duration)]


def oracle(track, time):
    frames = reel(track)
    position = frames.index(track.start) + time
    return frames[min(position, len(frames) - 1) if track.oneshot else position % len(frames)]


def shown(timeline, track):
    return [(step.frames[track], step.duration) for step in timeline.steps]


def length(timeline):
    return sum(step.duration for step in timeline.steps)


def assert_matches_oracle(timeline, group, speed=1):
    states = [
        {track: oracle(track, int(time * speed)) for track in group}
        for time in range(length(timeline))
    ]
    fewest = [(state, len(list(run))) for state, run in groupby(states)]
    assert [(dict(step.frames), step.duration) for step in timeline.steps] == fewest
    assert timeline.steps[0].start == 0
    assert all(a.start + a.duration == b.start for a, b in pairwise(timeline.steps))


@given(tracks(), st.integers(0, 60))
def test_track_agrees_with_a_reel_of_milliseconds(track, time):
    frame = oracle(track, time)
    later = (t for t in range(time, time + 30) if oracle(track, t) != frame)
    assert track.frame_at(time) == frame
    assert track.next_change(time) == next(later, None)
    assert track.period == len(reel(track))


def test_huge_tracks():
    track = Track(2**31, (100,))
    assert (track.frame_at(10**9 + 50), track.next_change(10**9 + 50)) == (10**7, 10**9 + 100)
    assert len(plan([track], Playback(duration=1000)).steps) == 10
    uneven = Track(2500, tuple(range(1, 2501)))
    assert shown(plan([uneven], Playback()), uneven) == [(n, n + 1) for n in range(2500)]


def test_fallback_frame():
    assert Track(8, (100,), start=6).fallback_frame == 6
    assert Track(8, (100,), oneshot=True).fallback_frame == 7


@given(st.lists(tracks(oneshot=False), min_size=1, max_size=3))
def test_loops_take_their_common_period_in_the_fewest_steps(group):
    timeline = plan(group, Playback())
    periods = [len(reel(track)) for track in group if track.frames > 1]
    assert length(timeline) == (lcm(*periods) if periods else 1000)
    assert (timeline.loop, timeline.notes) == (bool(periods), ())
    assert_matches_oracle(timeline, group)


@given(st.lists(tracks(), max_size=3), st.integers(1, 200), st.sampled_from(["0.1", "1", "2.5"]))
def test_duration_and_speed_keep_true_times(group, duration, speed):
    timeline = plan(group, Playback(duration=duration, speed=float(speed)))
    assert length(timeline) == duration
    assert_matches_oracle(timeline, group, Fraction(speed))


@given(st.lists(tracks(), min_size=1, max_size=3))
def test_mixed_tracks_close_their_loops_and_finish_their_oneshots(group):
    timeline = plan(group, Playback())
    assert_matches_oracle(timeline, group)
    for track in group:
        if track.oneshot:
            assert timeline.steps[-1].frames[track] == track.frames - 1
        elif track.frames > 1:
            assert length(timeline) % track.period == 0


@given(
    st.lists(tracks(oneshot=True), min_size=1, max_size=3),
    st.sampled_from([0.3, 1, 7, 1000]),
    st.sampled_from([None, 24, 29.97, 300]),
)
def test_oneshots_alone_rest_on_their_last_frame(group, speed, fps):
    timeline = plan(group, Playback(speed=speed, fps=fps))
    assert not timeline.loop
    assert all(timeline.steps[-1].frames[track] == track.frames - 1 for track in group)
    assert all(step.duration > 0 for step in timeline.steps)


@given(st.sets(st.integers(2, 90), min_size=2, max_size=4), st.integers(90, 300))
def test_retiming_is_the_least_possible(periods, longest):
    def change(total):
        return max(
            min(abs(Fraction(n * period, total) - 1) for n in (max(whole, 1), whole + 1))
            for period in periods
            for whole in [total // period]
        )

    best = nearest_period(periods, longest)
    assert best == min(range(1, longest + 1), key=change)
    assert change(best) == max(abs(Fraction(cycles(p, best) * p, best) - 1) for p in periods)


def test_retimed_loops_show_every_frame_and_close():
    group = [Track(7, (33,)), Track(13, (47,)), Track(11, (101,))]
    timeline = plan(group, Playback())
    assert length(timeline) <= 30_000
    assert "retimed" in timeline.notes[0]
    for track in group:
        order = [frame for frame, _ in groupby(step.frames[track] for step in timeline.steps)]
        repeats = len(order) // track.frames
        assert order == list(range(track.frames)) * repeats
        assert repeats * track.period == pytest.approx(length(timeline), rel=0.01)


def test_retimed_loop_stays_within_the_limit_on_frames():
    timeline = plan([Track(frames, (21,)) for frames in (17, 19, 23, 29, 31)], Playback())
    assert "retimed" in timeline.notes[0]
    assert len(timeline.steps) <= 3000


def test_exact_up_to_thirty_seconds_and_for_a_longer_track():
    exact = plan([Track(2, (5000,)), Track(3, (1000,))], Playback())
    long = plan([Track(3, (20_000,)), Track(2, (500,))], Playback())
    assert [(length(each), each.notes) for each in (exact, long)] == [(30_000, ()), (60_000, ())]
    assert plan([Track(2, (5000,)), Track(7, (500,))], Playback()).notes


def test_once_keeps_true_speeds():
    group = [Track(7, (33,)), Track(13, (47,)), Track(11, (101,))]
    timeline = plan(group, Playback(loop=False))
    assert (length(timeline), timeline.loop, timeline.notes) == (1111, False, ())
    assert_matches_oracle(timeline, group)


def test_oneshot_modes():
    wheel, bar = Track(2, (100,)), Track(5, (100,), oneshot=True)
    replay = plan([wheel, bar], Playback())
    assert shown(replay, bar) == [(frame, 100) for frame in (0, 1, 2, 3, 4, 4)]
    finished = plan([wheel, bar], Playback(oneshots="finished"))
    assert shown(finished, bar) == [(4, 100), (4, 100)]
    assert replay.loop and finished.loop


def test_hold_speed_and_loop():
    bar = Track(3, (100,), oneshot=True)
    timeline = plan([bar], Playback(speed=2, hold=500, loop=True))
    assert (shown(timeline, bar), timeline.loop) == ([(0, 50), (1, 50), (2, 550)], True)


def test_a_loop_closes_at_any_speed():
    wheel = Track(8, (100,))
    timeline = plan([wheel], Playback(speed=3))
    assert length(timeline) == 267
    assert [frame for frame, _ in shown(timeline, wheel)] == list(range(8))


def test_duration_that_cuts_a_loop_is_noted():
    assert plan([Track(8, (100,))], Playback(duration=1600)).notes == ()
    assert "jumps" in plan([Track(8, (100,))], Playback(duration=1500)).notes[0]


def test_no_tracks():
    timeline = plan([], Playback())
    assert [(step.start, dict(step.frames)) for step in timeline.steps] == [(0, {})]


@given(tracks(), st.sampled_from([24, 29.97, 30, 60, 1000]))
def test_fps_never_drifts(track, fps):
    timeline = plan([track], Playback(duration=1000, fps=fps))
    assert len(timeline.steps) == round(fps)
    for index, step in enumerate(timeline.steps):
        assert abs(step.start - index * 1000 / fps) <= 0.5
        assert step.frames[track] == oracle(track, step.start)


def test_fps_holds_by_repeating():
    bar = Track(2, (100,), oneshot=True)
    assert shown(plan([bar], Playback(fps=10, hold=200)), bar) == [(0, 100)] + [(1, 100)] * 3


@pytest.mark.parametrize(
    ("group", "playback"),
    [
        ([Track(2**31, (1,))], Playback()),
        ([Track(2**31, (7,)), Track(3, (1,))], Playback()),
        ([Track(2**31, (1,), oneshot=True), Track(2, (1,))], Playback()),
        ([Track(2, (1,))], Playback(duration=10**9, speed=2)),
        ([], Playback(duration=10**9, fps=1000)),
    ],
)
def test_too_many_frames(group, playback):
    with pytest.raises(LimitError, match=r"3,000 frames.*--duration.*--fps"):
        plan(group, playback)


def test_exactly_the_limit_on_frames():
    assert len(plan([Track(3000, (1,))], Playback()).steps) == 3000


def test_loads_no_imaging_library():
    code = "import sys, formspec_anim.schedule.plan; print({'PIL', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

import math
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meshes.samples import (
    ANIMATED,
    BLUE,
    BOARDS,
    CLEAR,
    GREEN,
    QUARTERS,
    RED,
    WHITE,
    drawn,
    fill,
)

from formspec_anim.base import limits
from formspec_anim.base.geometry import Rect
from formspec_anim.media.meshes import motion
from formspec_anim.media.meshes.models import model_figure
from formspec_anim.schedule.plan import Playback, plan
from formspec_anim.schedule.track import Track

STILL = {"rotation": (0, 0), "continuous": False, "frame_range": None, "frame_speed": 0, "rate": 10}


@pytest.fixture
def model(media):
    textures = media({"quarters.png": QUARTERS, **BOARDS})

    def make(mesh="board.b3d", skins=("quarters.png",), **options):
        return model_figure(mesh, skins, textures, **STILL | options)

    return make


def quarters(figure, frames=None):
    image = drawn(figure, frames=frames)
    return [image.getpixel((x, y)) for y in (20, 44) for x in (20, 44)]


@pytest.mark.parametrize("mesh", BOARDS)
def test_every_format_shows_the_board_alike(model, mesh):
    figure = model(mesh)
    assert (figure.problems, figure.tracks) == ((), ())
    assert quarters(figure) == [RED, GREEN, BLUE, WHITE]
    # It would fill the height, but the camera steps back by half its width: 1 / (1 + tan 15°).
    assert drawn(figure, (300, 200)).getbbox() == (71, 21, 229, 179)


@pytest.mark.parametrize("mesh", ANIMATED)
def test_joints_follow_their_keys(model, mesh):
    assert quarters(model(mesh, frame_range=(10, 10))) == [GREEN, WHITE, RED, BLUE]
    halfway = drawn(model(mesh, frame_range=(5, 5)))
    assert [halfway.getpixel(at) for at in ((32, 4), (4, 32), (10, 10))] == [GREEN, RED, CLEAR]


def test_rotation(model):
    assert quarters(model(rotation=(0, 180))) == [GREEN, RED, WHITE, BLUE]
    from_above = np.array(drawn(model(rotation=(-45, 0))))[..., 3].astype(bool).sum(axis=1)
    assert from_above[18] > from_above[44] > 0


@pytest.mark.parametrize(
    ("given", "bounded"),
    [((80, 10), (60, 10)), ((100, 10), (-60, 10)), ((-100, 10), (-60, 190)), ((390, 0), (30, 0))],
)
def test_the_pitch_is_bounded(model, given, bounded):
    assert drawn(model(rotation=given)).tobytes() == drawn(model(rotation=bounded)).tobytes()


def test_any_alpha_is_opaque_but_none(model):
    assert quarters(model(skins=[fill("#ff000001")]))[0] == RED
    assert drawn(model(skins=[fill("#ff000000")])).getbbox() is None


def test_a_part_without_a_texture_is_plain_and_reported(model):
    figure = model("board.obj", [])
    assert quarters(figure)[0] == (204, 204, 204, 255)
    assert "takes 1 textures" in figure.problems[0].message


def test_a_clipped_model_is_fitted_along_the_side_chosen_for_the_whole_box(model):
    assert drawn(model(), (100, 200)).getbbox() == (6, 56, 94, 144)
    assert drawn(model(unclipped=(300, 200)), (100, 200)).getbbox() == (0, 21, 100, 179)


def test_a_huge_model_costs_only_its_window(model):
    middle = 10**7
    window = Rect(middle - 2, middle - 2, middle + 2, middle + 2)
    image = model().draw((2 * middle, 2 * middle), window, ())
    assert sorted(image.getcolors()) == sorted((4, color) for color in (RED, GREEN, BLUE, WHITE))


def test_a_turn_takes_twelve_seconds(model):
    figure = model(continuous=True)
    assert figure.tracks == (Track(120, (100,)),)
    assert drawn(figure, frames=(10,)).tobytes() == drawn(model(rotation=(0, -30))).tobytes()


def test_playback(model):
    forward = model(frame_range=(0, 10), frame_speed=10)
    backward = model(frame_range=(0, 10), frame_speed=-10)
    assert forward.tracks == backward.tracks == (Track(10, (100,)),)
    third = drawn(model(frame_range=(3, 3))).tobytes()
    assert drawn(forward, frames=(3,)).tobytes() == drawn(backward, frames=(7,)).tobytes() == third


def test_without_a_range_it_plays_once(model):
    figure = model(frame_speed=10)
    assert figure.tracks == (Track(21, (100,), oneshot=True),)
    assert quarters(figure, (10,)) == [GREEN, WHITE, RED, BLUE]


def test_a_mesh_without_keys_is_still(model):
    assert model("board.obj", frame_range=(0, 10), frame_speed=10).tracks == ()


@pytest.mark.parametrize("speed", [7.6, 13, -31])
def test_a_walking_turning_model_closes_its_loop(model, speed):
    figure = model(rotation=(-20, 30), continuous=True, frame_range=(0, 20), frame_speed=speed)
    timeline = plan(figure.tracks, Playback())
    assert timeline.loop
    assert not timeline.notes
    assert {step.duration for step in timeline.steps} == {100}
    assert len(timeline.steps) in (120, 240)
    shown = [tuple(step.frames[track] for track in figure.tracks) for step in timeline.steps]
    images = [np.array(drawn(figure, (32, 32), frames), int) for frames in shown]
    # One frame past the end is the first again, and the step to it is an ordinary one.
    beyond = drawn(figure, (32, 32), tuple(frame + 1 for frame in shown[-1]))
    assert np.array_equal(beyond, images[0])
    changes = [abs(after - before).sum() for before, after in pairwise(images)]
    assert 0 < abs(images[0] - images[-1]).sum() <= max(changes)


def instants(track):
    return list(accumulate(track.durations * (track.frames // len(track.durations))))


@given(st.floats(0.5, 10), st.floats(5, 100))
def test_turn_and_walk_change_together_and_at_nearly_the_right_speed(seconds, rate):
    turn = motion.turning(rate)
    walk = motion.playback((0, 20), 20 / seconds, 20, rate, turns=True)
    assert walk.track.period in (turn.period, 2 * turn.period)
    assert instants(walk.track)[: turn.frames] == instants(turn)
    assert walk.step * walk.track.frames / walk.track.period == pytest.approx(0.02 / seconds, 0.21)


@given(st.tuples(st.floats(), st.floats()), st.floats(), st.floats(1e-9, 1e9), st.booleans())
def test_any_numbers_give_a_sound_track(frame_range, speed, rate, turns):
    playback = motion.playback(frame_range, speed, 20, rate, turns=turns)
    assert not math.isnan(playback.at(1))
    for track in filter(None, (playback.track, motion.turning(rate))):
        assert 1 < track.frames <= limits.FRAMES.most
        assert min(track.durations) > 0

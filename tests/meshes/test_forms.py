"""Meshes in whole forms."""

from itertools import pairwise

import numpy as np
import pytest
from meshes.samples import BLUE, BOARDS, GREEN, QUARTERS, RED, WHITE
from PIL import Image, ImageSequence

import formspec_anim
from formspec_anim.paint import ahead
from formspec_anim.paint.painter import Painter

HEADER = "formspec_version[6]size[4,4]"


@pytest.fixture
def options(media):
    return {"media": list(media({"quarters.png": QUARTERS, **BOARDS}).media.folders)}


def test_clipping_shrinks_a_model(options):
    clipped = formspec_anim.render(f"{HEADER}model[0,0;8,8;;board.obj;quarters.png]", **options)
    fitting = formspec_anim.render(f"{HEADER}model[0,0;4,4;;board.obj;quarters.png]", **options)
    assert {RED, GREEN, BLUE, WHITE} <= {color for _, color in clipped.getcolors()}
    assert clipped.tobytes() == fitting.tobytes()


@pytest.mark.parametrize(("side", "top_row"), [(1, 0), (3.7, 20)])
def test_the_background_has_a_dark_line_at_some_sizes(options, side, top_row):
    # The client's picture of a black box 196 pixels high has a top row of level 20.
    form = f"{HEADER}style[m;bgcolor=black]model[0,0;{side},{side};m;board.obj;quarters.png]"
    image = formspec_anim.render(form, **options)
    assert [image.getpixel((20, y))[0] for y in (0, 1)] == [top_row, 0]


def test_a_gif_of_a_walking_turning_model_has_no_jump(options, tmp_path):
    form = f"{HEADER}model[0,0;1,1;;board.b3d;quarters.png;-20,30;true;false;0,20;5.1]"
    formspec_anim.save(form, tmp_path / "walk.gif", model_fps=5, **options)
    with Image.open(tmp_path / "walk.gif") as gif:
        assert gif.info["loop"] == 0
        shown = [
            (np.array(frame.convert("RGB"), int), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]
    frames, durations = zip(*shown, strict=True)
    assert sum(durations) == 12_000
    changes = [abs(after - before).sum() for before, after in pairwise(frames)]
    assert 0 < abs(frames[0] - frames[-1]).sum() <= max(changes)


WALKER = f"{HEADER}model[0,0;1,1;;board.b3d;quarters.png;-20,30;true;false;0,20;5.1]"


@pytest.fixture
def delivered(monkeypatch):
    """A worker for any model, which has started before the second frame. Lists what it drew."""
    poses, start, keep = [], ahead._Worker.__init__, Painter.keep

    def started(worker, stack):
        start(worker, stack)
        worker._started.result()

    monkeypatch.setattr("formspec_anim.film.frames._WORTH_A_WORKER", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(ahead._Worker, "__init__", started)
    monkeypatch.setattr(Painter, "keep", lambda *given: (poses.append(given[1]), keep(*given)))
    return poses


def assert_frames_equal_stills(options):
    frames = list(formspec_anim.animate(WALKER, model_fps=2, **options))
    assert len(frames) > 12
    for frame in frames:
        still = formspec_anim.render(WALKER, time=frame.start, model_fps=2, **options)
        assert frame.image.tobytes() == still.tobytes()


def test_a_worker_draws_the_same_frames(options, delivered):
    assert_frames_equal_stills(options)
    assert len(delivered) >= 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sys.executable", "no-such-python"),
        ("formspec_anim.paint.ahead._START", "pass"),
        ("formspec_anim.paint.ahead._START", "import os; os.write(1, b'].'); os.read(0, 1)"),
    ],
    ids=["cannot start", "ends at once", "ends at its first frame"],
)
def test_no_frame_is_lost_with_the_worker(options, delivered, monkeypatch, name, value):
    monkeypatch.setattr(name, value)
    assert_frames_equal_stills(options)
    assert not delivered

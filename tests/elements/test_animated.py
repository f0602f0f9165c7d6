import pytest
from drawing import BLUE, GREEN, REAL, RED, WHITE, alike, draw, solid

import formspec_anim

COLORS = (RED, GREEN, BLUE, WHITE)


@pytest.fixture
def media(tmp_path):
    solid(tmp_path, "strip.png", *COLORS)
    for number, color in enumerate(COLORS, 1):
        solid(tmp_path, f"dot_{number}.png", color)
    return [tmp_path]


def played(parameters, media, **options):
    form = f"{REAL}animated_image[0,0;1,1;{parameters}]"
    animation = formspec_anim.animate(form, media=media, **options)
    return [(COLORS.index(f.image.getpixel((9, 9))), f.duration) for f in animation], animation.loop


@pytest.mark.parametrize(
    ("parameters", "frames", "loop"),
    [
        ("dot:3,100", [(0, 100), (1, 100), (2, 100)], True),
        ("dot:3,100,50,400;true", [(0, 100), (1, 50), (2, 400)], False),
        ("dot_%s.png^[resize:2x2:2,70;false", [(0, 70), (1, 70)], True),
        ("n;strip.png;4;50;3", [(2, 50), (3, 50), (0, 50), (1, 50)], True),
        ("n;strip.png;99;50", [(0, 50), (1, 50), (2, 50), (3, 50)], True),
        ("n;strip.png;4;0;9", [(3, 1000)], False),
    ],
)
def test_frames_and_durations(parameters, frames, loop, media):
    assert played(parameters, media) == (frames, loop)


@pytest.mark.parametrize(
    ("parameters", "frame"), [("dot:3,100", 0), ("dot:3,100;true", 2), ("n;strip.png;4;50;2", 1)]
)
def test_the_fallback(parameters, frame, media):
    assert played(parameters, media, client_support=False) == ([(frame, 1000)], False)


@pytest.mark.parametrize(("time", "frame"), [(0, 0), (99, 0), (100, 1), (150, 2), (550, 0)])
def test_a_still_at_a_time(time, frame, media):
    form = f"{REAL}animated_image[0,0;1,1;dot:3,100,50,400]"
    assert draw(form, media=media, time=time).getpixel((9, 9)) == COLORS[frame]


def test_a_frame_of_the_mod_dialect_is_an_image():
    assert alike("animated_image[1,1;3,2;dial:8,100]", "image[1,1;3,2;dial_3.png]", time=250)


def test_a_strip_can_be_nine_sliced():
    frame = "strip.png^[verticalframe:8:0"
    assert alike("animated_image[1,1;4,2;;strip.png;8;0;1;3]", f"image[1,1;4,2;{frame};3]")


def diagnostics(parameters, media):
    return formspec_anim.animate(
        f"{REAL}\nanimated_image[0,0;1,1;{parameters}]", media=media
    ).diagnostics


def test_a_missing_frame_is_named_once(media):
    [missing] = diagnostics("dot:6,100", media)
    assert (missing.code, missing.line, missing.column) == ("missing-frame", 2, 1)
    assert "dot_5.png" in missing.message and str(media[0]) in missing.message


def test_a_strip_in_the_wrong_dialect_is_recognised(media):
    [missing] = diagnostics("strip:4,100", media)
    assert "strip_1.png" in missing.message
    assert "animated_image[0,0;1,1;name;strip.png;4;100]" in missing.help


@pytest.mark.parametrize(
    "clip", ["dot", "dot:3", "dot:0,10", "dot:3,10,10", "dot:3,0.25", "dot:x,1"]
)
def test_a_bad_clip_is_an_error(clip, media):
    assert [each.severity for each in diagnostics(clip, media)] == ["error"]

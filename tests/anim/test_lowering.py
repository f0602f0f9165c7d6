from pathlib import Path

import pytest
from drawing import LEGACY, REAL, form_of, ink

from formspec_anim.playing.animations.animator import Animator
from formspec_anim.playing.animations.library import Library
from formspec_anim.playing.animations.performance import resolve
from formspec_anim.playing.animations.plain_text import emit, lowered, spots_of
from formspec_anim.playing.animations.reference import normalize

LIBRARY = Library(Path("animations.toml"), {"wave": normalize("w:2,100").reference})
ICON = "animated_image[1,2;3,4;icon;own.png;2;100]"


def performance(texture="a", **more):
    clip = {"texture": texture, "frames": 2, "durations": 100}
    return resolve(normalize(more if "name" in more else clip | more).complete(), LIBRARY)


def playing(*performances):
    player = Animator()
    for each in performances:
        player.play(each, 0)
    return player


def text_at(player, time, body=ICON, name="icon", header=REAL):
    form = form_of(header + body)
    shown = lowered(form, [(spots_of(form.layout)[name], player.blend_at(time))])
    return "".join(each.node.text for each in shown.elements).removeprefix(header)


def image(texture, pos="1,2"):
    return f"image[{pos};3,4;{texture}]"


def test_frames_follow_the_speed_and_end_with_the_duration():
    player = playing(performance(speed=2, duration=0.12))
    texts = [text_at(player, time) for time in (0, 49, 50, 100, 120)]
    assert texts == [*(image(f"a_{frame}.png") for frame in (1, 1, 2, 1)), ICON]
    assert [player.next_change(time) for time in (0, 50, 100, 120)] == [50, 100, 120, None]


def test_props_are_images_and_stop_clears_them():
    player = playing(performance(props=[{"texture": "p.png", "x": -0.5, "y": 1, "rotation": 90}]))
    assert text_at(player, 0) == image("a_1.png") + image(r"p.png^\[transformR90", "0.5,3")
    player.stop(10)
    assert text_at(player, 10) == ICON


def test_blends_go_through_opacity():
    player = playing(performance(blend_in=0.08, blend_out=0.08, duration=1))

    def crossed(own, frame, new):
        faded = ICON.replace("own.png", rf"own.png^\[opacity:{own}")
        return faded + image(rf"a_{frame}.png^\[opacity:{new}")

    assert [text_at(player, time) for time in (0, 40, 80, 920, 960, 1000)] == [
        *(crossed(191, 1, 64), crossed(64, 1, 191), image("a_1.png")),
        *(crossed(64, 2, 191), crossed(191, 2, 64), ICON),
    ]


def test_play_replaces_and_a_gesture_layers():
    assert text_at(playing(performance(), performance("b")), 0) == image("b_1.png")
    wave = performance(name="ges:wave", duration=0.1)
    assert text_at(playing(wave), 0) == ICON + image("w_1.png")
    both = playing(performance(), wave)
    assert text_at(both, 0) == image("a_1.png") + image("w_1.png")
    assert text_at(both, 100) == image("a_2.png")


def test_a_oneshot_rests_on_its_last_frame_unless_idle_resumes():
    player = playing(performance(oneshot=True))
    assert text_at(player, 5000) == image("a_2.png")
    player.set_ambient(performance("idle"), 0)
    assert [text_at(player, time) for time in (199, 200)] == [image("a_2.png"), image("idle_1.png")]


@pytest.mark.parametrize(
    ("body", "name", "expected"),
    [
        ("image[1,2;3,4;own.png;2]", "own.png", "image[1,2;3,4;a_1.png;2]"),
        ("animated_image[1,2;3,4;dial:2,50]", "dial", image("a_1.png")),
        ("image_button[1,2;3,4;own.png;b;Go]", "b", "image_button[1,2;3,4;a_1.png;b;Go]"),
        ("button[1,2;3,4;b;Go]", "b", "button[1,2;3,4;b;Go]" + image("a_1.png")),
    ],
)
def test_each_kind_of_element(body, name, expected):
    assert text_at(playing(performance()), 0, body, name) == expected


@pytest.mark.parametrize("header", [REAL, LEGACY])
def test_an_image_covers_an_element_whose_box_is_not_an_images(header):
    body = "container[0.3,1]button[1.1,2;3,1.5;b;]container_end[]"
    text = text_at(playing(performance("[fill:1x1:#f0%s")), 0, body, "b", header)
    assert ink(text.replace("button[1.1,2;3,1.5;b;]", ""), header) == ink(body, header)


def test_emit_is_a_copy_and_says_what_it_lacks():
    props = [{"texture": "p.png", "y": -1}]
    text, notes = emit(performance("a,b", speed=2, oneshot=True, props=props), (1, 2), (3, 4))
    assert (text, notes) == (r"animated_image[1,2;3,4;a\,b:2,50;true]" + image("p.png", "1,1"), [])
    text, (note,) = emit(performance(name="wave", duration=2))
    assert text == "animated_image[0,0;1,1;w:2,100]"
    assert "duration" in note

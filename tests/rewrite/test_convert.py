import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from in_process import run, write
from PIL import Image

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Source
from formspec_anim.film.rewrite.engine import to_engine
from formspec_anim.film.rewrite.frames import plain_frames
from formspec_anim.form.elements import registry
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import Playback

HEAD = "formspec_version[6]size[3,3]"
DIAL = "animated_image[0,0;2,2;dial:3,100]"
HEADS = [HEAD, "size[3,3]", "formspec_version[2]size[3,3]"]
PARTS = [
    DIAL,
    "animated_image[2,-0.5;1.7,1.3;dial:3,50,150,100]",
    "animated_image[0.3,1;2,1;odd:2,150]",
    "animated_image[1,0;2,1;dial:3,50,100,20;true]",
    "animated_image[1,1;1,1;(dial_%s.png^\\[opacity:99)^\\[transformR90:2,150]",
    "animated_image[1,0;1,1;\\[combine:7x5:0,0=dial_%s.png\\\\^\\[invert\\\\:r:2,150]",
    *("image[0.5,0.5;1,1;odd_1.png]", "button[1,1;2,1;b;B]", "box[0,0;3,1;red]", "\n "),
    *("formspec_ast:centered_label[0,0;3,1;Hi]", "style_type[image;noclip=true]"),
    *("style_type[animated_image;noclip=true]", "style_type[image;noclip=false]"),
    *("container[0.5,0.5]", "scroll_container[0,0;1,1;s;vertical]"),
]
forms = st.builds(
    lambda head, parts: head + "".join(parts),
    st.sampled_from(HEADS),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=5),
)


def picture(form, media, time=0):
    return formspec_anim.render(form, media=media, time=time, window="320x240", full_window=True)


def convert(text, target, *words, status=0):
    return run("convert", "-", "--to", target, *words, stdin=text, status=status)


@settings(max_examples=60)
@given(forms)
def test_the_engines_element_gives_the_same_pictures(media, form):
    try:
        converted = to_engine(Source(form), environment_for(None, Options(media, window="320x240")))
    except FormspecError as error:
        assert not form.startswith(HEAD)
        assert "below formspec version 3" in str(error)
        return
    assert "formspec_ast" not in converted.formspec
    for time in 0, 99, 150, 250:
        assert picture(converted.formspec, media, time) == picture(form, media, time)


@settings(max_examples=30)
@given(forms)
def test_each_plain_frame_gives_the_picture_of_its_time(media, form):
    form += "animated_image[0,2;1,1;dial:3,40;true]"
    for start, duration, formspec in plain_frames(form, Playback()).frames:
        assert "animated_image[" not in formspec
        assert picture(formspec, media) == picture(form, media, start + duration - 1)


def test_uneven_durations_repeat_frames(media):
    text = convert(
        HEAD + "animated_image[0,0;1,1;dial:2,100,50]", "engine", "--media", media
    ).stdout
    assert text == HEAD + (
        "animated_image[0,0;1,1;animation_1;"
        r"\[combine:7x15:0\,0=dial_1.png:0\,5=dial_1.png:0\,10=dial_2.png;3;50]"
    )


def test_a_legacy_animation_stays_unclipped(media):
    text = convert("size[1,1]" + DIAL, "engine", "--media", media).stdout
    assert text.startswith("size[1,1]style[animation_1;noclip=true]animated_image[")


def test_strips_as_files(media):
    form = HEAD + DIAL + "animated_image[2,2;1,1;dial:2,100]" + DIAL
    convert(form, "engine", "--media", media, "--strips", "out", "-o", "out/a.formspec")
    assert sorted(path.name for path in Path("out").glob("*.png")) == [
        "dial_strip.png",
        "dial_strip2.png",
    ]
    with Image.open("out/dial_strip.png") as strip:
        assert strip.size == (7, 15)
    assert picture(Path("out/a.formspec"), "out", 100) == picture(form, media, 100)


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        (HEAD + "animated_image[0,0;1,1;dial:3,10;true]", "1:29: .* play again after 8.19 s"),
        (HEAD + "animated_image[0,0;1,1;dial:3,1,900,1;true]", "902 steps of 1 ms"),
        (HEAD + "animated_image[0,0;1,1;dial:4,100]", "dial_4.png"),
        (HEAD + "animated_image[0,0;1,1;odd:3,100]", "`odd_3.png` is 2x6 pixels"),
        (HEAD + "animated_image[0,0;1,1;dial_%s.png^\\[resize:7x9000:2,1]", "2 frames of 7x9,000"),
        ("size[3,3]image[0,0;1,1;odd_1.png]" + DIAL, "below formspec version 3"),
    ],
)
def test_what_the_engine_cannot_show_is_refused(media, form, reason):
    with pytest.raises(FormspecError, match=reason):
        to_engine(Source(form), environment_for(None, Options(media)))


def test_frames_as_json():
    form = HEAD + "animated_image[0,0;1,1;a%s.png^\\[invert:r:2,100,40;true]"
    assert json.loads(convert(form, "frames", "--speed", 2).stdout) == {
        "version": 1,
        "loop": False,
        "frames": [
            {"start": 0, "duration": 50, "formspec": HEAD + "image[0,0;1,1;a1.png^\\[invert:r]"},
            {"start": 50, "duration": 20, "formspec": HEAD + "image[0,0;1,1;a2.png^\\[invert:r]"},
        ],
    }


def test_a_story_gives_frames():
    write("a.formspec", HEAD + DIAL)
    story = write("a.story", "show a.formspec\nwait 300ms\n")
    frames = json.loads(run("convert", story, "--to", "frames").stdout)["frames"]
    assert [frame["formspec"] for frame in frames[:3]] == [
        f"{HEAD}image[0,0;2,2;dial_{number}.png]" for number in (1, 2, 3)
    ]
    assert ".story file" in run("convert", story, "--to", "engine", status=2).stderr


def test_an_expansion_cannot_swallow_what_follows(monkeypatch):
    monkeypatch.setattr(registry, "SHAPES", dict(registry.SHAPES))
    formspec_anim.register_element("m:open", lambda given: "label[0,0;a\\")
    formspec_anim.register_element("m:dial", lambda given: DIAL + "rest")
    frame = plain_frames("m:open[]m:dial[]box[0,0;1,1;red]", Playback()).frames[0]
    assert frame.formspec == "label[0,0;a]image[0,0;2,2;dial_1.png]box[0,0;1,1;red]"


def test_an_animation_that_cannot_be_read_is_reported():
    assert "milliseconds" in convert(HEAD + "animated_image[0,0;1,1;a:2,0.1]", "frames").stderr


def test_the_input_is_never_overwritten():
    form = write("a.formspec", HEAD)
    run("convert", form, "--to", "lua", "-o", form, status=2)
    assert form.read_text() == HEAD

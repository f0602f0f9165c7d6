"""Captions, highlights, zooms, the camera, the thumbnail, --aspect and a picture as backdrop."""

from functools import reduce
from itertools import pairwise
from pathlib import Path

import pytest
from drawing import same
from in_process import run
from PIL import Image, ImageChops

import formspec_anim
from formspec_anim import FormspecError
from formspec_anim.film.backdrop import backdrop_of
from formspec_anim.film.frames import area_of
from formspec_anim.film.pipeline import load_film
from formspec_anim.load import load
from formspec_anim.paint.painter import Painter
from formspec_anim.playing.story.script import read_steps
from formspec_anim.preview.page import settings_in
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.story_view import StoryView
from formspec_anim.project.options import Options

BODY = """
set_focus[go] button[1,1;2,1;go;Go] checkbox[1,3;tick;Tick] field[5,1;3,1;f;;]
animated_image[5,3;1,1;;dot_1.png;1;0] list[context;main;1,5;3,1]
"""
GOLD = 255, 204, 51, 255


def frames(file, **options):
    return list(formspec_anim.animate(file, **options))


def box_of_color(image, color):
    bands = ImageChops.difference(image, Image.new("RGBA", image.size, color)).split()
    return reduce(ImageChops.lighter, bands).point(lambda level: level < 3).getbbox()


def holds(image, part, corner):
    return same(image.crop((*corner, corner[0] + part.width, corner[1] + part.height)), part)


def test_a_caption_is_under_the_form_and_takes_no_time(story):
    [plain] = frames(story("wait 1s", BODY))
    first, second, none = frames(
        story('caption "One"\nwait 1s\ncaption "Two"\nwait 1s\ncaption ""\nwait 1s', BODY)
    )
    assert [each.duration for each in (first, second, none)] == [1000] * 3
    assert all(holds(each.image, plain.image, (8, 8)) for each in (first, second, none))
    for other in second, none:
        changed = ImageChops.difference(first.image, other.image).getbbox(alpha_only=False)
        assert changed[1] >= plain.image.height + 8


@pytest.mark.parametrize("text", ["many words " * 30, "w" * 300, "two\\nrows"])
def test_a_long_caption_wraps_and_the_size_stays(story, text):
    [short] = frames(story('caption "Hi"', BODY))
    first, second = frames(story(f'caption "Hi"\nwait 1s\ncaption "{text}"', BODY))
    assert first.image.size == second.image.size
    assert second.image.width == short.image.width and second.image.height > short.image.height
    under = second.image.crop((0, short.image.height - 50, *second.image.size))
    left, _, right, _ = box_of_color(under, (255, 255, 255, 255))
    assert left > 16 and right < under.width - 16


def test_a_caption_may_come_first_and_warns_of_a_missing_glyph(story):
    file = story("show a.formspec", BODY, first='caption "Hi \U0001f9ea"')
    assert [each.code for each in formspec_anim.animate(file).diagnostics] == ["missing-glyph"]


def test_a_highlight_surrounds_its_target_until_none(story):
    file = story("highlight main[1]\nwait 1s\nhighlight main\nwait 1s\nhighlight none", BODY)
    slot, whole, none = (box_of_color(each.image, GOLD) for each in frames(file))
    assert none is None
    assert slot[2] - slot[0] == slot[3] - slot[1]
    assert whole[:2] == slot[:2] and whole[2] - whole[0] > 3 * (slot[2] - slot[0])


def test_a_highlight_follows_its_target_and_ends_with_it(story):
    body = "scrollbar[9,0;0.5,4;vertical;s;0]scroll_container[0,0;8,4;s;vertical]"
    body += "button[1,2;2,1;go;Go]scroll_container_end[]"
    Path("b.formspec").write_text("size[4,4]")
    steps = "highlight go\nwait 1s\nscroll s 10\nwait 1s\nshow b.formspec\nwait 1s\nshow a.formspec"
    file = story(steps, body)
    start, scrolled, gone, back = (
        box_of_color(formspec_anim.render(file, time=time), GOLD) for time in (0, 2500, 3300, 4300)
    )
    assert scrolled[1] < start[1] and scrolled[0] == start[0]
    assert gone is None and back is None


@pytest.mark.parametrize("times", [2, 3])
def test_a_zoom_eases_and_ends_on_whole_pixels(story, times):
    got = frames(story(f"highlight go\nzoom go times={times}\nwait 1s\nzoom none", BODY))
    widths = [right - left for left, _, right, _ in (box_of_color(e.image, GOLD) for e in got)]
    rest = next(each for each in got if each.start == 400)
    growth = [after - before for before, after in pairwise(widths[:11])]
    assert min(growth) > 0 and growth[0] < growth[4] > growth[9]
    before, after = (each.image.crop(box_of_color(each.image, GOLD)) for each in (got[0], rest))
    assert same(after, before.resize((before.width * times, before.height * times), 0))
    assert same(got[-1].image, got[0].image)


def test_the_camera_cuts_steps_out_but_they_happen(story):
    whole = frames(story('click tick\ntype f "abc"\npointer hide\nclick go\nwait 1s', BODY))
    steps = 'camera off\nclick tick\ntype f "abc"\npointer hide\nclick go\ncamera on\nwait 1s'
    cut = frames(story(steps, BODY))
    assert sum(each.duration for each in cut) == 1000
    assert same(cut[-1].image, whole[-1].image)


@pytest.mark.parametrize("step", ["click tick", "key tab", "hover go"])
def test_the_first_frame_is_the_form_at_rest(story, step):
    rest = frames(story("wait 1s", BODY))[0].image
    assert same(frames(story(step, BODY))[0].image, rest)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("camera off\nwait 1s", "nothing is filmed"),
        ("camera of", "`on` or `off`"),
        ("highlight og", "no element named `og`"),
        ("zoom go times=1", "from 2 to 8"),
        ("zoom main[9]", "slots 1 to 3"),
        (f'caption "{"a" * 501}"', "at most 500"),
    ],
)
def test_a_wrong_step_names_its_cause(story, steps, words):
    with pytest.raises(FormspecError, match=words):
        frames(story(steps, BODY))


@pytest.mark.parametrize("line", ["highlight none", 'highlight "none"', "zoom a[1] times=3 in=1s"])
def test_a_step_prints_as_it_is_read(line):
    assert str(read_steps(line)[0][0].step) == line


@pytest.mark.parametrize("steps", ["", 'caption "Hi"'])
@pytest.mark.parametrize("aspect", [(3, 2), (9, 16)])
def test_aspect_pads_with_the_shaded_backdrop(story, steps, aspect):
    file = story(steps, BODY + "bgcolor[#f00;both;#0008]")
    plain = formspec_anim.render(file)
    image = formspec_anim.render(file, aspect="{}:{}".format(*aspect), backdrop="white")
    assert image.width * aspect[1] == image.height * aspect[0]
    assert image.width >= plain.width and image.height >= plain.height
    assert image.getpixel((0, 0)) == (119, 119, 119, 255)  # 255 * (1 - 0x88 / 255)


def test_a_projects_backdrop_is_a_picture_from_its_folder(story, tmp_path, monkeypatch):
    file = story("", BODY)
    world = Image.new("RGB", (2, 1), "red")
    world.putpixel((1, 0), (0, 0, 255))
    world.save("world.png")
    Path("formspec-anim.toml").write_text('version = 1\nbackdrop = "world.png"')
    monkeypatch.chdir(tmp_path.parent)
    image = formspec_anim.render(file, aspect="3:1")
    assert image.getpixel((0, 0)) == (255, 0, 0, 255)
    assert image.getpixel((image.width - 1, 0)) == (0, 0, 255, 255)
    with pytest.raises(FormspecError, match="does not exist"):
        formspec_anim.render(file, backdrop="gone.png")
    with pytest.raises(FormspecError):
        formspec_anim.save(file, tmp_path / "world.png")
    assert Image.open(tmp_path / "world.png").size == (2, 1)


@pytest.mark.parametrize(
    "given",
    [{"backdrop": "none"}, {"aspect": "1:2", "backdrop": "dot_2.png"}, {"full_window": True}],
)
def test_the_preview_and_a_fresh_painting_show_each_frame_of_the_export(story, given):
    Image.effect_noise((4, 12), 60).save("strip.png")
    steps = "camera off\nwait 130ms\ncamera on\nhighlight go\nzoom tick in=120ms\n"
    steps += 'caption "Tick it"\nclick tick in=60ms\nzoom none in=80ms\nwait 100ms'
    file = story(steps, BODY + "animated_image[3,3;1,1;;strip.png;3;100]")
    options = Options(**given)
    view = StoryView(load(file, options), options, Problems(file, given))
    area = area_of(load_film(file, options), options)
    assert view.parts(playing=False)["form"]["bounds"].moved(*view.area.corner) == area
    painter = Painter(view.client.textures, view.client.window.size)
    backdrop = backdrop_of(options, view.client, view.area)
    for frame in frames(file, **given):
        assert same(painter.paint(view.moment(frame.start).ops, area, backdrop), frame.image)


def test_the_previews_page_cannot_name_a_file_as_backdrop():
    assert settings_in({"settings": {"backdrop": "/home/me/private.png"}}) == {}
    assert settings_in({"settings": {"backdrop": "navy"}}) == {"backdrop": "navy"}


def test_a_gif_export_prints_one_note(story):
    noise = [Image.effect_noise((64, 64), 60) for _ in "rgb"]
    Image.merge("RGB", noise).save("strip.png")
    file = story("wait 100ms", "animated_image[0,0;4,4;;strip.png;2;5]")
    [note] = run("render", file, "-o", "a.gif").stderr.splitlines()
    assert "colours" in note and "left out" in note

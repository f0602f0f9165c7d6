import pytest
from drawing import BLACK, BLUE, MEDIA, REAL, RED, codes, draw, same, solid
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import formspec_anim
from formspec_anim.base.color import Color
from formspec_anim.base.errors import LimitError
from formspec_anim.base.geometry import Rect
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.paint.canvas import Canvas
from formspec_anim.paint.ops import Fill
from formspec_anim.paint.painter import Painter
from formspec_anim.paint.surface import paste_stamps
from formspec_anim.paint.ties import rounded_down

BUSY = (
    f"{REAL}background9[0,0;0,0;panel.png;true;5]style_type[box;colors=#f008,#00f8]"
    "animated_image[0.5,0.5;3,3;dial:8,70]animated_image[2,2;3.3,2.1;s;strip.png;8;40;1;3]"
    "box[1,1;3,3;]label[1,2.5;Text over \x1b(c@#ff08)both animations]image[3,1;2,2;veil.png]"
    "animated_image[8.5,6.5;3,3;bar%s_fill.png:12,35;true]list[context;main;7,5;2,2]"
    "model[1,3;2,2;m;wedge.obj;moss.png;20,30]model[2,2;4,3;n;wedge.obj;moss.png;20,30;true]"
)


@pytest.mark.parametrize("backdrop", ["navy", "none", "#ff000080"])
def test_repainting_what_changed_equals_painting_it_all(backdrop):
    options = {"media": [MEDIA], "backdrop": backdrop}
    frames = list(formspec_anim.animate(BUSY, duration=500, **options))
    assert len(frames) > 20
    for frame in frames:
        assert same(frame.image, formspec_anim.render(BUSY, time=frame.start, **options))


@given(st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=2, max_size=5))
def test_repainting_follows_operations_that_come_go_and_change_places(lists):
    area, painter = Rect(0, 0, 14, 4), Painter(None, (14, 4))
    fills = [Fill(Rect(2 * n, 0, 2 * n + 4, 4), Color(40 * n, 9, 9, 200)) for n in range(6)]
    first, *later = ([fills[n] for n in each] for each in lists)
    canvas = Canvas(painter, first, area, Color(*BLUE))
    for ops in later:
        canvas.show(ops)
        assert same(canvas.image, painter.paint(ops, area, Color(*BLUE)))


def test_a_clear_backdrop_keeps_the_forms_alpha():
    form = f"{REAL}label[1,1;Text]image[2,2;2,2;veil.png]"
    clear = draw(form, backdrop="none")
    assert clear.getpixel((0, 0)) == (0, 0, 0, 140)
    over_navy = Image.alpha_composite(Image.new("RGBA", clear.size, "navy"), clear).tobytes()
    wanted = draw(form, backdrop="navy").tobytes()
    assert max(abs(a - b) for a, b in zip(over_navy, wanted, strict=True)) <= 2


def column(body, media, height):
    image = draw(f"{REAL}bgcolor[;neither]{body}", media=[media])
    names = {RED: "r", BLUE: "b", BLACK: "."}
    return "".join(names[image.getpixel((3, y))] for y in range(height))


def test_a_pixel_samples_an_eighth_into_itself(tmp_path):
    solid(tmp_path, "a.png", RED, BLUE, RED)
    # floor((i + 0.125) * 3 / 7); sampling at the centre would give rrbbbrr.
    assert column("image[0,0;1,0.14;a.png]", tmp_path, 8) == "rrrbbrr."


def test_nine_slices_keep_their_borders(tmp_path):
    Image.new("RGBA", (3, 3), RED).save(tmp_path / "a.png")
    assert column("image[0,0;1,0.14;a.png^[fill:1x1:1,1:blue;1]", tmp_path, 8) == "rbbbbbr."


@pytest.mark.parametrize(
    ("corner", "down"),
    [((415, 196), False), ((447, 196), True), ((514, 196), True), ((513, 196), False)],
)
def test_texel_ties_fall_as_in_the_screenshots(corner, down):
    slot = Rect.at(corner, (53, 53))
    parts = rounded_down(0, Rect(0, 0, 16, 16), (16, 16), slot, slot, (1280, 720))
    assert sum(part.area for part in parts) == 53 * down


def test_a_tie_can_fall_differently_in_the_two_triangles():
    rect = Rect(415, 329, 521, 435)
    parts = rounded_down(1, Rect(0, 0, 16, 16), (16, 16), rect, rect, (1280, 720))
    assert Rect(501, 415, 521, 416) in parts
    assert not any(part.holds((480, 415)) for part in parts)


def test_a_missing_texture_is_a_placeholder_and_a_warning():
    form = f"{REAL}image[0,0;1,1;nowhere.png]"
    assert draw(form).getpixel((1, 1)) == (255, 0, 255, 255)
    assert codes(form) == ["missing-texture"]


def test_huge_elements_cost_what_is_visible():
    body = f"image[0,0;1e6,1e6;brick.png]box[-1e6,0;2e6,1e6;#f001]label[0,1;{'W' * 100_000}]"
    assert draw(REAL + body).size == (530, 424)


def test_a_very_long_centred_text_shows_its_middle():
    def button(repeats):
        return draw(f"{REAL}button[1,1;3,1;a;{'lo' * repeats}-AV-{'lo' * repeats}]")

    assert same(button(100_000), button(100))


numbers = st.sampled_from(["0", "1", "2.5", "-1", "0.01", "1e9", "-1e30", "nan", "inf", "", "99"])
pairs = st.builds("{},{}".format, numbers, numbers)
words = st.sampled_from(["a", "", "true", "gem.png", "red", "a,b,1", "<b>x</b>\n", "vertical"])
names = ("font_size", "padding", "bgimg_middle", "size", "spacing", "borderwidths", "min", "max")
properties = st.builds("{}={}".format, st.sampled_from(names), numbers | pairs)
BY_KIND = {"position": pairs, "size": pairs, "counts": pairs, "form size": pairs}
BY_KIND |= {"selectors": st.just("*"), "property": properties, "option": properties}


@st.composite
def elements(draw):
    name = draw(st.sampled_from(sorted(SHAPES)))
    shape = draw(st.sampled_from(SHAPES[name]))
    given = (BY_KIND.get(each.kind.name, words | numbers | pairs) for each in shape.parameters)
    return f"{name}[{';'.join(map(draw, given))}]"


@settings(max_examples=200)
@given(st.sampled_from(["", REAL, "size[5,5]"]), st.lists(elements(), max_size=6), st.booleans())
def test_no_form_crashes_the_renderer(header, body, pressed):
    options = {"window": "320x240", "pointer": (120, 100), "pressed": pressed, "outline": pressed}
    try:
        assert draw(header + "".join(body), full_window=True, **options).size == (320, 240)
    except LimitError as error:
        assert "limit" in str(error)


@pytest.mark.parametrize("corner", [(2, 3), (-5, -7), (12, 9), (40, 0)])
def test_stamps_are_pasted_as_pillows_public_call_pastes_them(corner):
    mask = Image.frombytes("L", (16, 16), bytes(range(256)))
    stamp = Color(250, 120, 7, 255), Rect.at(corner, mask.size), mask
    ours, pillows = (Image.new("RGB", (20, 20), "navy") for _ in range(2))
    paste_stamps(ours, [stamp])
    pillows.paste(*stamp)
    assert ours.tobytes() == pillows.tobytes()

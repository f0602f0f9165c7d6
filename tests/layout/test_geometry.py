"""Where things go. The form boxes are measured in screenshots of Luanti 5.17.0."""

import pytest
from drawing import BLUE, LEGACY, REAL, RED, alike, boxes, draw, ink, layout_of, same

from formspec_anim.base.errors import FormspecError, LimitError

SIZED = "formspec_version[11]size[9.5,7.2]"


@pytest.mark.parametrize(
    ("form", "options", "rect"),
    [
        (SIZED, {}, (389, 170, 891, 550)),
        (SIZED, {"window": "1080p"}, (656, 310, 1264, 770)),
        (SIZED, {"gui_scaling": 1.5}, (265, 76, 1015, 644)),
        (SIZED, {"window": (2560, 1440), "gui_scaling": 2}, (463, 101, 2097, 1339)),
        (LEGACY, {"window": "800x600"}, (88, 63, 712, 537)),
        (LEGACY, {"window": "720x1280"}, (48, 403, 672, 877)),
        ("size[22,16]", {}, (175, 39, 1105, 681)),
        ("size[6,4,true]", {}, (428, 216, 852, 504)),
        ("formspec_version[6]size[5,3]position[0.1,0.9]anchor[0,1]", {}, (128, 489, 393, 648)),
        ("formspec_version[6]size[30,12]padding[0.2,0.1]", {}, (265, 210, 1015, 510)),
        ("field[text;Sign text;Hello]field[more;Second;]", {}, (350, 210, 930, 600)),
    ],
)
def test_the_forms_box(form, options, rect):
    assert layout_of(form, **options).pane == rect


def test_header_elements_count_only_in_their_order():
    assert layout_of(f"{SIZED}anchor[0,0]position[0,0]").rect.corner == (640, 360)
    assert not layout_of("size[9,7]formspec_version[6]").header.real


def test_legacy_offsets():
    # A slot is 53.33 px: the padding is 19, the spacing 66.66 by 61.53, and half a button 21.
    body = "button[1,1;2,3;b;]field[1,1;2,3;f;;]textarea[1,1;2,3;t;;]image_button[1,1;2,3;;i;]"
    assert boxes(LEGACY + body) == {
        "b": (85, 138, 204, 180),
        "f": (66, 119, 185, 161),
        "t": (66, 82, 185, 232),
        "i": (85, 80, 204, 256),
    }


def test_containers_add_up():
    inner = "container[1,2]container[0.5,0.5]box[0,0;1,1;red]container_end[]container_end[]"
    assert alike(f"{inner}box[0,0;1,1;blue]", "box[1.5,2.5;1,1;red]box[0,0;1,1;blue]")


def test_a_widget_is_at_least_one_pixel():
    assert ink("box[1,1;0,-2;red]") == (53, 53, 54, 54)


def test_boxes_are_clipped_from_version_3():
    assert ink("box[9,7;3,3;red]") == (477, 371, 530, 424)
    assert ink("box[9,7;3,3;red]", "formspec_version[2]size[10,8]") == (477, 371, 636, 530)
    assert ink("style_type[box;noclip=true]box[9,7;3,3;red]") == (477, 371, 636, 530)


@pytest.mark.parametrize(("version", "top"), [(2, BLUE), (3, RED)])
def test_draw_order_is_by_kind_before_version_3(version, top):
    body = "image[0,0;1,1;[fill:1x1:blue]box[0,0;1,1;red]"
    assert draw(f"formspec_version[{version}]size[2,2]{body}").getpixel((9, 9)) == top


def test_the_prepend_is_legacy_and_can_be_left_out():
    prepend = "box[0,0;1,1;red]"
    assert same(
        draw(REAL, prepend=prepend), draw(f"{REAL}box[0,0;0,0;]real_coordinates[false]{prepend}")
    )
    assert same(draw(f"{REAL}no_prepend[]", prepend=prepend), draw(REAL))


def scrolled(value, inner, more=""):
    area = f"scroll_container[1,1;4,2;s;vertical;0.1{more}]{inner}scroll_container_end[]"
    return f"{area}scrollbar[20,0;1,4;vertical;s;{value}]"


def test_scroll_containers_move_and_clip():
    assert ink(scrolled(0, "box[0,1;9,9;red]")) == (53, 106, 265, 159)
    assert ink(scrolled(5, "box[0,1;9,9;red]")) == (53, 80, 265, 159)


def test_content_padding_limits_the_scrollbar():
    # The content is 3 units and 1 of padding in a box of 2, so it moves by 2 units at most.
    assert ink(scrolled(999, "box[0,0;1,3;red]", ";1")) == (53, 53, 106, 106)


def test_the_picture_holds_what_is_drawn_outside_the_form():
    assert draw(REAL).size == (530, 424)
    assert draw(f"{REAL}tabheader[0,0;t;A;1]").size == (530, 424 + 42)
    assert draw(f"{REAL}bgcolor[red;true]").size == (530, 424)
    assert draw(REAL, full_window=True).size == (1280, 720)


def test_the_outline_marks_boxes():
    assert draw(f"{REAL}button[1,1;2,1;b;]", outline=True).getpixel((100, 105)) == (
        255,
        214,
        10,
        255,
    )


@pytest.mark.parametrize(
    ("form", "options", "message"),
    [
        (REAL + "container[0,0]" * 257, {}, "256 nested containers"),
        (f"{REAL}list[context;a;0,0;400,400]", {}, "100,000 inventory slots"),
        (REAL, {"window": "9000x9000"}, "pixels of output"),
        (REAL, {"scale": 50}, "pixels of output"),
        (f"{REAL}animated_image[0,0;1,1;a:3001,10]", {}, "3,000 frames"),
        (f"{REAL}vertlabel[0,0;{'a' * 200_001}]", {}, "200,000 lines"),
        (f"{REAL}textarea[0,0;1,1;a;;{'a ' * 200_001}]", {}, "200,000 lines"),
        (f"{REAL}image[0,0;1,1;[fill:4000x4000:red{'^[transformI' * 20}]", {}, "all steps"),
    ],
    ids=range(8),
)
def test_limits_are_named(form, options, message):
    with pytest.raises(LimitError, match=message):
        draw(form, **options)


@pytest.mark.parametrize("window", ["big", "0x10", "10x", (5, -5)])
def test_a_bad_window_is_refused(window):
    with pytest.raises(FormspecError, match="window"):
        draw(REAL, window=window)


@pytest.mark.parametrize("header", [REAL, LEGACY])
def test_a_model_takes_the_box_of_an_image(header):
    found = boxes(
        f"{header}model[1,2;3,4;m;wedge.obj;moss.png]animated_image[1,2;3,4;i;moss.png;1;0]"
    )
    assert found["m"] == found["i"]


@pytest.mark.parametrize("size", ["size[30,8]", "size[8,30]"])
def test_the_default_padding_is_the_documented_one(size):
    form = f"formspec_version[6]{size}"
    assert layout_of(form).rect == layout_of(f"{form}padding[0.05,0.05]").rect

import pytest
from drawing import (
    BLACK,
    BLUE,
    GREEN,
    REAL,
    RED,
    alike,
    codes,
    draw,
    ink,
    layout_of,
    same,
    solid,
    texts,
)

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements import registry
from formspec_anim.form.layout.display import display

CLEAR_FORM = f"{REAL}bgcolor[;neither]"
ITEMS = {
    "t:gem": {"inventory_image": "[fill:1x1:red"},
    "t:dye": {"inventory_image": "[fill:1x1:white", "color": "blue"},
    "t:pick": {"type": "tool", "inventory_image": "blank.png"},
}


def pixel(body, x=60, y=60, **options):
    return draw(CLEAR_FORM + body, **options).getpixel((x, y))


def test_a_box_without_alpha_is_translucent_unless_its_color_is_named():
    assert pixel("box[1,1;1,1;#f00]") == (140, 0, 0, 255)
    assert pixel("box[1,1;1,1;red]") == RED


def test_box_borders_lie_outside_or_inside():
    style = "style_type[box;colors=red;bordercolors=blue;borderwidths={}]box[1,1;1,1;]"
    assert ink(style.format("1,2,3,4")) == (49, 52, 108, 109)
    assert [pixel(style.format(-2), 54, 70), pixel(style.format(-2), 55, 70)] == [BLUE, RED]


def test_a_gradient_runs_clockwise_from_the_top_left():
    image = draw(f"{CLEAR_FORM}style_type[box;colors=red,lime,blue,black]box[0,0;4,4;]")
    corners = [image.getpixel(at) for at in ((0, 0), (211, 0), (211, 211), (0, 211))]
    for got, wanted in zip(corners, (RED, GREEN, BLUE, BLACK), strict=True):
        assert got == pytest.approx(wanted, abs=2)


def test_backgrounds_lie_behind_everything():
    assert pixel("box[1,1;1,1;red]background[0,0;0,0;[fill:1x1:blue;true]") == RED
    assert ink("background[1,2;0,0;[fill:1x1:blue;true]") == (53, 106, 477, 318)


def test_styles_cascade_from_the_general_to_the_special():
    button = "button_exit[1,1;3,1;a;Text]"
    red = f"style[a;textcolor=red]{button}"
    assert alike(f"style[a;textcolor=red]style_type[button;textcolor=blue]{button}", red)
    assert alike(f"style_type[button_exit;textcolor=red]style[*;textcolor=blue]{button}", red)
    assert alike(f"style[a;textcolor=red]style[a;textcolor=]{button}", button)
    assert alike(f"{button}style[a;textcolor=red]", button)


def test_old_state_properties_mean_the_new_selectors():
    button = "button[1,1;3,1;a;]"
    old, new = f"style[a;bgimg_hovered=gem.png]{button}", f"style[a:hovered;bgimg=gem.png]{button}"
    assert alike(old, new, hover="a")
    assert alike(old, button)


@pytest.mark.parametrize(("size", "same_as"), [("+4", "20"), ("*1.5", "24"), ("-99", "1")])
def test_font_sizes(size, same_as):
    label = "style_type[label;font_size={}]label[1,1;Text]"
    assert alike(label.format(size), label.format(same_as))


def test_an_image_button_takes_its_pressed_texture():
    button = "image_button[1,1;1,1;[fill:1x1:red;a;;false;false;[fill:1x1:blue]"
    assert [pixel(button, hover="a"), pixel(button, hover="a", pressed=True)] == [RED, BLUE]


def test_a_key_button_shows_the_keys_name():
    layout = layout_of(
        f"{REAL}button_key[0,0;3,1;a;KEY_KEY_W]button_key[0,1;3,1;b;SYSTEM_SCANCODE_225]"
    )
    assert texts(layout) == ["W", "Left Shift"]


def test_metadata_fills_in_whole_texts_of_a_nodes_form():
    form = f"{REAL}field[0,0;4,1;a;;${{x}}]field[0,1;4,1;b;;no ${{x}}]textarea[0,2;4,1;c;;${{y}}]"
    assert texts(layout_of(form, scene={"metadata": {"x": "yes"}})) == ["yes", "no ${x}"]
    assert texts(layout_of(form))[0] == "${x}"


def test_a_form_with_no_size_gets_a_proceed_button():
    assert texts(layout_of("field[a;Label;Text]")) == ["Text", "Label", "Proceed"]


def test_such_a_form_clips_its_fourth_field_away():
    form = "".join(f"field[{name};;{name}]" for name in "abcd")
    assert texts(layout_of(form)) == ["a", "b", "c", "Proceed"]


def test_a_nameless_textarea_shows_its_label_as_its_text():
    assert alike("textarea[1,1;4,2;;Text;]", "textarea[1,1;4,2;;;Text]")


def test_a_list_shows_the_slots_that_the_scene_has():
    grid = "list[context;main;1,1;3,1]"
    assert ink(grid) == (53, 52, 238, 106)
    assert ink(grid, scene={"inventories": {"context": {"main": [""]}}}) == (53, 52, 106, 106)
    assert ink(grid, scene={"inventories": {}}) is None


def test_listcolors_reach_back():
    assert pixel("list[context;main;1,1;1,1]listcolors[red;blue]") == RED


def test_items_have_tints_counts_and_wear():
    scene = {"items": ITEMS}
    assert pixel("item_image[1,1;1,1;t:dye]", scene=scene) == BLUE
    assert texts(layout_of(f"{REAL}item_image[1,1;1,1;t:gem 42]", scene=scene)) == ["42"]
    assert ink("item_image[1,1;1,1;t:pick 1 30000]", scene=scene, backdrop="gray") == (
        56,
        99,
        102,
        102,
    )
    assert pixel("item_image[1,1;1,1;t:pick 1 32768]", 60, 100, scene=scene) == (255, 201, 0, 255)
    assert codes(f"{REAL}item_image[1,1;1,1;t:other]", scene=scene) == ["unknown-item"]


def test_item_metadata_changes_the_icon_and_the_count():
    meta = r'"\u0001inventory_image\u0002[fill:1x1:lime\u0003count_meta\u0002many\u0003"'
    scene = {"items": ITEMS, "inventories": {"context": {"main": [f"t:gem 1 0 {meta}"]}}}
    assert pixel("list[context;main;1,1;1,1]", scene=scene) == GREEN
    assert texts(layout_of(f"{REAL}list[context;main;1,1;1,1]", scene=scene)) == ["many"]


def test_wear_colors_blend_between_their_stops():
    stops = {"blend": "linear", "color_stops": {"0": "red", "1": "blue"}}
    scene = {"items": {"t:pick": ITEMS["t:pick"] | {"wear_color": stops}}}
    got = pixel("item_image[1,1;1,1;t:pick 1 32768]", 60, 100, scene=scene)
    assert got == pytest.approx((128, 0, 127, 255), abs=1)


def test_animated_item_images_join_the_schedule(tmp_path):
    solid(tmp_path, "glow.png", RED, BLUE)
    image = {"name": "glow.png", "animation": {"type": "vertical_frames", "length": 0.5}}
    options = {"scene": {"items": {"t:a": {"inventory_image": image}}}, "media": [tmp_path]}
    frames = formspec_anim.animate(f"{REAL}item_image[1,1;1,1;t:a]", **options)
    assert [(each.duration, each.image.getpixel((60, 60))) for each in frames] == [
        (250, RED),
        (250, BLUE),
    ]


def test_hypertext_flows_around_a_float():
    image = "<img name=[fill:1x1:red float=left width=40 height=40>"
    layout = layout_of(f"{REAL}hypertext[0,0;6,4;h;{image}word]")
    [word] = display(layout, layout.state).sheet.texts
    assert word.corner[0] - layout.rect.left == 3 + 40 + 10


@pytest.fixture
def clean_registry():
    yield
    for name in set(registry.SHAPES) - registry.BUILT_IN:
        del registry.SHAPES[name]


def test_custom_elements_stand_for_plain_ones(clean_registry):
    formspec_anim.register_element("my:badge", lambda given: f"box[{given[0]};1,1;{given[1]}]")
    assert same(draw(f"{REAL}my:badge[1,1;red]"), draw(f"{REAL}box[1,1;1,1;red]"))
    formspec_anim.register_element("my:loop", lambda given: "my:loop[]")
    with pytest.raises(FormspecError, match="never stops expanding"):
        draw("my:loop[]")
    with pytest.raises(FormspecError, match="built in"):
        formspec_anim.register_element("label", str)


def test_a_custom_element_is_expanded_again_each_time(clean_registry):
    colors = ["red", "blue"]
    formspec_anim.register_element("my:next", lambda given: f"box[1,1;1,1;{colors[0]}]")
    for _ in range(2):
        assert same(draw(f"{REAL}my:next[]"), draw(f"{REAL}box[1,1;1,1;{colors.pop(0)}]"))


def test_a_fields_label_wraps():
    assert texts(layout_of(f"{REAL}field[1,1;1.5,1;a;Rather long label;]")) == [
        "Rather\nlong label"
    ]


def test_a_vertical_labels_style_colors_only_its_first_character():
    styled = "style_type[vertlabel;textcolor=red]vertlabel[1,1;ab]"
    assert alike(styled, "vertlabel[1,1;\x1b(c@red)a\x1b(c@white)b]")


def test_a_translucent_tooltip_is_drawn_twice():
    form = f"{CLEAR_FORM}tooltip[0,0;1,1;Text;#ff000080;white]"
    assert draw(form, pointer=layout_of(form).rect.corner).getpixel((24, 24)) == (192, 0, 0, 255)


def test_a_tables_scrollbar_does_not_move_with_a_horizontal_scroll_container():
    table = "textlist[0,0;4,1;t;a,b,c,d,e;0;true]"
    area = f"scroll_container[0,0;6,2;s;horizontal]{table}scroll_container_end[]"
    first, scrolled = (ink(f"{area}scrollbar[20,0;4,1;horizontal;s;{n}]") for n in (0, 10))
    assert first[2] == scrolled[2] == 212

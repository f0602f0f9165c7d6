"""A step's end must look like the form that a mod would write for it."""

import json
from pathlib import Path

import pytest
from drawing import BLUE, GREEN, REAL, RED, same, solid
from PIL import ImageChops

import formspec_anim
from formspec_anim.form.layout.display import display
from formspec_anim.load import load
from formspec_anim.media.scene.recording import FORMAT
from formspec_anim.project.options import Options

ICON = "animated_image[0,0;2,2;icon;dot_3.png;1;0]"
MANY = ",".join(f"row {number}" for number in range(1, 31))
LISTS = "list[context;src;1,1;2,1]list[current_player;main;1,3;3,1]"
ITEMS = {"a:red": {"inventory_image": "dot_1.png"}, "a:blue": {"inventory_image": "dot_3.png"}}


def ends_like(path, body, **options):
    last = load(path, Options()).shots[-1]
    Path("b.formspec").write_text(REAL + body)
    expected = formspec_anim.render(Path("b.formspec"), pointer=last.state.pointer, **options)
    return same(formspec_anim.render(path, time=last.start), expected)


def texts_at(path, time=None, **options):
    shots = load(path, Options(**options)).shots
    shot = [each for each in shots if time is None or each.start <= time][-1]
    return [box.text for box in display(shot.sent.form.layout, shot.state).sheet.texts]


def corners(path):
    """The colour in the form's top left over time."""
    runs = []
    for frame in formspec_anim.animate(path):
        color = frame.image.getpixel((5, 5))
        if not runs or runs[-1][1] != color:
            runs.append((frame.start, color))
    return runs


@pytest.mark.parametrize(
    ("steps", "body", "before", "after"),
    [
        ("click c", "checkbox[1,1;c;Tick;{}]", "false", "true"),
        ("click c\nclick", "checkbox[1,1;c;Tick;{}]", "false", "false"),
        ("press c\nhover 5,5\nrelease", "checkbox[1,1;c;Tick;{}]", "false", "false"),
        ('type f "ab\\bc"\nwait 300ms', "field[1,1;4,1;f;;{}]", "x", "xac"),
        ("type f 'a\\b' clear=true delay=0\nwait 400ms", "field[1,1;4,1;f;;{}]", "x", "a\\\\b"),
        ('type t "a\\nb"\nwait 300ms', "textarea[1,1;4,3;t;;{}]", "", "a\nb"),
        ("select t 2", "tabheader[1,1;t;One,Two;{}]", 1, 2),
        ('select t "2"', "tabheader[1,1;t;2,1;{}]", 2, 1),
        ('select d "row 12"', f"set_focus[d]dropdown[1,1;4,1;d;{MANY};{{}}]", 1, 12),
        ('select l "row 25"', f"textlist[1,1;4,3;l;{MANY};{{}}]", 1, 25),
        ("scroll s 300", "scrollbar[1,1;0.5,5;vertical;s;{}]", 0, 300),
        ("scroll s 50%", "scrollbar[1,1;5,0.5;horizontal;s;{}]", 0, 500),
        (
            "scroll s end\nclick c",
            "scrollbaroptions[max=50]scrollbar[9,1;0.5,5;vertical;s;{0[0]}]"
            "scroll_container[1,1;5,3;s;vertical]checkbox[0,6;c;Far;{0[1]}]scroll_container_end[]",
            (0, "false"),
            (50, "true"),
        ),
    ],
)
def test_widgets_react(story, steps, body, before, after):
    assert ends_like(story(f"pointer hide\n{steps}", body.format(before)), body.format(after))


def test_a_list_scrolls_by_rows(story):
    assert texts_at(story("scroll l 10", f"textlist[1,1;4,3;l;{MANY}]"))[0] == "row 11"


def test_tree_rows_open(story):
    body = "tablecolumns[tree;text]table[1,1;5,5;t;0,Ores,1,Tin,0,Wood]"
    assert "Tin" not in texts_at(story("select t Ores", body))
    assert "Tin" in texts_at(story("toggle t Ores", body))
    assert "Tin" not in texts_at(story("select t Tin\ntoggle t 1", body))


def test_a_tooltip_waits_400_ms(story):
    path = story("hover b in=0\nwait 1s", "button[1,1;2,1;b;Go]tooltip[b;Tip]")
    assert [texts_at(path, time) for time in (399, 400)] == [["Go"], ["Go", "Tip"]]


def test_keys_come_one_by_one_and_the_cursor_blinks(story):
    path = story('type f "ab" delay=100ms\nwait 1s', "field[1,1;4,1;f;;]")
    shown = [texts_at(path, time) for time in (20, 100, 449, 450, 800)]
    assert shown == [["a", "_"], ["ab", "_"], ["ab", "_"], ["ab"], ["ab", "_"]]


def test_the_pointer_glides_and_can_be_hidden(story):
    path = story("hover 1,1 in=0\nhover 5,1\nwait 100ms\npointer hide\nwait 100ms")
    empty = formspec_anim.render(Path("a.formspec")).convert("RGB")
    frames = formspec_anim.animate(path)
    *boxes, last = (ImageChops.difference(f.image.convert("RGB"), empty).getbbox() for f in frames)
    assert (boxes[0][:2], boxes[-1][:2], last) == ((53, 53), (265, 53), None)
    assert len(boxes) > 15
    assert boxes == sorted(boxes)


@pytest.mark.parametrize(
    ("steps", "src", "main"),
    [
        ('put context:src[2] "a:red 7"', ["a:blue", "a:red 7"], ["a:red 90", "a:red 20", ""]),
        ('put src[1] ""\nshow a.formspec', ["", ""], ["a:red 90", "a:red 20", ""]),
        ("click src[1]\nclick main[3]", ["", ""], ["a:red 90", "a:red 20", "a:blue"]),
        ("press src[1]\nhover main[3]\nrelease", ["", ""], ["a:red 90", "a:red 20", "a:blue"]),
        (
            "click main[2]\nclick main[1]\nclick main[3]",
            ["a:blue", ""],
            ["a:red 99", "", "a:red 11"],
        ),
        ("click src[1]\nclick main[1]\nclick src[2]", ["", "a:red 90"], ["a:blue", "a:red 20", ""]),
    ],
)
def test_items_are_put_and_moved(story, steps, src, main):
    def scene(src, main):
        lists = {"current_name": {"src": src}, "current_player": {"main": main}}
        return {"inventories": lists, "items": ITEMS}

    Path("a.json").write_text(json.dumps(scene(["a:blue", ""], ["a:red 90", "a:red 20", ""])))
    assert ends_like(story(f"pointer hide\n{steps}", LISTS), LISTS, scene=scene(src, main))


def test_put_needs_no_inventories_in_the_scene(story):
    Path("a.json").write_text(json.dumps({"items": ITEMS}))
    lists = {"context": {"src": ["", "a:red"]}, "current_player": {"main": ["", "", ""]}}
    path = story("put src[2] a:red", LISTS)
    assert ends_like(path, LISTS, scene={"inventories": lists, "items": ITEMS})


def test_play_and_stop(story):
    steps = "wait 50ms\nplay icon dot:2,200 speed=2\nwait 250ms\nstop icon\nwait 100ms"
    assert corners(story(steps, ICON)) == [
        (0, BLUE),
        (50, RED),
        (150, GREEN),
        (250, RED),
        (300, BLUE),
    ]


def test_a_story_runs_until_its_last_play_is_over(story):
    path = story('play icon {"texture": "dot", "frames": 1, "durations": 9} for=3s', ICON)
    assert corners(path) == [(0, RED), (3000, BLUE)]
    assert formspec_anim.animate(path).duration == 4000


def test_reserved_activities_follow_the_state(story):
    colors = {"idle": RED, "hovered": GREEN, "pressed": BLUE, "focused@b": (9, 9, 9, 255)}
    library = ""
    for number, (name, color) in enumerate(colors.items()):
        solid(Path(), f"s{number}_1.png", color)
        library += (
            f'sequences.s{number} = "s{number}:1,9"\nactivities."{name}".pool = ["s{number}"]\n'
        )
    Path("animations.toml").write_text(library)
    steps = ["play b s2 for=0.1s", "", "hover b in=0", "press", "release"]
    steps = "\nwait 100ms\n".join([*steps, "hover 8,7 in=0"])
    path = story(steps, "button[0,0;2,2;b;]button[4,4;1,1;other;]")
    expected = [BLUE, RED, GREEN, BLUE, GREEN, colors["focused@b"]]
    assert corners(path) == list(zip(range(0, 600, 100), expected, strict=True))


def test_show_starts_afresh_unless_told_to_keep(story):
    for option, text in ("", []), ("keep=true", ["tin"]):
        path = story(
            f"type f tin\nclick 8,7\nshow a.formspec {option}\nwait 400ms", "field[1,1;4,1;f;;]"
        )
        assert texts_at(path) == text


def test_show_takes_the_media_and_scene_of_each_form(story):
    Path("other").mkdir()
    solid(Path("other"), "far.png", GREEN)
    Path("other/b.formspec").write_text(REAL)
    Path("s.json").write_text('{"prepend": "background[0,0;1,1;far.png;true]"}')
    path = story('wait 1s\nshow "other/b.formspec" scene=s.json', ICON)
    assert corners(path) == [(0, BLUE), (1000, GREEN)]


def test_a_recording_plays_through(story):
    shots = [{"time": 100 * n, "formspec": f"{REAL}image[0,0;1,1;dot_{n + 1}.png]"} for n in (0, 1)]
    lines = [{"format": FORMAT, "version": 1}, *shots]
    Path("a.recording").write_text("".join(json.dumps(line) + "\n" for line in lines))
    path = story("show a.formspec", ICON, "show a.recording")
    assert corners(path) == [(0, RED), (100, GREEN), (200, BLUE)]
    assert corners(story("", "", "show a.recording form=2")) == [(0, GREEN)]
    assert formspec_anim.animate(story("", "", "show a.recording for=150ms")).duration == 150


def test_show_runs_a_lua_file(story):
    pytest.importorskip("lupa")
    Path("a.lua").write_text(f'function page(n) return "{REAL}image[0,0;1,1;dot_"..n..".png]" end')
    assert corners(story("", "", "show a.lua call=page args=[2]")) == [(0, GREEN)]


def test_reset_inputs_spares_a_form_that_the_client_plays(story):
    path = story("type f ab\nwait 1s", "field[1,3;4,1;f;;]animated_image[0,0;1,1;dot:2,1000]")
    assert texts_at(path, 1000, reset_inputs=True)[0] == "ab"


def test_reset_inputs_shows_what_the_mod_dialect_does(story):
    too_tall = r"dot_%s.png^\[resize\:2x9000:2,1000"
    body = f"field[1,3;4,1;f;;]textlist[5,1;4,3;l;{MANY}]animated_image[0,0;1,1;{too_tall}]"
    path = story("type f ab\nscroll l 10 in=0\nwait 1s", body)
    assert texts_at(path, 1000)[:3] == ["ab", "_", "row 11"]
    assert texts_at(path, 999, reset_inputs=True)[:3] == ["ab", "_", "row 11"]
    assert texts_at(path, 1000, reset_inputs=True)[:2] == ["_", "row 11"]


def test_a_drag_picks_up_nothing_on_its_way(story):
    def last_frame(stacks, steps):
        scene = {"inventories": {"context": {"box": stacks}}}
        path = story(f"pointer hide\n{steps}\nhover 9,7", "list[context;box;0,0;3,1]")
        return list(formspec_anim.animate(path, scene=scene))[-1].image.tobytes()

    dragged = last_frame(["air 2", "air 3", ""], "press box[1]\nhover box[3]\nrelease")
    assert dragged == last_frame(["", "air 3", "air 2"], "")

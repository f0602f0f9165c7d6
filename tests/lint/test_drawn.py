"""The rules that judge what is drawn, and what depends on the game and on the player."""

import pytest
from PIL import Image

from formspec_anim import check, render
from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lint.run import diagnose
from formspec_anim.paint.painter import Painter
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

HEAD = "formspec_version[9]size[8,5]"
LONG = "The road went on past the mill and the pond. " * 3
GAME = {"prepend": "bgcolor[#080808BB;true]background9[5,5;1,1;slate.png;true;1]"}
PHONE = {"window": "phone"}
BAR = "scrollbar[7.2,1;0.4,3;vertical;b;%s]"
SCROLL = BAR % 0 + "scroll_container[1,1;6,3;b;vertical%s]%s scroll_container_end[]"
LISTS = "list[context;tool;1,1;1,1;]list[current_player;main;1,3;4,1;]"


def slots(count, location="current_player"):
    return {"scene": {"inventories": {location: {"main": [""] * count}}}}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    media = tmp_path_factory.mktemp("media")
    Image.new("RGB", (4, 4), "#f1e9d0").save(media / "paper.png")
    Image.new("RGB", (4, 4), "#343434").save(media / "slate.png")
    faces = "usemtl a\ng a\nf 1 2 3\nusemtl b\ng b\nf 3 2 1\n"
    (media / "two.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + faces)

    def found(case):
        form, given = (case, {}) if isinstance(case, str) else case
        form = form[1:] if form.startswith("!") else HEAD + form
        return [(each.severity, each.code) for each in check(form, media=media, **given)]

    return found


FAULTS = {
    ("warning", "overlapping-text"): [
        "label[1,1;Fuel left in the tank]label[2.5,1.05;Water]",
        "label[1,1;Recipe 12 of 140]image_button[2.2,0.7;0.6,0.6;slate.png;next;]",
        "checkbox[1,1;c;Tell me of each new mail]field[4.2,0.6;3,0.8;f;;]",
        "label[1,1;Fuel left in the tank]image[2.5,0.5;1,1;slate.png]",
        "label[1,1;Put the fuel in here]list[context;fuel;2.5,0.5;1,1;]",
        "button[1,0.5;4,1;a;]field[1,1.6;4,0.8;f;Your name;]",
        "hypertext[1,1;6,1;;A title that is long]label[2,1.25;Page 1]",
        SCROLL % ("", "label[0,9;Recipe 12 of 140]button[1,8.6;3,0.8;go;Go]"),
    ],
    ("warning", "covered-control"): [
        "list[context;grid;0.2,0.2;3,3;]field[0.3,3.3;4.5,0.8;channel;;]",
        "textarea[1,1;6,3;text;;]button[1,3.6;2,0.8;ok;OK]",
    ],
    ("warning", "clipped-text"): [
        f"table[0,0;6,3;t;{LONG};1]",
        f"textlist[0,0;6,1;t;{'short,' * 30}{LONG}]",
        "dropdown[1,1;2,0.8;d;Oak,Weathered jungle wood;1]",
        "hypertext[0.5,0.5;6,0.25;;<center>It is missing</center>]",
        "hypertext[0.5,0.5;6,0.42;;It is missing]",
        "hypertext[0.5,0.5;1,3;;Incomprehensibilities]",
        "hypertext[0.5,0.5;1,3;;<center>Incomprehensibilities</center>]",
        f"hypertext[3,0.5;7,3;;{LONG}]",
        f"textarea[0.5,0.5;6,0.6;;;{LONG}]",
        f"textarea[0.5,4.3;6,1.3;;;{LONG}]",
        "field[1,1;4,0.15;f;;Sam]",
        ("button[1,1;2,1;go;Set sail]", {"font_size": 40}),
    ],
    ("note", "clipped-text"): [f"textarea[0.5,0.5;4,1;;;{LONG}]"],
    ("warning", "low-contrast"): [
        "background[0,0;8,5;paper.png;true]label[1,1;Page 3]label[1,2;Page 4]",
        "image[0,0;8,5;paper.png]hypertext[1,1;5,3;;Once upon a time]",
        "image[0,0;8,5;paper.png]checkbox[1,1;c;Tell me]",
        "style[ok;bgimg=paper.png]button[1,1;3,1;ok;OK]",
        "tableoptions[background=#eee]table[1,1;3,3;t;Oak,Birch;0]",
        "textlist[1,1;3,3;t;Oak,#222222Birch]",
        ("label[1,1;Fuel: \x1b(c@#313131)none]", GAME),
    ],
    ("note", "low-contrast"): ["label[1,1;\x1b(c@#313131)Fuel]"],
    ("warning", "unreachable-content"): [
        "scrollbaroptions[max=40]" + SCROLL % ("", "button[0,7;3,1;a;A]"),
        "scrollbaroptions[max=0]" + SCROLL % ("", "label[0,4;Last line]"),
        "scrollbaroptions[min=20]" + SCROLL % ("", "button[0,0;3,1;a;A]"),
        SCROLL % (";0.001", "list[context;main;0,0;4,4;]"),
        "scrollbaroptions[max=10]scrollbar[1,4.2;6,0.4;horizontal;b;0]"
        "scroll_container[1,1;6,3;b;horizontal]image[8,0;1,1;slate.png]scroll_container_end[]",
    ],
    ("warning", "scrollbar-out-of-range"): [BAR % 1001, BAR % -1],
    ("warning", "hidden-bgcolor"): [
        ("bgcolor[navy]", GAME),
        ("bgcolor[navy;false]", GAME),
        ("bgcolor[navy]", {"prepend": "bgcolor[#080808BB;true]"}),
    ],
    ("warning", "listring-mismatch"): [
        LISTS + "listring[context;main]listring[current_player;main]",
        LISTS + "listring[detached:box;tool]listring[current_player;main]",
    ],
    ("note", "missing-listring"): [LISTS],
    ("warning", "hidden-slots"): [("list[current_player;main;0,1;4,2;]", slots(9))],
    ("warning", "unsendable-field"): [
        ("field[1,1;5,0.8;a;;]field_close_on_enter[a;false]", PHONE),
        ("pwdfield[1,1;5,0.8;a;]", PHONE),
    ],
    ("note", "unsendable-field"): [
        ("field[1,1;5,0.8;a;;]field_close_on_enter[a;false]button[1,3;3,1;b;Back]", PHONE)
    ],
    ("warning", "bad-mesh"): ["model[1,1;3,3;m;two.obj;slate.png]"],
}
SOUND = [
    "label[1,1;Title]label[1.02,1.02;Title]",
    "image[2.5,0.5;1,1;slate.png]label[1,1;Fuel left in the tank]",
    "button[1,1;1,1;b;]label[1.9,1.9;+]",
    ("textarea[1,1;5,3;code;;move 1]", PHONE),
    "label[1,1;One]label[1,1.3;Two]",
    "image_button[1,0.5;3,1;slate.png;go;]label[1.2,1;Go]",
    "label[1,1;A link that is long]image_button[1,0.7;1,0.6;blank.png;go;;false;false]",
    "list[context;fuel;1,0.5;1,1;]label[1.1,1;Fuel]",
    "field[1,1;6,0.8;q;;]button[6.2,1;0.8,0.8;clear;X]",
    f"field[1,1;3,0.8;f;;{LONG}]",
    f"textarea[0.5,0.5;4,2;;;{LONG * 9}]",
    f"hypertext[0.5,0.5;4,2;;{LONG * 9}]",
    "hypertext[0.5,0.5;6,0.7;;<center>It is missing</center>]",
    "background[0,0;8,5;paper.png;true]label[1,1;\x1b(c@#222)Page 3]",
    "background[0,0;8,5;paper.png;true]button[1,1;3,1;ok;OK]",
    "box[0,0;8,5;#808080ff]label[1,1;\x1b(c@red)Stop]",
    ("label[1,1;\x1b(c@#313131)Fuel]", {"prepend": "background[0,0;1,1;paper.png;true]"}),
    ("label[1,1;\x1b(c@#313131)Fuel]", {"prepend": "background[0,0;1,1;not_at_hand.png;true]"}),
    "scrollbaroptions[max=50]" + SCROLL % ("", "button[0,7;3,1;a;A]"),
    "scrollbaroptions[max=1]" + SCROLL % (";0.1;0", "button[0,7;3,1;a;A]"),
    "scrollbaroptions[max=1]" + SCROLL % ("", "box[0,0;6,99;red]"),
    "scrollbaroptions[min=1;max=9]" + BAR % 0,
    BAR % 999 + "scroll_container[1,1;6,3;b;vertical;0.1;0]label[0,9;End]scroll_container_end[]",
    "bgcolor[navy]",
    ("no_prepend[]bgcolor[navy]", GAME),
    ("bgcolor[#080808BB;true]", GAME),
    ("bgcolor[navy]background[0,0;8,5;paper.png;true]", GAME),
    LISTS + "listring[]",
    LISTS + "listring[nodemeta:1,2,3;tool]listring[current_player;main]",
    LISTS + "listring[context;tool]listring[current_player;main]listring[context;sorter]",
    ("list[current_player;main;0,1;4,1;]", slots(16)),
    ("list[current_player;main;0,1;3,2;3]list[current_player;main;0,3.5;3,1;]", slots(9)),
    "field[1,1;5,0.8;a;;]",
    ("field[1,1;5,0.8;a;;]field_enter_after_edit[a;true]", PHONE),
    ("field[1,1;5,0.8;a;;]button_exit[1,3;3,1;ok;OK]", PHONE),
    "model[1,1;3,3;m;two.obj;slate.png,paper.png]",
]


@pytest.mark.parametrize(("kind", "case"), [(k, case) for k in FAULTS for case in FAULTS[k]])
def test_a_fault_is_told_once(found, kind, case):
    assert found(case) == [kind]


@pytest.mark.parametrize("case", SOUND)
def test_what_is_done_on_purpose_is_left_alone(found, case):
    assert found(case) == []


def test_the_advised_range_reaches_the_content():
    form = HEAD + "scrollbaroptions[max=%d]" + SCROLL % ("", "button[0,7;3,1;a;A]")
    assert "max=50]" in check(form % 10)[0].help


@pytest.mark.parametrize(
    ("shown_as", "target", "ignored"),
    [("node", "b", True), ("inventory", "b", True), ("named", "b", False), ("node", "a", False)],
)
def test_a_form_without_a_name_ignores_the_focus(shown_as, target, ignored):
    text = HEAD + f"set_focus[{target}]field[1,1;5,0.8;a;;]field[1,3;5,0.8;b;;]"
    form = lay_out(Source(text, shown_as=shown_as), environment_for(None, Options()))
    assert [each.code for each in diagnose(form)] == ["ignored-focus"] * ignored


def test_text_on_plain_colours_is_judged_without_painting(monkeypatch):
    monkeypatch.setattr(Painter, "paint", lambda *_: pytest.fail("it has painted"))
    form = HEAD + "box[0,0;8,5;#eeef]label[1,1;Hi]button[1,3;3,1;ok;OK]"
    assert [each.code for each in check(form)] == ["low-contrast"]


@pytest.mark.parametrize(
    ("style", "same"),
    [
        ("font_size=+0", "font_size=24"),
        ("font_size=*1.5", "font_size=36"),
        ("font_size=-4", "font_size=20"),
        ("font_size=12", "font_size=12"),
        ("font=mono", "font=mono"),  # mono_font_size is another setting
    ],
)
def test_the_players_font_size_is_the_base_of_relative_sizes(style, same):
    form = HEAD + "style_type[label;%s]label[1,1;Harbour]"
    assert render(form % style, font_size=24).tobytes() == render(form % same).tobytes()


def test_hypertext_grows_with_the_players_font_size():
    form = HEAD + "hypertext[1,1;6,3;;<style size=%d>Harbour</style>]"
    assert render(form % 19, font_size=24).tobytes() == render(form % 29).tobytes()

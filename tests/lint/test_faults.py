"""Each kind of fault in the elements that it can occur in, and sloppy things that are none."""

import pytest
from PIL import Image

from formspec_anim import animate, check
from formspec_anim.base.errors import LimitError

HEAD = "formspec_version[6]size[8,5]"
OK = "button[1,3;3,1;ok;OK]"
BAR = "scrollbar[5,1;0.4,3;vertical;b;0]"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
)
SCROLL = "scroll_container[1,1;3,3;b;vertical]"


def whole(case):
    """A case that starts with `!` brings its own header."""
    return case[1:] if case.startswith("!") else HEAD + case


# `»` stands before the character that the one diagnostic must point at.
FAULTS = {
    ("error", "unescaped-semicolon"): [
        "label[1,1;a»;b]",
        "label[1,1;Hello, world»; bye]",
        "vertlabel[1,1;a»;b]",
        "textarea[1,1;4,2;n;;a»; b; c]",
        "field[1,1;4,1;n;Who»; why;x]",
        "pwdfield[1,1;4,1;n;a»;b]",
        "dropdown[1,1;4,0.8;d;a»;b,c;1]",
        "textlist[1,1;4,2;d;a»;b,c]",
        "dropdown[1,1;4,0.8;d;a,oak»;birch;1]",
        "table[1,1;4,2;d;a»;b,c;1]",
        "tabheader[0,0;t;a»;b,c;1]",
        "checkbox[1,1;c;Rest»; sail]",
        "hypertext[1,1;4,2;h;a &amp»; b]",
        "image_button[1,1;2,1;air.png;n;a»;b]",
        OK + "tooltip[ok;a»; b; c]",
    ],
    ("error", "unescaped-bracket"): [
        "button[1,1;3,1;a;[x»]]",
        "label[1,1;Smile :»]]",
        "field[1,1;3,1;n;Lab»]el;default]",
        "label[0.5,1;[a»] and [b] end]",
        "textlist[1,1;4,2;d;[admin»] Sam,Bob;1]",
    ],
    ("error", "trailing-backslash"): [
        "label[1,1;C:»\\]" + OK,
        "label[1,1;C:»\\]",
        "field[1,1;3,1;n;C:»\\;x]",
    ],
    ("warning", "trailing-backslash"): [
        "checkbox[1,1;c;C:»\\;true]",
        "textlist[1,1;4,2;d;a,b»\\;2]",
    ],
    ("error", "missing-bracket"): [
        "!size[8,5»label[1,1;x]",
        "container[1,1»label[0,0;Hi]container_end[]",
        "container[1,1]label[0,0;Hi»container_end[]",
        "style[ok;bgcolor=red»" + OK,
        "image[1,1;1,1;air.png»\n" + OK,
        "list[context;main;0,0;4,1;»" + OK,
        "»label1,1;Hi]" + OK,
    ],
    ("warning", "missing-bracket"): ["label[1,1;H»i\n"],
    ("error", "unknown-element"): [
        "label[1,1;Hi]»," + OK,
        "»-- the button\n" + OK,
        "»nil" + OK,
        "»buton[1,1;3,1;ok;OK]tooltip[ok;x]",
        "»contaner[1,1]container_end[]",
        "!»Size[8,5]position[0.5,0.5]label[1,1;x]",
    ],
    ("error", "wrong-separator"): [
        "!size[8»;5]label[1,1;x]",
        "!size[8,11»;true]",
        "button[0.5,0.5;2».5;b;Far too long for it]",
        "button[1»;1;3;1;ok;OK]",
        "button[1,1»,3,1;ok;OK]",
        "button[1».1;3,1;ok;OK]",
        "label[1,1»,Hi]",
        "list[context»,main;0,0;4,1;]",
        "style[ok»,bgcolor=red]" + OK,
    ],
    ("error", "decimal-comma"): [
        "!size[8»,5,6]",
        "label[0»,5,1,5;Hi]",
        "box[1,1;2,0»,8;red]",
        "container[0»,5,1]container_end[]",
        "scroll_container[1,1;3,3;b;vertical;0»,1]scroll_container_end[]" + BAR,
    ],
    ("error", "missing-parameter"): [
        "»textarea[1,1;4,2;n;Notes]",
        "»field[1,1;who;Name;]",
        "model[1,1;2,2;»a.b3d;air.png;0,0]",
    ],
    ("error", "surplus-parameter"): [
        "checkbox[1,1;»1,1;a;A;true]",
        "checkbox[1,1;»1,1;a;A]",
        "vertlabel[1,1;»1,3;A]",
        "field[1,3;3,1;c;C;;»false]",
        "button[1,1;3,1;a;A;»red.png]",
        "button[1,1;3,1;a;A»;]",
        "style[ok;border=false»;]" + OK,
        OK + "tooltip[ok;x»;;]",
    ],
    ("error", "parameter-count"): [
        "»tooltip[1,1;1,1;x;red]",
        "»button[1,1;3,1;ok]tooltip[ok;x]",
        "»dropdown[1,1;4,0.8;oak,birch;1]",
        "»image_button[1,1;2,1;air.png;n;a;true]",
        OK + "»tooltip[ok;a;#fff]",
        "!size[8,5]»label[1,1;5,1;x]",
    ],
    ("error", "bad-parameter"): [
        "container[»1]container_end[]",
        "button[0.5,0.5;»2.000000;b;B]",
        "animated_image[0,0;1,1;»dot:x,1]",
        "animated_image[»0;1,1;dot:2,1]",
        "!formspec_version[»6.0]size[8,5]label[1,1;x]",
    ],
    ("error", "bad-number"): [
        "label[»nil,1;Hi]",
        "field[»nil,1;4,0.8;a;Name;Sam]",
        "label[1,»inf;Hi]",
        "label[»1+2,1;Hi]",
        "list[context;main;1,1;»nan,1;]",
        "dropdown[1,1;4,0.8;d;a,b;»b]",
    ],
    ("warning", "bad-inventory-location"): ["list[context»;;1,1;4,1;]", "listring[context»;]"],
    ("warning", "unbound-name"): ["list[context;main;1,1;4,1;]listring[context;»mian]"],
    ("warning", "duplicate-name"): [
        "item_image_button[0,0;1,1;air;i;]item_image_button[2,0;1,1;ignore;»i;]"
    ],
    ("warning", "unknown-item"): [
        "item_image[0,0;1,1;»air.png]",
        "item_image_button[0,0;1,1;»air.png^[brighten;i;]",
    ],
    ("warning", "bad-option"): ["»scrollbaroptions[min=10;max=0]" + BAR],
    ("warning", "bad-tag-attribute"): [
        "hypertext[1,1;5,2;h;»<img name=air.png width=abc>]",
        "hypertext[1,1;5,2;h;»<action name=a url=example.org>x</action>]",
    ],
    ("warning", "bad-parameter"): ["button_url[1,1;3,1;u;Web;»example.org]"],
    ("warning", "negative-size"): ["button[1,1;»0,0;a;A]"],
    ("warning", "bad-number"): [
        "list[context;main;1,1;»4.5,1;]",
        "box[1,1;»2px,1;red]",
        "textlist[1,1;4,2;d;a,b;»nil]",
    ],
    ("error", "bad-color"): [
        "bgcolor[»#12345]",
        "listcolors[#000;»gren]",
        OK + "tooltip[ok;a;»redd;blue]",
        "style[ok;bgcolor=»#ff00g0]" + OK,
        "style_type[box;colors=red,»bleu]box[1,1;1,1;]",
        "tableoptions[color=»0xff0000]table[1,1;3,3;t;a;1]",
    ],
    ("warning", "bad-color"): [
        "tablecolumns[color;text]table[1,1;3,3;t;»rde,a;1]",
        "label[1,1;\x1b(c@»nil)Hi]",
    ],
    ("error", "bad-keyword"): ["checkbox[1,1;c;Rest;»True]", "scrollbar[5,1;1,3;»verticle;b;0]"],
    ("error", "bad-inventory-location"): [
        "list[»nodemeta:(1,2,3);main;0,0;4,1;]",
        "list[»player;main;0,0;4,1;]",
        "listring[»curent_player;main]",
    ],
    ("error", "header-order"): [
        "!label[1,1;x]»size[8,5]position[0,0]",
        "!size[8,5]anchor[0,0]»position[0,0]",
        "!formspec_version[6]no_prepend[]»size[8,5]label[1,1;x]",
    ],
    ("error", "unclosed-container"): [SCROLL + "»container[1,1]scroll_container_end[]" + BAR],
    ("error", "unmatched-container-end"): [
        SCROLL + "»container_end[]" + BAR,
        "container[1,1]»scroll_container_end[]",
    ],
    ("error", "malformed-texture"): [
        "style[ok;bgimg=blank.png^»[colorise:red]" + OK,
        "image_button[1,1;1,1;air.png;n;;false;true;»(air.png]",
        "tablecolumns[image,1=air.png^»[flip]table[1,1;3,3;t;1;1]",
        "model[0,0;3,3;m;a.b3d;[combine:16x16:0»,0=air.png:8,0=air.png;0,0]",
        "model[0,0;3,3;m;a.b3d;air.png,air.png^[sheet:2x2:0»,1]",
        "animated_image[1,1;2,2;»air.png^[sheet:4x1:%s,0:4,100]",
        "hypertext[1,1;5,2;h;»<img name=air.png^[flip>]",
    ],
    ("error", "malformed-hypertext"): [
        "hypertext[1,1;5,2;h;a\\, »<action>x</action>]",
        "hypertext[1,1;5,2;h;»<style color=red x</style>]",
    ],
    ("warning", "unbalanced-tag"): ["hypertext[1,1;5,2;h;x»</b>]"],
    ("warning", "unescaped-backslash"): [
        "label[1,1;a»\\nb]",
        "style[ok;bgimg=art»\\blank.png]" + OK,
        "hypertext[1,1;5,2;h;a »\\<b> b]",
    ],
    ("warning", "unescaped-comma"): [
        "dropdown[1,1;4,0.8;d;Rest», then sail,Fish;1]",
        "tabheader[0,0;t;Tools», misc,Food;1]",
        "textlist[1,1;4,2;d;1»,000 coins,Bob]",
        "textlist[1,1;4,2;d;Home 12»,4,-30,Mine]",
        "tablecolumns[text;text]table[1,1;4,2;t;a,b», c,d,e;1]",
    ],
    ("warning", "unbound-style"): [
        "style[»button;bgcolor=red]" + OK,
        "style_type[»ok;bgcolor=red]" + OK,
    ],
    ("warning", "style-too-late"): [OK + "»style_type[button;bgcolor=red]"],
    ("warning", "wrong-order"): [
        "table[1,1;4,2;t;a,b;1]»tablecolumns[text;text]",
        BAR + "»scrollbaroptions[max=5]",
        "»tooltip[i;Hi]item_image_button[1,1;1,1;air;i;]",
    ],
    ("warning", "missing-scrollbar"): [
        "scroll_container[1,1;3,3;»c;vertical]scroll_container_end[]" + BAR,
        SCROLL + "»scrollbar[2,0;0.4,3;vertical;b;0]scroll_container_end[]",
    ],
    ("warning", "unresolved-placeholder"): ["field[1,1;3,1;a;;Hi »${x}]"],
    ("warning", "missing-texture"): [
        "image[1,1;2,2;»textures/air.png]",
        "image[1,1;2,2;air.png^»boat]",
        "image[1,1;2,2;»Air.png]",
    ],
    ("warning", "covered-control"): [
        OK + "»button[3,3;3,1;b;B]",
        OK + "»image[0,0;8,5;air.png]",
        OK + "»image[0,0;8,5;blank.png^[noalpha]",
        OK + "»scroll_container[0,0;8,5;;vertical]scroll_container_end[]",
        "list[context;main;1,1;2,1;]»list[context;dst;1,1;2,1;]",
    ],
    ("warning", "outside-form"): [
        "»list[context;main;1,1;8,1;]",
        "container[7,0]»box[2,1;1,1;red]container_end[]",
        SCROLL + "»button[2,9;2,1;b2;]scroll_container_end[]" + BAR,
    ],
    ("warning", "clipped-text"): [
        "»checkbox[6,1;c;A very long label for it]",
        "»field[1,1;1,1;a;A very long label;]",
        "»item_image_button[1,1;1,1;default:stone;i;A very long label]",
        "style[ok;padding=78,0]»" + OK,
        "!formspec_version[9]size[8,5]»label[1,1;2,0.5;Many words that wrap to several lines]",
    ],
    ("warning", "newer-than-version"): [
        "»label[1,1;6,1;x]",
        "!formspec_version[3]size[8,5]dropdown[1,1;4,0.8;d;a,b;1;»true]",
        "style[ok:»focused;bgcolor=red]" + OK,
    ],
    ("error", "duration-in-seconds"): ["animated_image[1,1;2,2;dial:2,»0.25,0.5]"],
}
SOUND = [
    "!",
    "!size[8,7;]list[current_name;main;0,0;8,1;]",
    "!field[who;Name;]",
    "field[0,0;0,0;state;;3]button[0,0;0,0;default;]",
    "list[context;src;1,1;1,1;]listring[context;dst]listring[context;src2]",
    "scrollbaroptions[min=2000]scrollbaroptions[max=3000]" + BAR,
    "scrollbaroptions[max=-5]" + BAR,
    "tablecolumns[color;text]table[1,1;3,3;t;,a,red,b;1]",
    "!size[8,5]" + OK + "box[0,0;8,5;red]",
    "button[1e-05, 1;3.,1;ok;Yes, please]",
    "label[0.5,1;Use the box[1 to start]",
    "label[0.5,1;Write container_end[\\] last]",
    "list[context;main;1,1;2.0,1.0;]",
    "dropdown[1,1;4,0.8;d;a, b, c;1]",
    "tablecolumns[text;text;text]table[1,1;6,3;t;Team 1,10,20,Team 2,0,5;1]",
    "textarea[1,1;4,2;n;;${text}]",
    "hypertext[1,1;5,2;h;a < b \\\\<i>]",
    "tooltip[ok;Early]" + OK,
    "style_type[button;bgcolor=red]" + OK + "style_type[button;bgcolor=blue]",
    "style[ok,cancel;bgcolor=red]" + OK,
    "style[ok;noclip=true]button[-1,1;3,1;ok;OK]",
    OK + "image[1,3;1,1;air.png]",
    OK + "button[4,3;3,1;ok;OK]",
    "button[1,1;2,1;page;1]button[4,1;2,1;page;2]",
    "button_exit[1,1;3,1;quit;Close]",
    "item_image_button[0,0;1,1;air;i;]item_image_button[2,0;1,1;air 5;i;]",
    "item_image_button[0,0;1,1;air;i;]item_image_button[2,0;1,1;ignore;i;]tooltip[i;Pick]",
    "animated_image[1,1;2,2;air.png^[sheet:4x1:%s,0:3,100]",
    SCROLL + "button[0,9;2,1;far;Far]scroll_container_end[]" + BAR,
    SCROLL + "label[0,1;Fits]scroll_container_end[]",
    "image[1,1;2,2;boat.png]animated_image[4,1;2,2;dial:3,100]",
    "formspec_ast:centered_label[1,1;4,1;Hi]",
]


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, cases in FAULTS.items() for case in cases]
)
def test_one_fault_gives_one_diagnostic_at_its_character(kind, case):
    marked = whole(case)
    found = check(marked.replace("»", ""))
    assert [(d.severity, d.code, d.offset) for d in found] == [(*kind, marked.index("»"))]


@pytest.mark.parametrize("case", SOUND)
def test_what_works_is_left_alone(case):
    assert check(whole(case)) == []


def test_all_faults_are_found_at_once_even_in_a_swallowed_element():
    form = HEAD + "label[1,1;a;b]label[1,2;Hibutton[1,3;3,1;quit;OK]box[5,1;1,1;gren]"
    assert [(each.code, each.offset) for each in check(form)] == [
        ("unescaped-semicolon", form.index(";b]")),
        ("missing-bracket", form.index("button")),
        ("reserved-name", form.index("quit")),
        ("bad-color", form.index("gren")),
    ]


def test_render_names_causes_and_gives_no_advice():
    form = HEAD + "label[1,1;a;b]button[7,3;3,1;quit;OK]image[1,2;1,1;boat.png]"
    assert [d.code for d in animate(form).diagnostics] == ["unescaped-semicolon", "missing-texture"]


@pytest.mark.parametrize(
    ("feature", "first"),  # as the engine's sources have it at each release
    [
        ("background9[0,0;1,1;air.png;true;4]", 1),
        ("hypertext[1,1;3,3;h;Hi]", 2),
        ("style[ok:hovered;bgcolor=red]" + OK, 3),
        ("set_focus[ok]" + OK, 4),
        ("style[ok;font_size=20]" + OK, 4),
        ("model[1,1;2,2;m;a.b3d;air.png;0,0;false;true;0,9;30]", 5),
        ("image[1,1;1,1;air.png^[hsl:20]", 8),
        ("button_url[1,1;3,1;u;Web;https://example.org]", 9),
        ("bgcolor[red;both]", 2),
        ("style_type[*;noclip=true]" + OK, 3),
        ("box[1,1;1,1;red#8]", 5),
        ("style[ok;bgcolor=rebeccapurple]" + OK, 6),
        (f"image[1,1;1,1;[png:{PIXEL}^[hsl:20]", 8),
        ("hypertext[1,1;3,3;h;<action name=a url=https://example.org>x</action>]", 9),
        ('hypertext[1,1;3,3;h;<style color="red">x</style>]', 9),
        ("model[1,1;2,2;m;a.gltf;air.png]", 10),
        ("model[1,1;2,2;m;a.glb;air.png]", 10),
        ("model[1,1;2,2;m;a.b3d;air.png;0,0;false;true;0.25,9;30]", 13),
    ],
)
def test_the_first_client_of_a_feature(feature, first):
    form = "size[8,5]" + feature
    assert check(form, client=f"5.{first}", select="newer-than-client") == []
    assert check(form, client=f"5.{first - 1}", select="newer-than-client")


def test_step_interpolation_came_one_release_after_gltf(tmp_path):
    (tmp_path / "a.gltf").write_text('{"animations": [{"samplers": [{"interpolation": "STEP"}]}]}')
    form, given = HEAD + "model[1,1;2,2;m;a.gltf;air.png]", {"select": "newer-than-client"}
    assert check(form, client="5.10", media=tmp_path, **given)
    assert not check(form, client="5.11", media=tmp_path, **given)


@pytest.mark.parametrize("form", ["size[8,11;true]", "size[8,11;false]", "size[8,11;5]"])
def test_a_size_with_too_much_is_not_said_to_be_dropped(form):
    (found,) = check(form)
    assert "drop" not in found.message
    assert "size[size]" not in found.help


def test_layout_depends_on_the_window_and_the_language(tmp_path):
    (tmp_path / "mod.conf").write_text("name = sea")
    (tmp_path / "locale").mkdir()
    (tmp_path / "locale/sea.de.tr").write_text("# textdomain: sea\nSail=Segel setzen und ablegen\n")
    form = HEAD + "button[1,1;1.2,1;go;\x1b(T@sea)Sail\x1bE]"
    assert check(form, media=tmp_path) == []
    assert [d.code for d in check(form, media=tmp_path, language="de")] == ["clipped-text"]
    assert [d.code for d in check(form, window="160x120")] == ["clipped-text"]


def test_media_counts_only_where_there_is_some(tmp_path):
    path = tmp_path / "form.formspec"
    path.write_text(HEAD + "style[ok;bgimg_pressed=boat.png]" + OK)
    Image.new("RGB", (4, 4)).save(tmp_path / "form.png")  # its picture is no texture
    assert check(path) == []
    Image.new("RGB", (4, 4)).save(tmp_path / "raft.png")
    assert [each.code for each in check(path)] == ["missing-texture"]


def test_the_prepends_faults_are_notes():
    found = check("", prepend="lable[0,0;x]container[1,1]") + check(HEAD, prepend="box[0;0]")
    assert found
    assert {each.severity for each in found if "prepend" in each.message} == {"note"}
    assert {each.severity for each in found} == {"note"}


def test_a_missing_strip_whose_frames_are_files_points_to_the_mod_dialect(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "gear_1.png")
    form = HEAD + "animated_image[0,0;1,1;a;gear;4;100]"
    found = check(form, media=tmp_path) + animate(form, media=tmp_path).diagnostics
    assert [d.help.rpartition(" ")[2] for d in found] == ["animated_image[0,0;1,1;gear:4,100]"] * 2


@pytest.mark.parametrize(
    "texture", ["[fill:8193x8193:red", "air.png^([combine:8193x8193)", "air.png^[resize:8193x8193"]
)
def test_a_texture_that_render_refuses_does_not_pass(texture):
    with pytest.raises(LimitError, match="8193x8193 is past the limit"):
        check(f"{HEAD}image[0,0;1,1;{texture}]")


def test_a_huge_fill_on_a_small_image_is_clipped():
    assert check(HEAD + "image[0,0;1,1;air.png^[fill:8193x8193:red]") == []

"""Editing a .formspec file, over HTTP. In these forms a real unit is 53 pixels."""

import json
import random
import re

import pytest
from preview_tab import JSON, Tab, request

import formspec_anim
from formspec_anim.form.elements.registry import BUILT_IN
from formspec_anim.preview.editor.palette import EXAMPLES
from formspec_anim.preview.editor.starters import STARTERS

REAL, LEGACY = "formspec_version[6]size[10,8]", "size[10,8]"
PLACED = [
    *("button[2,2;2,1;a;A]", "field[2,2;2,1;a;;]", "textarea[2,2;2,2;a;;]", "label[2,2;A]"),
    *("list[current_player;main;2,2;2,2]", "box[2,2;2,1;red]", "image[2,2;2,1;lamp_1.png]"),
    *("checkbox[2,2;a;A]", "dropdown[2,2;2;a;A;1]", "tabheader[2,2;a;A;1]", "vertlabel[2,2;A]"),
    *("background[2,2;2,1;lamp_1.png]", "image_button[2,2;2,1;lamp_1.png;a;]"),
]
AROUND = ["{}", "container[0.3,0.7]{}container_end[]"]
AROUND += ["scroll_container[1,1;8,6;bar;vertical]{}scroll_container_end[]"]


@pytest.fixture
def opened(serve, form):
    def opened(text):
        form.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Tab(serve(form))

    return opened


@pytest.mark.parametrize("head", [REAL, LEGACY, f"{LEGACY}label[0,0;]real_coordinates[true]"])
def test_every_kind_of_element_lands_where_it_is_dropped(opened, form, head):
    chance = random.Random(1)
    text = "".join(around.format(each) for each in PLACED for around in AROUND)
    tab = opened(head + text)
    for number, element in enumerate(tab.parts["form"]["elements"]):
        if element["source"] not in PLACED:
            continue
        x, y = chance.randint(-60, 60), chance.randint(-60, 60)
        before = tab.parts["boxes"][str(number)][0]
        tab.edit("drag", elements=[number], x=x, y=y)
        wanted = [edge + shift for edge, shift in zip(before, (x, y, x, y), strict=True)]
        assert tab.parts["boxes"][str(number)][0] == pytest.approx(wanted, abs=1), element
    assert not re.search(r"\.\d{3}", form.read_text())


@pytest.mark.parametrize("head", [REAL, LEGACY])
@pytest.mark.parametrize("kind", ["box", "image", "textarea", "image_button"])
def test_a_resize_moves_only_the_edges_that_are_held(opened, head, kind):
    tab = opened(head + next(each for each in PLACED if each.startswith(f"{kind}[")))
    left, top, right, bottom = tab.box(kind)
    tab.edit("drag", kind, x=31, y=17, grip=["right", "bottom"])
    tab.edit("drag", kind, x=-23, y=-41, grip=["left", "top"])
    assert tab.box(kind) == pytest.approx([left - 23, top - 41, right + 31, bottom + 17], abs=1)


def test_grips_are_offered_only_where_they_work(opened):
    tab = opened(f"{LEGACY}button[1,1;2,1;a;A]label[1,3;A]background[0,0;1,1;lamp_1.png;true]")
    grips = [tab.details(each)["grips"] for each in ("button", "label", "background", "size")]
    assert grips == [["left", "right"], [], [], ["bottom", "right"]]


@pytest.mark.parametrize(
    ("body", "chosen", "asked", "wanted"),
    [
        ("box[1.00,1;2,1;red]", "box", {"y": 30, "step": 0.25}, "box[1.00,1.5;2,1;red]"),
        (
            "box[0.375,4;2,1;red]image[3,1;1,1;a.png]",
            "image",
            {"x": -137, "step": 0.1, "reach": 4},
            "box[0.375,4;2,1;red]image[0.375,1;1,1;a.png]",
        ),
        ("list[a;b;1,1;2,2]", "list", {"x": 125, "grip": ["right"]}, "list[a;b;1,1;4,2]"),
        ("list[a;b;3,1;2,2]", "list", {"x": -70, "grip": ["left"]}, "list[a;b;1.75,1;3,2]"),
        ("box[1,1;2,1;red]", "box", {"x": -900, "grip": ["right"]}, "box[1,1;0.05,1;red]"),
        (
            "container[1,1]box[0,0;1,1;red]container_end[]",
            "container box",
            {"x": 53},
            "container[2,1]box[0,0;1,1;red]container_end[]",
        ),
        (
            "box[1,1;1,1;red]image[2.375,3;1,1;a.png]",
            "box image",
            {"x": 25, "step": 0.5},
            "box[1.5,1;1,1;red]image[2.875,3;1,1;a.png]",
        ),
    ],
)
def test_the_numbers_are_those_of_a_person(opened, form, body, chosen, asked, wanted):
    opened(REAL + body).edit("drag", *chosen.split(), **asked)
    assert form.read_text() == REAL + wanted


def test_a_drag_is_drawn_but_not_saved(opened, form):
    tab = opened(text := f"{REAL}box[0,0;1,1;#ff0000ff]box[4.5,7;1,1;blue]")
    tab.sync(drag=tab.selection("box") | {"x": 236, "y": 185, "step": 0.1, "reach": 4})
    assert (tab.middle, form.read_text()) == ((255, 0, 0, 255), text)
    assert tab.parts["draft"]["source"] == "box[4.5,3.5;1,1;#ff0000ff]"
    assert len(tab.parts["draft"]["guides"]) == 2


def test_the_form_is_resized_nudged_aligned_and_spaced(opened, form):
    tab = opened(f"{REAL}box[1,1;1,1;red]box[2,3;2,1;green]box[8,5;1,1;blue]")
    tab.edit("drag", "size", x=53, y=-26, grip=["right", "bottom"], step=0.5)
    tab.edit("distribute", "red", "green", "blue")
    tab.edit("align", "green", "blue", side="bottom")
    tab.edit("align", "red", side="middle")
    tab.edit("nudge", "blue", x=2, step=0.25)
    tab.edit("nudge", "blue", y=-1, resizing=True)
    wanted = "size[11,7.5]box[1,3.25;1,1;red]box[4,5;2,1;green]box[8.5,5;1,0.98;blue]"
    assert form.read_text() == f"formspec_version[6]{wanted}"


def test_whole_elements_keep_to_their_lines(opened, form):
    tab = opened(
        f"{REAL}\ncontainer[1,1]\n  button[0,0;2,1;go;Go]\ncontainer_end[]\nlabel[1,7;A]\n"
    )

    def lines():
        return form.read_text().split("\n")[1:-1]

    assert tab.edit("duplicate", "button")["selected"] == [4]
    assert lines()[1:3] == ["  button[0,0;2,1;go;Go]", "  button[0.25,0.25;2,1;go2;Go]"]
    assert tab.edit("reorder", "go2", places=-5)["selected"] == [3]
    assert lines()[1:3] == ["  button[0.25,0.25;2,1;go2;Go]", "  button[0,0;2,1;go;Go]"]
    tab.edit("add", "container[", name="checkbox")
    assert re.fullmatch(r"  checkbox\[[\d.,]+;checkbox;Option;false\]", lines()[3])
    tab.edit("reorder", "container[", places=1)
    assert lines()[:2] == ["label[1,7;A]", "container[1,1]"]
    tab.edit("delete", "container[")
    assert form.read_text() == f"{REAL}\nlabel[1,7;A]\n"


def test_each_element_of_the_palette_is_read_by_the_client(opened, form):
    assert BUILT_IN - set(EXAMPLES) == {
        *("container_end", "scroll_container_end", "invsize", "formspec_ast:centered_label")
    }
    tab = opened("label[0,0;A]")
    for name in "size", "formspec_version", *sorted(set(EXAMPLES) - {"size", "formspec_version"}):
        selected = tab.edit("add", name=name)["selected"]
        assert tab.parts["form"]["elements"][selected[0]]["type"] == name
        errors = {e["code"] for e in tab.parts["form"]["diagnostics"] if e["severity"] == "error"}
        assert not errors & {"header-order", "parameter-count", "bad-parameter"}, name
        if name not in ("size", "formspec_version"):
            tab.edit("undo")
    assert all(each["about"] for each in tab.call("/ask", about="palette"))
    assert "already" in tab.edit("add", name="size", status=422)


def test_parameters(opened, form):
    tab = opened(f"{REAL}image_button[1,1;2,1;a.png;go;A\\, B]")
    inputs = {each["label"]: each for each in tab.details("image_")["inputs"]}
    assert list(inputs)[:7] == ["x", "y", "width", "height", "texture", "name", "label"]
    assert (inputs["label"]["value"], inputs["noclip"]["choices"]) == ("A, B", ["true", "false"])
    for label, value in ("x", "1,5"), ("label", "[a;b]"), ("noclip", "true"):
        tab.edit("set", "image_", label=label, value=value)
    wanted = rf"{REAL}image_button[1.5,1;2,1;a.png;go;\[a\;b\];true;true]"
    for label, value in ("x", "wide"), ("x", ""), ("name", "a;b"), ("name", "a\\"), ("name", "a]"):
        assert label in tab.edit("set", "image_", label=label, value=value, status=422)
    assert "not complete" in tab.edit("source", "image_", value="label[1,1;", status=422)
    assert form.read_text() == wanted
    found = tab.call("/ask", about="textures", filter="2 lamp")
    assert [name for name, _ in found["textures"]] == ["lamp_2.png"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ends", [("\r\n", "\n", "\r\n"), ("\r", "\r", "\r")])
def test_only_the_edited_bytes_change_and_undo_restores_them(opened, form, encoding, ends):
    text = "{3}{0}label[1,1;é😀]{1}box[1,2;1,1;red]{2}".format(*ends, REAL)
    tab = opened(before := text.encode(encoding))
    tab.edit("nudge", "box", y=1, step=0.5)
    tab.edit("duplicate", "box")
    after = text.replace("2;1,1;red]", f"2.5;1,1;red]{ends[0]}box[1.25,2.75;1,1;red]")
    for action, wanted in ("undo", before), ("redo", after.encode(encoding)):
        for _ in range(2):
            tab.edit(action)
        assert form.read_bytes() == wanted


def test_a_file_that_has_changed_is_left_alone(opened, form):
    tab = opened(f"{REAL}box[1,2;1,1;red]")
    tab.edit("nudge", "box", x=1, step=1)
    stale = tab.selection("box")
    form.write_text(theirs := f"{REAL}label[1,1;Mine]box[2,2;1,1;red]")
    for _ in "before the page has heard of it", "and after":
        assert "changed meanwhile" in tab.call("/edit", 409, action="delete", **stale)
        tab.until(lambda: "Mine" in json.dumps(tab.parts["form"]))
    assert "saved elsewhere" in tab.edit("undo", status=422)
    assert form.read_text() == theirs


def test_it_writes_only_for_its_page_and_only_what_it_previews(opened, form):
    (other := form.with_name("b.formspec")).write_text(text := f"{REAL}box[1,2;1,1;red]")
    tab = opened(text)
    asked = json.dumps(tab.asked | tab.selection("box") | {"action": "delete"})
    for path in "/edit", "/new", "/play":
        for origin in {}, {"Origin": "http://127.0.0.1:1"}:
            assert request(tab.server, "POST", path, asked, JSON | origin)[0].status == 403
    tab.edit("delete", "box", file=other.name, status=404)
    for name in "../up", "b", "", "nul", "a/b":
        tab.call("/new", 422, name=name, starter="chest")
    for bad in {"elements": [9]}, {"elements": []}, {"grip": ["up"]}, {"step": -1}, {"x": "1"}:
        tab.edit("drag", "box", **bad, status=400)
    assert form.read_text() == other.read_text() == text
    assert len(list(form.parent.parent.rglob("*.formspec"))) == 2


def test_a_pasted_string_is_not_edited(opened):
    tab = opened(f'"{REAL}box[1,2;1,1;red]"')
    assert "pasted" in tab.edit("delete", "box", status=422)


@pytest.mark.parametrize("starter", STARTERS)
def test_a_starter_has_no_fault_and_its_lua_gives_the_same_form(serve, form, starter):
    pytest.importorskip("lupa")
    form.write_text(REAL)
    tab = Tab(serve(form))
    tab.asked["file"] = tab.call("/new", name="new", starter=starter)
    tab.sync()
    assert formspec_anim.check(new := form.with_name("new.formspec")) == []
    tab.edit("add", name="label")
    tab.edit("set", "Text", label="text", value='"50%" \\ [é]\nmore')
    code = tab.call("/ask", about="lua") + "return formspec"
    (lua := form.with_name("new.lua")).write_text(code, "utf-8")
    assert formspec_anim.render(lua).tobytes() == formspec_anim.render(new).tobytes()

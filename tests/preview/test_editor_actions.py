"""The editor's actions, with no server. In these forms a real unit is 53 pixels."""

import pytest

from formspec_anim.base import guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.form import lay_out
from formspec_anim.load import load
from formspec_anim.lua.change.saving import ConflictError, replace
from formspec_anim.preview.editor import saving, snapping
from formspec_anim.preview.editor.editor import Editor, revision_of
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.editor.numbers import shortest, spelled
from formspec_anim.preview.editor.places import PlainPlaces
from formspec_anim.preview.editor.starters import as_lua, create
from formspec_anim.project.options import Options

HEAD = "formspec_version[6]size[10,8]"
A, B, C = "box[1,1;1,1;red]", "box[3,3;2,2;green]", "box[7,6;1,1;blue]"
SCROLL = "scroll_container[5,4;4,3;bar;vertical]{}scroll_container_end[]"


class Opened:
    """A file in the editor. The methods take elements by a piece of their text."""

    def __init__(self, path, text):
        path.write_bytes(text.encode())
        self.path, self.form = path, lay_out(*load(path, Options()).forms[0][:2])
        self.measured = MeasuredForm(self.form, self.form.layout.state)
        self.editor = Editor(self.measured, PlainPlaces(path, {path: text.encode()}))

    def request(self, chosen, **more):
        texts = [each.node.text for each in self.measured.elements]
        numbers = [[word in text for text in texts].index(True) for word in chosen.split()]
        return {"revision": revision_of(self.form), "elements": numbers, **more}

    def do(self, action, chosen, **more):
        request = self.request(chosen, action=action, **more)
        self.answer, _ = self.editor.save(request, saving.History())
        return self.path.read_bytes().decode()


@pytest.fixture
def opened(tmp_path):
    return lambda body, head=HEAD: Opened(tmp_path / "a.formspec", head + body)


@pytest.mark.parametrize(
    ("sides", "shift", "wanted"),
    [
        ([0], 96, 100),  # just in reach
        ([0], 95, None),
        ([0], 104, 100),
        ([0], 139, 140),  # the near edge meets a far edge
        ([0], 120, None),  # an edge does not meet a middle
        ([1], 114, 115),
        ([1], 95, None),  # nor a middle an edge
        ([2], 91, 90),
        ([0, 1, 2], 129, 130),
    ],
)
def test_a_side_is_pulled_to_the_nearest_line_in_reach(sides, shift, wanted):
    pulled = snapping.pull([Rect(100, 50, 140, 70)], Rect(0, 0, 10, 10), 0, sides, shift, 4)
    assert (pulled and pulled[0]) == wanted


def test_a_guide_spans_both_boxes_and_prefers_edges_of_one_kind():
    box, other, touching = Rect(0, 0, 10, 10), Rect(100, 50, 140, 70), Rect(60, 20, 100, 30)
    assert snapping.pull([touching, other], box, 0, [0], 99, 4) == (100, Rect(100, 0, 100, 70))
    assert snapping.pull([other], box, 1, [0], 49, 4) == (50, Rect(0, 50, 140, 50))
    assert snapping.pull([], box, 0, [0], 0, 4) is None


def test_neighbours_are_what_shows_and_stays(opened):
    hidden = "box[0,20;1,1;black]"
    page = opened(f"container[1,1]{A}{B}container_end[]{C}{hidden}")
    assert sorted(snapping.neighbours(page.measured, [2])) == [1, 6]
    assert sorted(snapping.neighbours(page.measured, [3])) == [1, 4, 6]


SNAP = {"step": 0.5, "reach": 4}
ODD = "box[4.123,4.321;2.222,1;green]"


@pytest.mark.parametrize(
    ("other", "asked", "wanted"),
    [
        (ODD, {"x": 164}, "4.123,1;1,1"),
        (ODD, {"x": 114}, "3.123,1;1,1"),
        (ODD, {"x": 197}, "4.734,1;1,1"),
        (ODD, {"x": 284}, "6.345,1;1,1"),
        (ODD, {"y": 175}, "1,4.321;1,1"),
        (ODD, {"x": 114, "grip": ["right"]}, "1,1;3.123,1"),
        ("box[0.321,6;5,1;blue]", {"x": -35, "grip": ["left"]}, "0.321,1;1.679,1"),
        (f"container[1,0]{ODD}container_end[]", {"x": 217}, "5.123,1;1,1"),
        ("list[current_player;main;2.111,4;2,1]", {"x": 178}, "4.361,1;1,1"),
        ("", {"x": 30, "y": 2}, "1.5,1;1,1"),
        ("", {"x": 10, "y": 2, "step": 0}, "1.2,1;1,1"),
        ("", {"y": 3, "step": 0}, "1,1.06;1,1"),
        ("", {"x": 900, "grip": ["left"], "reach": 0}, "1.95,1;0.05,1"),
    ],
)
def test_a_drag_takes_a_neighbours_own_number_or_a_step_of_the_grid(opened, other, asked, wanted):
    text = opened(A + other).do("drag", "red", **SNAP | asked)
    assert text == f"{HEAD}box[{wanted};red]{other}"


def test_neighbours_lines_are_in_the_units_of_the_dragged_elements_container(opened):
    page = opened(f"container[1,0]{A}container_end[]list[current_player;main;2,4;2,1]label[7,1;A]")
    # The form has no position, two slots and a gap are 2.25 wide, and a label has no width.
    assert snapping.written_lines(page.measured, 3, 0) == {-1, 4, 9} | {1, 2.125, 3.25} | {6}


def test_a_draft_shows_the_first_dragged_element_and_saves_nothing(opened):
    page = opened(A + B)
    draft = page.editor.draft(page.request("green red", x=53))
    assert (draft.source, draft.note) == ("box[4,3;2,2;green]", "")
    assert page.path.read_text() == HEAD + A + B


@pytest.mark.parametrize(
    ("body", "grips"),
    [
        (A, "bottom left right top"),
        ("dropdown[1,1;2;a;A;1]", "left right"),
        ("tabheader[1,1;0.5;a;A;1]", ""),
        ("label[1,1;A]", ""),
    ],
)
def test_grips_are_on_the_edges_that_a_number_moves(opened, body, grips):
    page = opened(body)
    assert page.editor.details(page.request(body))["grips"] == grips.split()


def test_a_flag_offers_its_two_values_and_plain_text_is_not_locked(opened):
    page = opened("checkbox[1,1;a;A;true]")
    inputs = page.editor.details(page.request("check"))["inputs"]
    assert [each["choices"] for each in inputs] == [(), (), (), (), ("true", "false")]
    assert not any(each["locked"] for each in inputs)


def test_a_wide_box_meets_a_neighbour_with_its_far_edge(opened):
    text = opened(f"box[1,1;2,1;red]{ODD}").do("drag", "red", x=60, **SNAP)
    assert "box[2.123,1;2,1;red]" in text


def test_legacy_and_real_elements_move_by_the_same_pixels(opened):
    page = opened(f"{A}real_coordinates[true]{B}{SCROLL.format('')}", head="size[10,8]")
    moved = opened(page.do("drag", "red green scroll", x=75, y=-31), head="")
    for number in 1, 3, 4:
        wanted = page.measured.boxes[number].whole.moved(75, -31)
        assert moved.measured.boxes[number].whole == pytest.approx(wanted, abs=1)


def test_a_lever_has_the_exact_unit_and_a_list_counts_slots(opened):
    measured = opened(f"{A}{SCROLL.format('')}", head="size[10,8]").measured
    units, levers = measured.form.layout.grid.units, measured.levers([1, 2])
    assert tuple(lever.pixels for lever in levers[1][0].values()) == units.spacing
    assert (measured.grid(1).real, measured.grid(2).real) == (False, True)
    columns = opened("list[current_player;main;1,1;2,2]").measured.levers([2])[2][1][0]
    assert (columns.pixels, columns.whole) == (pytest.approx(53 * 1.25, abs=0.3), True)


def test_labels_are_spaced_although_they_have_no_size(opened):
    page = opened("label[1,1;A]label[1,2;B]label[1,5;C]")
    assert "label[1,3;B]" in page.do("distribute", "A] B] C]", down=True)


def test_a_drag_of_no_pixels_is_no_edit(opened):
    page = opened(A)
    assert (page.do("drag", "red"), page.answer) == (HEAD + A, {"selected": [2]})


def test_the_form_does_not_snap_to_its_content(opened):
    page = opened("box[1,1;7.123,1;red]")
    assert "size[8,8]" in page.do("drag", "size", x=-100, grip=["right"], **SNAP)


@pytest.mark.parametrize(
    ("action", "chosen", "asked", "wanted"),
    [
        ("align", "red green", {"side": "left"}, "1,1 1,3 7,6"),
        ("align", "red green", {"side": "right"}, "4,1 3,3 7,6"),
        ("align", "red green", {"side": "top"}, "1,1 3,1 7,6"),
        ("align", "green blue", {"side": "bottom"}, "1,1 3,5 7,6"),
        ("align", "green", {"side": "center"}, "1,1 4,3 7,6"),
        ("align", "red", {"side": "middle"}, "1,3.5 3,3 7,6"),
        ("distribute", "blue red green", {}, "1,1 3.5,3 7,6"),
        ("distribute", "blue red green", {"down": True}, "1,1 3,3 7,6"),
        ("nudge", "red blue", {"x": 1, "y": -2, "step": 0.25}, "1.25,0.5 3,3 7.25,5.5"),
        ("nudge", "red", {"x": 1}, "1.02,1 3,3 7,6"),
    ],
)
def test_arranging(opened, action, chosen, asked, wanted):
    text = opened(A + B + C).do(action, chosen, **asked)
    places = [box.split(";")[0] for box in text.split("box[")[1:]]
    numbers = [float(each) for place in places for each in place.split(",")]
    assert numbers == pytest.approx([*map(float, wanted.replace(",", " ").split())], abs=0.011)


def test_a_list_is_resized_by_whole_slots_and_keeps_one(opened):
    page = opened("list[a;b;1,1;2,2]")
    assert page.do("nudge", "list", x=1, y=-5, step=0.25, resizing=True).endswith("1,1;3,1]")


@pytest.mark.parametrize(
    ("chosen", "places", "wanted", "selected"),
    [
        ("red", 1, B + A + C, [3]),
        ("red", 9, B + C + A, [4]),
        ("blue", -1, A + C + B, [3]),
        ("red green", 1, C + A + B, [3, 4]),
        ("green blue", -1, B + C + A, [2, 3]),
        ("red", -1, A + B + C, [2]),
        ("red blue", 1, B + A + C, [3, 4]),
        ("red blue", -1, A + C + B, [2, 3]),
    ],
)
def test_reordering(opened, chosen, places, wanted, selected):
    page = opened(A + B + C)
    assert page.do("reorder", chosen, places=places) == HEAD + wanted
    assert page.answer["selected"] == selected


def test_the_first_copy_of_a_name_is_number_two(opened):
    assert opened("button[1,1;1,1;go;X]").do("duplicate", "X").endswith(";go2;X]")


def test_copies_get_names_of_their_own_and_are_selected(opened):
    page = opened("button[1,1;1,1;b2;X]button[1,3;1,1;b;Y]")
    assert page.do("duplicate", "X Y") == (
        f"{HEAD}button[1,1;1,1;b2;X]button[1.25,1.25;1,1;b3;X]"
        "button[1,3;1,1;b;Y]button[1.25,3.25;1,1;b4;Y]"
    )
    assert page.answer["selected"] == [3, 5]


@pytest.mark.parametrize(
    ("text", "chosen", "wanted"),
    [
        (f"{A}\n  {B}\n{C}", "green", f"{A}\n{C}"),
        (f"{A}\n{B} {C}", "green", f"{A}\n {C}"),
        (f"{A}\n{B}{C}", "green blue", A),
        (f"{A} \n{B}", "red", B),
        (f"{A}\n\n{B}\n{C}", "green", f"{A}\n\n{C}"),
        (f"{A}container[1,1]{B}{C}", "container", A),  # it is never closed
    ],
)
def test_deleting_takes_a_line_only_if_it_becomes_empty(opened, text, chosen, wanted):
    assert opened(text, head="").do("delete", chosen) == wanted


EMPTY = "container[1,1]{}container_end[]"
BAR, NEW = "box[0,0;1,1;red]", "box[{};3,1;#00000080]"


@pytest.mark.parametrize(
    ("body", "chosen", "name", "wanted"),
    [
        ("", "", "box", NEW.format("0.5,0.5")),
        (A + C, "red", "box", A + NEW.format("2.5,0.5") + C),
        ("box[0,0;10,1;red]", "", "box", "box[0,0;10,1;red]" + NEW.format("0.5,1.5")),
        ("box[0,0;10,8;red]", "", "box", "box[0,0;10,8;red]" + NEW.format("0.5,0.5")),
        (SCROLL.format(BAR), "scroll", "box", SCROLL.format(BAR + NEW.format("0.5,1.5"))),
        ("box[0,0;0.6,8;red]", "", "box", "box[0,0;0.6,8;red]" + NEW.format("1,0.5")),
        (EMPTY.format(""), "container", "box", EMPTY.format(NEW.format("0.5,0.5"))),
        (EMPTY.format(A), "_end", "listring", EMPTY.format(A) + "listring[]"),
        (A + B, "green", "set_focus", f"{A}set_focus[field]{B}"),
        (A + B, "", "set_focus", f"set_focus[field]{A}{B}"),
        (f"anchor[0,0]{A}", "red", "position", f"position[0.5,0.5]anchor[0,0]{A}"),
    ],
)
def test_a_new_element_goes_where_it_works_and_covers_nothing(opened, body, chosen, name, wanted):
    assert opened(body).do("add", chosen, name=name) == HEAD + wanted


@pytest.mark.parametrize(
    ("body", "action", "chosen", "asked", "complaint"),
    [
        (A + B, "distribute", "red green", {}, "three elements"),
        (A, "duplicate", "size", {}, "header"),
        (A, "delete", "version size red", {}, "at least one"),
        (
            f"{A}container[0,0]{B}container_end[]",
            "reorder",
            "red green",
            {"places": 1},
            "different",
        ),
        ("label[1,1;A]", "nudge", "label", {"resizing": True}, "no size"),
        ("label[1,1;A", "add", "label", {"name": "box"}, "not closed"),
        (A, "nudge", "red", {"step": 11}, "out of range"),
        (A, "delete", "", {"elements": [3]}, "no such element"),
        (A, "delete", "", {"elements": [-1]}, "no such element"),
        (A, "delete", "red", {"revision": "old"}, "changed meanwhile"),
        (A, "set", "red", {"label": "x", "value": ""}, "must be a number"),
        ("list[a;b;1,1;2,2;0]", "set", "list", {"label": "start", "value": "x"}, "be a number"),
        (A, "source", "red", {"value": " "}, "not complete"),
        (A, "source", "red", {"value": f"{B}label[1,1;"}, "not complete"),
        ("dropdown[1,1;2;a;A;1]", "set", "drop", {"label": "name", "value": "a;b"}, "backslash"),
        ("list[a;b;1,1;2,2]", "set", "list", {"label": "rows", "value": "-1"}, "not negative$"),
    ],
)
def test_a_refused_action_writes_nothing(opened, body, action, chosen, asked, complaint):
    page = opened(body)
    with pytest.raises(FormspecError, match=complaint):
        page.do(action, chosen, **asked)
    assert page.path.read_text() == HEAD + body


@pytest.mark.parametrize(
    ("body", "label", "value", "wanted"),
    [
        ("label[ 1 , 2 ;A]", "y", "3", "label[ 1 , 3 ;A]"),
        ("label[1,1;\x1b(T@m)A\x1bE]", "text", "B", "label[1,1;\x1b(T@m)B\x1bE]"),
        ("label[1,1;a,b]", "text", "a,b", "label[1,1;a,b]"),
        ("image[1,1;1,1;a]", "texture", "a^[b:1,2;]", r"image[1,1;1,1;a^[b:1,2\;\]]"),
        ("checkbox[1,1;a;A]", "selected", "true", "checkbox[1,1;a;A;true]"),
        ("checkbox[1,1;a;A]", "selected", "", "checkbox[1,1;a;A]"),
        ("style[a;b=1;c=2]", "properties", "d=3;e=4;f=5", "style[a;d=3;e=4;f=5]"),
        ("dropdown[1,1;2,1;a;A;1]", "height", "3", "dropdown[1,1;2,3;a;A;1]"),
        ("list[a;b;1,1;2,2]", "rows", "3", "list[a;b;1,1;2,3]"),
    ],
)
def test_setting_a_parameter_changes_only_it(opened, body, label, value, wanted):
    assert opened(body).do("set", body[:4], label=label, value=value) == HEAD + wanted


@pytest.mark.parametrize(
    ("before", "chosen", "name", "wanted"),
    [
        ("size[8,6]\n{A}", "", "formspec_version", "formspec_version[6]\nsize[8,6]\n{A}"),
        ("size[8,6]\n{A}", "", "anchor", "size[8,6]\nanchor[0.5,0.5]\n{A}"),
        ("size[8,6]\n {A}\n  {B}", "red", "listring", "size[8,6]\n {A}\n listring[]\n  {B}"),
    ],
)
def test_a_new_element_gets_a_line_like_its_neighbours(opened, before, chosen, name, wanted):
    page = opened(before.format(A=A, B=B), head="")
    assert page.do("add", chosen, name=name) == wanted.format(A=A, B=B)


def test_a_nudge_keeps_four_decimals(opened):
    assert "[2.1234,1;" in opened("box[1.1234,1;1,1;red]").do("nudge", "red", x=1, step=1)


def test_a_file_is_saved_although_it_is_the_input_of_the_command(opened):
    page = opened(A + B)
    with guard.run([page.path]):
        assert page.do("delete", "red") == HEAD + B


def test_numbers_are_as_short_as_they_can_be():
    assert [*map(spelled, (10, 1.50, -0.00001, 1 / 3))] == ["10", "1.5", "0", "0.3333"]
    assert shortest(1.234, 0.05, lambda _: True) == 1.2
    assert shortest(1.234, 0.07, lambda each: each > 1.2) == 1.3
    assert shortest(1.23456, 1, lambda _: False) == 1.2346


def test_lua_is_indented_in_containers(opened):
    lines = as_lua(opened(f"container[0,0]{A}container_end[]", head="").form).split("\n")
    assert lines[1:4] == ['\t"container[0,0]",', f'\t\t"{A}",', '\t"container_end[]",']


def test_a_new_file_gets_its_ending_once(tmp_path):
    assert create(tmp_path, " a.formspec ", ".formspec", A) == tmp_path / "a.formspec"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_offsets_count_a_crlf_as_one_and_no_bom(mark):
    edits = [Edit(Span(1, 1), "1"), Edit(Span(2, 3), "2\n"), Edit(Span(5, 6), "")]
    spliced = saving.spliced(f"{mark}a\r\nb\r\nc\r\nd".encode(), edits)
    assert spliced.decode() == f"{mark}a1\r\n2\r\n\r\ncd"


def test_no_file_is_written_if_one_has_changed(tmp_path):
    old = {tmp_path / name: b"old" for name in ("a.lua", "b.lua")}
    for path, data in zip(old, (b"old", b"theirs"), strict=True):
        path.write_bytes(data)
    with pytest.raises(ConflictError, match=r"b\.lua"):
        replace(old, dict.fromkeys(old, b"new"))
    assert [path.read_bytes() for path in old] == [b"old", b"theirs"]


def test_history_keeps_the_newest_edits_and_a_new_one_ends_redo(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_MOST_UNDONE", 3)
    (path := tmp_path / "a.lua").write_bytes(b"0")
    history, untouched = saving.History(), {tmp_path / "b.lua": b""}
    for text in b"1", b"2", b"3", b"4":
        history.save({path: path.read_bytes()} | untouched, {path: text})
    assert [history.step(back=True) for _ in range(3)] == [
        {path: each} for each in (b"3", b"2", b"1")
    ]
    with pytest.raises(FormspecError, match="nothing to undo"):
        history.step(back=True)
    assert history.step(back=False) == {path: b"2"}
    history.save({path: b"2"}, {path: b"5"})
    with pytest.raises(FormspecError, match="nothing to redo"):
        history.step(back=False)
    assert path.read_bytes() == b"5"


def test_each_new_scroll_area_gets_a_scrollbar_that_ends_with_its_content(opened):
    first = SCROLL.format("box[0,0;1,5;red]")
    text = opened(first).do("add", "", name="scrollbar").removeprefix(HEAD)
    bar = "scrollbaroptions[max=20;thumbsize=13]scrollbar[9,4;0.4,3;vertical;bar;0]"
    assert text == first + bar
    text = opened(text).do("add", "", name="scroll_container").removeprefix(HEAD)
    text = opened(text).do("add", "", name="scroll_container")
    assert [text.count(f";{name};vertical]") for name in ("bar", "scrollbar", "scrollbar2")] == [
        1
    ] * 3


def test_the_options_of_a_new_scrollbar_do_not_reach_later_ones(opened):
    later = "scrollbar[0,0;1,3;vertical;other;0]"
    text = opened(SCROLL.format("") + later).do("add", "", name="scrollbar")
    assert text.endswith(f"bar;0]scrollbaroptions[max=1000;thumbsize=1]{later}")


def test_one_element_is_centred_on_its_container(opened):
    assert "box[1,0;" in opened(SCROLL.format("box[0,0;2,1;red]")).do("align", "red", side="center")
    body = "container[1,1]box[0,0;4,1;blue]box[0,2;2,1;red]container_end[]"
    assert "box[1,2;" in opened(body).do("align", "red", side="center")


def test_an_element_that_enters_a_scroll_area_can_be_seen_there(opened):
    text = opened(A + SCROLL.format("")).do("regroup", "red", into=3)
    assert text == HEAD + SCROLL.format("box[0,0;1,1;red]")


def test_elements_that_lie_apart_are_grouped_where_the_first_is(opened):
    assert (
        opened(A + B + C).do("group", "red blue") == f"{HEAD}container[0,0]{A}{C}container_end[]{B}"
    )


def test_an_empty_listring_can_be_given_a_list(opened):
    text = opened("listring[]").do("set", "listring", label="location", value="context")
    assert text == HEAD + "listring[context;main]"


def test_a_new_style_names_the_selected_element(opened):
    go = "button[1,1;2,1;go;Go]"
    assert opened(go).do("add", "Go", name="style") == f"{HEAD}style[go;bgcolor=green]{go}"


def test_the_form_itself_is_not_deleted(opened):
    with pytest.raises(FormspecError, match="needs its size"):
        opened(A).do("delete", "size")

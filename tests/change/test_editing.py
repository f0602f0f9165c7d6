"""What the editor does to Lua that has branches, shared pieces and computed parts."""

import pytest
from lua_editor import LuaEditor

from formspec_anim.base.errors import FormspecError

HEAD = '"formspec_version[6]size[10,8]"'


@pytest.fixture
def opened(tmp_path):
    def opened(body, *arguments, before=""):
        text = f"{before}function form(admin, name)\n{body}\nend\n"
        return LuaEditor(tmp_path / "init.lua", text, *arguments)

    return opened


def table(*entries):
    lines = "".join(f"\t\t{each}\n" for each in (f"{HEAD},", *entries))
    return f"\treturn table.concat({{\n{lines}\t}})"


BRANCHES = f"""\
\tlocal fs = {HEAD}
\tfs = fs .. "label[1,1;Title]"
\tif admin then
\t\tfs = fs .. "button[1,2;2,1;ban;Ban]"
\telse
\t\tfs = fs .. "label[1,2;No mail]"
\tend
\tfs = fs .. "box[5,5;1,1;red]"
\tif name then
\t\tfs = fs .. "label[1,6;" .. name .. "]"
\tend
\treturn fs"""


def test_a_new_element_is_under_no_condition(opened):
    (page := opened(BRANCHES, False, "Ann")).do("add", name="listring")
    assert 'red]"\n\tfs = fs .. "listring[]"\n\tif name' in page.text


def test_adding_beside_an_element_of_a_branch_asks_first(opened):
    page = opened(BRANCHES.replace("Ban]", "Ban]box[1,4;1,1;blue]"), True)
    assert "only if `admin`" in page.do("add", "Ban", name="listring")["question"]
    assert "listring" not in page.text


def test_an_element_is_not_moved_out_of_its_branch(opened):
    page = opened(BRANCHES.replace('\tfs = fs .. "label[1,1;Title]"\n', ""), True)
    page.do("reorder", "Ban", places=1)  # its neighbour goes the other way
    assert page.elements[2:] == ["box[5,5;1,1;red]", "button[1,2;2,1;ban;Ban]"]
    assert "Ban" not in page.run(False)
    page = opened(BRANCHES.replace('\tfs = fs .. "box[5,5;1,1;red]"\n', ""), True, "Ann")
    with pytest.raises(FormspecError, match=r"only if `admin`.*line 5"):
        page.do("reorder", "Ban", places=1)


def test_the_last_element_of_a_branch_takes_the_branch_with_it(opened):
    (page := opened(BRANCHES, True, "Ann")).do("delete", "Ann")
    assert page.text.endswith('red]"\n\treturn fs\nend\n')


STYLE = (
    f'local STYLE = {HEAD} .. "bgcolor[red]"\nfunction other() return STYLE .. "label[1,1;B]" end\n'
)


def test_a_piece_that_another_form_uses_is_avoided_or_asked_about(opened):
    page = opened('\treturn STYLE .. "label[2,2;A]"', before=STYLE)
    other = page.run(function="other")
    page.do("add", name="style_type")
    assert page.elements[3] == "style_type[label;font=bold]"
    assert "Another form also uses this Lua" in page.do("delete", "bgcolor")["question"]
    assert page.run(function="other") == other
    page.do("delete", "bgcolor", confirmed=True)
    assert "bgcolor" not in page.run(function="other")


def test_calls_of_one_function_are_one_form(opened):
    calls = 'function a() core.show_formspec("a", "m", form(true)) end\n'
    calls += "function b() return form() end\n"
    page = opened(BRANCHES + "\nend\n" + calls + "do", True)
    assert "question" not in page.do("set", "Title", label="text", value="New")


NODE = "core.register_node({}, {{on_construct = function(pos) show(pos, form()) end}})"
SHARED = {
    "two nodes": NODE.format('"m:a"') + NODE.format('"m:b"'),
    "a loop": f"for _, name in pairs(names) do {NODE.format('name')} end",
    "two callers": "m = {}\nfunction m.register(name)\nlocal def = {}\n"
    "def.on_construct = function(pos) show(pos, form()) end\ncore.register_node(name, def)\nend\n"
    'local function all() m.register("m:a") m.register("m:b") end',
}


@pytest.mark.parametrize("case", SHARED)
def test_a_function_that_makes_the_forms_of_several_nodes_is_asked_about(opened, case):
    page = opened(BRANCHES, True, before=f"if core.register_node then\n{SHARED[case]}\nend\n")
    for answer in page.do("set", "Title", label="text", value="New"), page.do("delete", "box"):
        assert "Other nodes" in answer["question"]
    assert "Title" in page.text
    assert "Other nodes" in page.do("add", name="listring")["question"]
    page.do("duplicate", "box", confirmed=True)
    assert "box[5.25,5.25;1,1;red]" in page.elements


def test_a_form_that_one_node_shows_in_several_places_is_not_asked_about(opened):
    node = NODE.format('"m:a"').replace("end}", "end, on_punch = function() show(form()) end}")
    page = opened(BRANCHES, True, before=f"local function register() {node} end\n")
    assert "question" not in page.do("set", "Title", label="text", value="New")


def test_a_function_that_makes_two_dialogs_is_asked_about_but_not_one_title(opened):
    before = (
        f'local function ask(q) return {HEAD} .. "label[1,1;" .. q .. "]box[1,2;1,1;red]" end\n'
    )
    before += 'function other() core.show_formspec("a", "b", ask("Buy")) end\n'
    page = opened('local formspec = ask("Sell")\nreturn formspec', before=before)
    assert "Another call" in page.do("delete", "box")["question"]
    assert "question" not in page.do("set", "Sell", label="text", value="Swap")


def test_a_text_that_is_also_a_key_is_locked_with_that_line(opened):
    before = 'local shop = "Bakery"\nfunction stock() return storage:get_int(shop) end\n'
    page = opened(table('"label[1,1;" .. shop .. "]",'), before=before)
    assert "line 2" in page.editor.details(page.request("label"))["inputs"][2]["locked"]["why"]
    with pytest.raises(FormspecError, match="no form"):
        page.do("set", "label", label="text", value="Cakes")


def test_a_text_with_translations_is_asked_about(opened, tmp_path):
    (tmp_path / "locale").mkdir()
    (tmp_path / "locale" / "m.de.tr").write_text("Go=Los\n")
    page = opened(table('"label[1,1;" .. S("Go") .. "]",'), before='S = core.get_translator("m")\n')
    assert "m.de.tr" in page.do("set", "label", label="text", value="Run")["question"]


def test_a_moved_element_takes_its_line_and_its_comment(opened):
    one, two = '"label[1,1;" .. name .. "]", -- who', '"box[1,2;1,1;red]", -- lamp'
    (page := opened(table(one, two), False, "Ann")).do("reorder", "Ann", places=1)
    assert page.text == opened(table(two, one), False, "Ann").text


def test_an_element_is_not_moved_to_where_its_variable_differs(opened):
    lines = [f"local fs, y = {HEAD}, #name", 'fs = fs .. "label[1," .. y .. ";A]"', "y = y + 1"]
    lines += ['fs = fs .. "label[2," .. y .. ";B]"', "return fs"]
    with pytest.raises(FormspecError, match=r"`y`.*line 4"):
        opened("\n".join(lines), False, "Ann").do("reorder", ";A", places=1)


HELPER = 'local function button(y, id)\n\treturn "button[1," .. y .. ";2,1;" .. id .. ";Go]"\nend\n'


def test_an_element_that_a_helper_makes_is_its_call(opened):
    page = opened(table('button(1, "a"),', 'button(3, "b"),', 'button(5, "c"),'), before=HELPER)
    page.do("reorder", ";a;", places=1)
    page.do("delete", ";c;")
    page.do("duplicate", ";b;")
    page.do("add", name="listring")
    wanted = table('button(3, "b"),', 'button(3.25, "b2"),', 'button(1, "a"),', '"listring[]",')
    assert page.text == opened(wanted, before=HELPER).text


def test_elements_go_into_a_container_and_out_of_it_and_stay_in_place(opened):
    inside = '"container[1,2]",', '"box[0,0;1,1;red]",'
    before = table(*inside, '"container_end[]",', '"label[3,3;" .. name .. "]",')
    page = opened(before, False, "Ann")
    page.do("regroup", "Ann", into=page.number("container["))
    assert table(*inside, '"label[2,1;" .. name .. "]",', '"container_end[]",') in page.text
    page.do("regroup", "Ann", into=-1)
    assert before in page.text


def test_both_ends_of_a_new_container_are_under_the_same_conditions(opened):
    (page := opened(BRANCHES, True)).do("group", "Title", "Ban")
    for admin in True, False:
        assert page.run(admin).count("container[") == page.run(admin).count("container_end[") == 1


def test_a_container_that_may_hold_more_is_not_removed(opened):
    hidden = 'admin and "label[0,1;More]" or "",'
    page = opened(table('"container[1,2]",', '"box[0,0;1,1;red]",', hidden, '"container_end[]",'))
    with pytest.raises(FormspecError, match=r"hold more.*line 6"):
        page.do("delete", "container[")


def test_a_computed_edge_has_no_grip_and_does_not_move_the_other(opened):
    page = opened(table('"box[" .. #name .. ",1;2,2;red]",'), False, "Ann")
    assert page.editor.details(page.request("box"))["grips"] == ["bottom", "right", "top"]
    with pytest.raises(FormspecError, match="the x is computed"):
        page.do("drag", "box", x=-53, grip=["left"])


def test_a_dragged_whole_number_may_get_decimals(opened):
    page = opened(table('("label[%d,1;Hi]"):format(1),'))
    page.do("nudge", "Hi", x=3, step=0.5)
    assert '("label[%s,1;Hi]"):format(2.5)' in page.text


def test_a_new_element_avoids_a_piece_whose_way_into_the_form_cannot_be_read(opened):
    before = 'local parts = {}\nfunction add(key) parts[key] = "label[1,7;Shared]" end\n'
    before += "add(1 .. os.time() * 0)\n"
    body = f'\treturn {HEAD} .. "box[1,1;1,1;red]" .. select(2, next(parts))'
    (page := opened(body, before=before)).do("add", name="listring")
    assert page.elements[-2:] == ["listring[]", "label[1,7;Shared]"]
    assert "other forms" in page.do("delete", "Shared")["question"]


TWO_FORMS = f"""\
\tif admin then
\t\treturn {HEAD} .. "label[1,1;Item]label[1,2;Owner]box[1,3;1,1;red]"
\tend
\treturn {HEAD} .. "label[1,1;Item]label[1,2;Guest]box[1,3;1,1;red]\""""


@pytest.mark.parametrize("admin", [True, False])
def test_each_branch_may_be_a_form_of_its_own(opened, admin):
    page = opened(TWO_FORMS, admin)
    other = page.run(not admin)
    page.do("set", "Item", label="text", value="New")
    page.do("add", name="listring")
    assert (page.elements[2], page.elements[-1]) == ("label[1,1;New]", "listring[]")
    assert page.run(not admin) == other


def test_a_format_string_in_a_variable_keeps_its_values_in_step(opened):
    def lua(one, other, values):
        text = f"[[\n\tsize[8,8]\n\t{one}\n\t{other}\n]]"
        return f"local fs = {text}\nfs = string.format(fs, {values})\nreturn fs"

    before = 'local S = core.get_translator("m")\n'
    label, field = "label[1,1;%s]", 'field[1,3;3,1;to;]] .. S("To") .. [[:;%s]'
    page = opened(lua(label, field, "#name, name"), False, "Ann", before=before)
    page.do("reorder", "field", places=-1)
    assert lua(field, label, "name, #name") in page.text
    page.do("set", "field", label="label", value="For")
    assert lua(field.replace("To", "For"), label, "name, #name") in page.text


def test_like_elements_are_told_apart_by_their_order(opened):
    page = opened(table('"listring[]", -- one', '"box[1,1;1,1;red]",', '"listring[]", -- two'))
    page.do("delete", 4)
    assert page.text == opened(table('"listring[]", -- one', '"box[1,1;1,1;red]",')).text

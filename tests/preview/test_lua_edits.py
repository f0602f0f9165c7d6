"""Editing the Lua that makes a form."""

import pytest
from preview_tab import Tab

pytest.importorskip("lupa")

TABLE = """\
-- café
local X, title = 1.5, tostring(7 * 6)
local fs = {
\t"formspec_version[6]size[10,8]",
\t'label[0.5,0.5;Hi]',
\t"label[4,0.5;" .. title .. "]",
\t("button[%s,%s;2,1;go;Go]"):format(X, 2),
}
for i = 1, #title do
\tfs[#fs + 1] = "box[6," .. i * 2 .. ";3,1;red]"
end
return table.concat(fs)
""".replace("\n", "\r\n")


@pytest.fixture
def lua(folder):
    return folder / "a.lua"


@pytest.fixture
def opened(serve, lua):
    def opened(text):
        lua.write_bytes(text.encode())
        return Tab(serve(lua))

    return opened


def text_of(lua):
    return lua.read_bytes().decode()


@pytest.mark.parametrize(
    ("action", "chosen", "asked", "old", "new"),
    [
        ("nudge", "Hi", {"x": 1, "step": 0.25}, "[0.5,0.5;Hi", "[0.75,0.5;Hi"),
        ("nudge", "42", {"x": 1, "step": 0.25}, "[4,0.5", "[4.25,0.5"),
        ("nudge", "Go", {"y": 1, "step": 0.25}, "(X, 2)", "(X, 2.25)"),
        ("set", "Hi", {"label": "text", "value": "It's \"a,\n"}, "Hi", "It\\'s \"a\\\\,\\n"),
        ("set", "Go", {"label": "label", "value": "5%"}, ";Go]", ";5%%]"),
        ("delete", "Hi", {}, "\t'label[0.5,0.5;Hi]',\r\n", ""),
        ("delete", "42", {}, '\t"label[4,0.5;" .. title .. "]",\r\n', ""),
        ("duplicate", "Hi", {}, "Hi]',", "Hi]',\r\n\t'label[0.75,0.75;Hi]',"),
        ("add", "42", {"name": "listring"}, '"]",', '"]",\r\n\t"listring[]",'),
    ],
)
def test_an_edit_changes_its_literal_and_undo_restores_it(
    opened, lua, action, chosen, asked, old, new
):
    tab = opened(TABLE)
    tab.edit(action, chosen, **asked)
    assert (text_of(lua), tab.parts["error"]) == (TABLE.replace(old, new), "")
    tab.edit("undo")
    assert text_of(lua) == TABLE


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('return "size[8,8]" ..\n\t"label[1,1;A]"\n', ' ..\n\t"listring[]"'),
        ('return "size[8,8]" ..\n\t"label[1,1;A]" ..\n\t""\n', '\n\t"listring[]" ..'),
        ('f = "size[8,8]"\nf = f .. "label[1,1;A]"\nreturn f', '\nf = f .. "listring[]"'),
        ("return [[\n  size[8,8]\n  label[1,1;A]\n]]", "\n  listring[]"),
    ],
)
def test_a_new_element_is_written_as_its_neighbours_are(opened, lua, before, after):
    opened(before).edit("add", name="listring")
    end = before.index("\n", before.index("label"))
    assert text_of(lua) == before[:end] + after + before[end:]


@pytest.mark.parametrize(
    ("lua_text", "left"),
    [
        ("[[\n size[4,4]\n label[1,1;]] .. f(1) .. [[]\n box[0,0;1,1;red]\n]]", None),
        ('"size[4,4]label[1,1;" .. f(1) .. "]box[0,0;1,1;red]"', '"size[4,4]box[0,0;1,1;red]"'),
    ],
)
def test_an_element_with_a_computed_part_is_deleted(opened, lua, lua_text, left):
    head = "local function f(n) return tostring(os.time() * 0 + n) end\nreturn "
    opened(head + lua_text).edit("delete", "label")
    assert text_of(lua) == head + (left or "[[\n size[4,4]\n box[0,0;1,1;red]\n]]")


def test_a_translated_text_is_changed_inside_its_call(opened, lua):
    text = 'local S = core.get_translator("m")\nreturn "size[4,4]label[1,1;" .. S("Old") .. "]"'
    tab = opened(text)
    tab.edit("set", "Old", label="text", value="a;b@")
    assert text_of(lua) == text.replace("Old", "a\\\\;b@@")


def test_a_computed_value_is_named_with_its_line_and_stays(opened, lua):
    tab = opened(TABLE)
    locked = {each["label"]: each["locked"] for each in tab.details("box")["inputs"]}
    assert [label for label in locked if locked[label]] == ["y"]
    assert locked["y"]["why"].startswith('a.lua, line 10: `fs[#fs + 1] = "box[6," .. i * 2')
    assert "the y is computed" in tab.edit("drag", "box", y=30, status=422)
    assert text_of(lua) == TABLE


@pytest.mark.parametrize(
    ("chosen", "question", "old", "new"),
    [("box", "makes 2 parts", "box[6,", "box[7,"), ("Go", "X", "= 1.5", "= 2.5")],
)
def test_what_changes_more_is_asked_about_first(opened, lua, chosen, question, old, new):
    tab = opened(TABLE)
    assert question in tab.details(chosen)["warning"]
    assert question in tab.edit("drag", chosen, x=53)["question"]
    assert text_of(lua) == TABLE
    tab.edit("drag", chosen, x=53, confirmed=True)
    assert text_of(lua) == TABLE.replace(old, new)


def test_an_element_is_added_outside_the_loop_that_ends_the_form(opened):
    tab = opened(TABLE)
    tab.edit("add", name="listring")
    types = [each["type"] for each in tab.parts["form"]["elements"]]
    assert types[-4:] == ["button", "listring", "box", "box"]


def test_lua_that_has_changed_is_left_alone(opened, lua):
    tab = opened(TABLE)
    lua.write_bytes(theirs := b"error('half done')\n" + lua.read_bytes())
    assert "changed meanwhile" in tab.edit("delete", "Hi", status=409)
    assert lua.read_bytes() == theirs

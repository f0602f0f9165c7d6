"""engine_answers.jsonl holds what a Luanti 5.17.0 server, with LuaJIT, gave for each expression."""

import json
from pathlib import Path

import pytest

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import noting_reads
from formspec_anim.lua.sandbox.runner import run_lua
from formspec_anim.project.environment import client_settings
from formspec_anim.project.options import Options

HERE = Path(__file__).parent
TELL = """local window = core.get_player_window_information("x")
local client = core.get_player_information("x")
local most = window and window.max_formspec_size or {x = 0, y = 0}
return ("%.1f %.1f %s %d"):format(most.x, most.y, client.lang_code, client.formspec_version)"""


def form_of(path, **options):
    return run_lua(path, **options).shots[-1].formspec


@pytest.fixture
def mod(tmp_path):
    (tmp_path / "mod.conf").write_text("name = m\n")
    (tmp_path / "locale").mkdir()
    (tmp_path / "locale/m.de.tr").write_text("# textdomain: m\n@1 apples=@1 Äpfel\n", "utf-8")
    return tmp_path


def test_the_answers_of_a_real_server(script, mod, interpreter):
    expected = dict(map(json.loads, (HERE / "engine_answers.jsonl").read_bytes().splitlines()))
    setup = (HERE.parent / "vectors/show.lua").read_text() + (HERE / "engine_setup.lua").read_text()
    calls = "".join(f"function() return {each} end,\n" for each in expected)
    got = form_of(script(f"{setup}return show({{{calls}}})")).split("\n")
    assert dict(zip(expected, got, strict=True)) == expected


def test_tables_are_walked_in_one_order(script, interpreter):
    path = script("""local t, keys = {"x", "y", b = 1, [true] = 1, a = 1, c = 1, [0.5] = 1}, {}
        for key in pairs(t) do keys[#keys + 1] = tostring(key) t.b = nil end
        for key in next, t do keys[#keys + 1] = tostring(key) t[key] = nil next(t) end
        return table.concat(keys, " ") .. tostring(next(t))""")
    assert form_of(path) == "0.5 1 2 a c true 0.5 1 2 a c truenil"


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({}, "24.0 13.5  11"),
        ({"window": "1080p", "language": "de"}, "26.7 15.0 de 11"),
        ({"window": "phone"}, "17.1 7.7  11"),
        ({"gui_scaling": 2}, "12.0 6.8  11"),
        ({"client": "5.4"}, "0.0 0.0  4"),
    ],
)
def test_the_file_is_told_of_the_client(script, options, told):
    assert form_of(script(TELL), client=client_settings(Options(**options))) == told


def test_the_options_of_a_check_reach_the_file(script):
    path = script(f"function get() error((function() {TELL} end)()) end")
    with pytest.raises(FormspecError, match=r"26\.7 15\.0 7"):
        formspec_anim.check(path, call="get", window="1080p", client="5.8")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("ItemStack():add_wear(1)", "stack:add_wear"),
        ("core.get_meta(vector.zero()):get_inventory():get_location()", "inventory:get_location"),
        ("core.get_node_timer(vector.zero()):get_timeout()", "timer:get_timeout"),
        ("core.settings:get_pos('a')", "core.settings:get_pos"),
        ("vector.cross(vector.zero(), vector.zero())", "vector.cross"),
        ("table.shuffle({})", "table.shuffle"),
        ("for _ in pairs(core.registered_entities) do end", "core.registered_entities"),
        ("io.open('a')", "io"),
        ("if not core.safe_file_write then error('too old') end", "core.safe_file_write"),
    ],
)
def test_what_is_lacking_points_to_playing(script, interpreter, source, name):
    with pytest.raises(FormspecError, match=f":1: .*`{name}` is not available.*--game.*story"):
        run_lua(script(source))


def test_dofile(script, mod, interpreter):
    (mod / "gui").mkdir()
    (page := mod / "gui/page.lua").write_text(
        "m = {}\nfunction m.show(name)\ncore.show_formspec(name, 'm:a', name)\nend\n"
        "function m.fail() error('no') end"
    )
    path = script("dofile(core.get_modpath('m') .. DIR_DELIM .. 'gui/page.lua')")
    with noting_reads() as read:
        [shot] = run_lua(path, call="m.show").shots
    assert (shot.formspec, shot.origin, page in read) == ("singleplayer", f"{page}:3", True)
    with pytest.raises(FormspecError, match=r"page\.lua:5: no"):
        run_lua(path, call="m.fail")
    with pytest.raises(FormspecError, match=r"form\.lua:1: cannot load `m/x.lua`: there is no"):
        run_lua(script("dofile(core.get_modpath('m') .. '/x.lua')"))


def test_a_formspec_ast_tree(script):
    path = script("""formspec_anim.show_formspec("me", "a", {formspec_version = 6,
        {type = "size", w = 5, h = 2.5},
        {type = "style_type", selectors = {"button", "label"},
            props = {border = false, font = "mono"}},
        {type = "container", x = 1, y = 0, {type = "label", x = 0, y = 1, label = "a;b"}},
        {type = "field", name = "f", label = "F"},
        {type = "dropdown", x = 0, y = 0, w = 2, name = "d", items = {"a,", "b"}, selected_idx = 1},
        {type = "tablecolumns",
            tablecolumns = {{type = "text", opts = {span = 1}}, {type = "tree"}}},
        {type = "tooltip", gui_element_name = "f", tooltip_text = "T"},
        {type = "listring"},
    })""")
    assert form_of(path) == (
        "formspec_version[6]size[5,2.5]style_type[button,label;border=false;font=mono]"
        r"container[1,0]label[0,1;a\;b]container_end[]field[f;F;]dropdown[0,0;2;d;a\,,b;1]"
        "tablecolumns[text,span=1;tree]tooltip[f;T]listring[]"
    )


def test_dates_are_those_of_linux_on_any_system(script, interpreter):
    """As `LC_ALL=C date -u -d @1704272705` spells them."""
    path = script("""
        local when = os.time({year = 2024, month = 1, day = 3, hour = 9, min = 5, sec = 5})
        return os.date("%s|%c|%k|%-d|%_m|%l%P|%r|%x|%z|%Q%%|%", when)""")
    assert form_of(path).split("|") == [
        *("1704272705", "Wed Jan  3 09:05:05 2024", " 9", "3", " 1", " 9am", "09:05:05 AM"),
        *("01/03/24", "+0000", "%Q%", "%"),
    ]

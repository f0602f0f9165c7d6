"""test_like_the_engine.py holds the helpers against the real engine's."""

import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.sandbox.runner import run_lua


def forms(result):
    return [shot.formspec for shot in result.shots]


def frames(result):
    return [(shot.time, shot.formspec) for shot in result.shots]


def test_a_returned_form(script):
    path = script("print('a', 1)\nreturn 'label[0,0;' .. minetest.formspec_escape('$;') .. ']'")
    result = run_lua(path)
    assert result.shots == [(0, r"label[0,0;\$\;]", {}, f"{path}:2")]
    assert (result.animated, result.output) == (False, "a\t1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_files_as_people_save_them(script, encoding):
    path = script("#!/usr/bin/lua\r\nreturn [[é\r\n]] -- no line end", encoding)
    assert forms(run_lua(path)) == ["é\n"]


def test_several_shown_forms_are_all_returned(script):
    path = script("""core.show_formspec("me", "a", "one")
        minetest.show_formspec("me", "a", "two")
        formspec_anim.show_formspec("me", "b", "three")
        core.show_formspec("me", "c", "one")""")
    result = run_lua(path)
    assert (forms(result), result.animated) == (["one", "two", "three"], False)
    assert [shot.origin for shot in result.shots] == [f"{path}:{line}" for line in (1, 2, 3)]


@pytest.mark.parametrize(
    ("source", "call"),
    [
        ("function get(a, b) return a .. b.n[2] end", "get"),
        ("local function get(a, b) return a .. b.n[2] end", "get"),
        ("local get = function(a, b)\nreturn a .. b.n[2] end\nreturn 'other'", "get"),
        ("return {get = function(a, b) return a .. b.n[2] end}", "get"),
        ("local m = {}\nfunction m.get(a, b) core.show_formspec('', '', a .. b.n[2]) end", "m.get"),
        ("m = {n = 7}\nfunction m:get(a) return a .. self.n end", "m:get"),
    ],
)
def test_call(script, source, call):
    assert forms(run_lua(script(source), call=call, arguments=['"é', {"n": [1, 7]}])) == ['"é7']


def test_a_mod_s_file_finds_the_mod_s_table(script, tmp_path):
    (tmp_path / "mod.conf").write_text("name = oven\n")
    path = script("""function oven.get() return core.get_current_modname() end
        function oven.hot() return "" .. oven.heat() end""")
    assert forms(run_lua(path, call="oven.get")) == ["oven"]
    with pytest.raises(FormspecError, match=r":2: `oven\.heat` is not available.*--game"):
        run_lua(path, call="oven.hot")


def test_stand_ins_by_parameter_name_and_by_placeholder(script):
    path = script("""function get(who, skipped, pos, name)
        return who:get_player_name() .. tostring(skipped) .. core.pos_to_string(pos) .. name end""")
    result = run_lua(path, call="get", arguments=["$player", None])
    assert forms(result) == ["singleplayernil(0,0,0)singleplayer"]


def test_a_function_of_time(script):
    path = script("return function(t) return 'page' .. math.floor(t / 100) end, 250")
    result = run_lua(path)
    assert frames(result) == [(0, "page0"), (100, "page1"), (200, "page2")]
    assert (result.animated, result.length) == (True, 250)
    result = run_lua(path, duration=160, step=40)
    assert (frames(result), result.length) == ([(0, "page0"), (120, "page1")], 160)


def test_a_function_that_ignores_time_is_a_still(script):
    result = run_lua(script("return function(t) return 'same' end"))
    assert (forms(result), result.animated) == (["same"], False)


def test_a_form_sent_again_by_after(script):
    result = run_lua(
        script("""local function count(n)
            core.show_formspec("me", "count", "left" .. n)
            if n > 1 then core.after(0.5, count, n - 1) end
        end
        core.after(1, count, 3)""")
    )
    assert frames(result) == [(0, "left3"), (500, "left2"), (1000, "left1")]
    assert (result.animated, result.length) == (True, 1500)


def test_a_node_with_its_scene_and_its_timer(script):
    path = script("""
        core.register_on_joinplayer(function(p) p:set_formspec_prepend("bgcolor[red]") end)
        core.register_craft({})
        core.register_craftitem("m:gem", {inventory_image = "gem.png", on_use = print})
        core.register_node("m:box", {
            on_construct = function(pos)
                local meta = core.get_meta(pos)
                meta:set_string("formspec",
                    "list[context;a;0,0;2,1]list[detached:x;b;0,0;1,1;1]${n}")
                meta:set_int("n", 1)
                meta:get_inventory():set_size("a", 2)
                meta:get_inventory():add_item("a", "m:gem 99")
                meta:get_inventory():add_item("a", "m:gem")
                core.get_node_timer(pos):start(1)
            end,
            on_timer = function(pos)
                core.get_meta(pos):set_string("formspec", "done")
            end,
        })""")
    result = run_lua(path)
    assert result.shots[0].scene == {
        "prepend": "bgcolor[red]",
        "inventories": {"context": {"a": ["m:gem 99", "m:gem"]}, "detached:x": {"b": ["", ""]}},
        "items": {"m:gem": {"type": "craft", "inventory_image": "gem.png", "stack_max": 99}},
        "metadata": {"n": "1"},
    }
    assert frames(result)[1:] == [(1000, "done")]


def test_untouched_inventories_are_left_to_the_previewer(script):
    path = script("return 'list[current_player;main;0,0;8,4]list[context;a;0,0;1,1]'")
    assert run_lua(path).shots[0].scene == {}


def test_runs_are_repeatable(script):
    path = script("return math.random(1e6) .. os.time() .. os.date() .. dump({a = 1, b = 2})")
    assert run_lua(path) == run_lua(path)


@pytest.mark.parametrize("source", ["goto done ::done:: return 'A'", r"return '\x41'"])
def test_luajit_syntax(script, source):
    pytest.importorskip("lupa.luajit21")
    assert forms(run_lua(script(source))) == ["A"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("\nreturn 'a' ..", {}, r"form\.lua:2: unexpected symbol"),
        ("local t\n\nreturn t.x", {}, r"form\.lua:3: attempt to index"),
        ("\nerror('my own', 0)", {}, r"form\.lua:2: my own"),
        ("\nlocal x = core.translate('m', '@1')", {}, r"form\.lua:2: no argument for @1"),
        (
            "\nlocal x = minetest.get_all_craft_recipes()",
            {},
            r":2: `core.get_all_craft_recipes`.*--game",
        ),
        ("local f = core.find_path\nlocal x = f()", {}, r":2: `core.find_path`.*--game"),
        ("return function(player) return player:get_bone() end", {}, "`player:get_bone`.*--game"),
        ("return default.gui_bg", {}, "`default` is not defined.*--game"),
        ("core.show_formspec('me', 'a')", {}, ":1: a formspec must be a string"),
        ("local function get_form() end", {}, "--call can name one of its functions: get_form"),
        ("function get_form() end", {"call": "get_from"}, "did you mean `get_form`"),
        ("core.register_chatcommand('g', {func = function() end})", {}, "none; --call reaches"),
        ("dofile(minetest.get_modpath('m') .. '/gui.lua')", {}, "get_modpath.*--game"),
        ("function get() end", {"call": "get"}, "`get` returned no string"),
        ("return 'a'", {"call": "rep"}, "no top-level function"),
        ("return 5", {"call": "a"}, "no top-level function"),
        ("return 'a'", {"arguments": [1]}, "--call"),
        ("return 'a'", {"step": 0}, "at least 1 ms"),
        ("return 'a'", {"duration": 10**9}, "limit of 3,000 frames"),
        ("return function(t) return '' .. t end, 1e9", {}, "limit of 3,000 frames"),
    ],
)
def test_errors(script, source, options, message):
    with pytest.raises(FormspecError, match=message):
        run_lua(script(source), **options)


def test_a_mod_without_a_mod_conf_has_its_folders_name(script, tmp_path):
    path = script("return core.get_current_modname()")
    (tmp_path / "init.lua").write_text("")
    (tmp_path / "forms").mkdir()
    assert forms(run_lua(path.rename(tmp_path / "forms/oven.lua"))) == [tmp_path.name]


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (r'parse_json([[ [1.5, {"a": "\u00e9\n"}, false] ]])', r'[1.5,{"a":"é\n"},false]'),
        ("parse_json('[1 2]')", "null"),
        ("colorspec_to_colorstring('red#8')", '"#FF000088"'),
        ("colorspec_to_colorstring(0x80112233)", '"#11223380"'),
        ("explode_table_event('CHG:1:2')", '{"column":2,"row":1,"type":"CHG"}'),
        ("explode_scrollbar_event('x')", '{"type":"INV","value":0}'),
    ],
)
def test_helpers_that_parse(script, call, result):
    assert forms(run_lua(script(f"return core.write_json((core.{call}))"))) == [result]


def test_timers_the_clock_and_private_metadata_are_as_on_a_server(script):
    result = run_lua(
        script("""core.register_node("m:box", {
            on_construct = function(pos)
                local meta = core.get_meta(pos)
                meta:set_string("a", "open") meta:set_string("b", "secret")
                meta:mark_as_private("b")
                meta:set_string("formspec", "${a}${b}")
                core.get_node_timer(pos):start(0.25)
            end,
            on_timer = function(pos)
                core.get_meta(pos):set_string("formspec", tostring(core.get_us_time() > 10e6))
            end,
        })""")
    )
    assert result.shots[0].scene["metadata"] == {"a": "open"}
    assert frames(result)[1:] == [(400, "true")]

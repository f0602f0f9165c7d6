"""What the reader makes of the engine's functions, and of values that it cannot know."""

from pathlib import Path

import pytest

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.lua.template import Hole, leaves_of


def claim(lua):
    """The text that `show` gets, with `#` for a hole that is a number and `?` for any other."""
    lua = f'local function show(x) core.show_formspec("", "", "label[" .. x .. "]") end\n{lua}'
    reading = read_mod([LuaFile(Path("init.lua"), lua.encode())], "demo")
    texts = (
        "".join("?#"[each.is_number] if isinstance(each, Hole) else each.text for each in leaves)
        for leaves in map(leaves_of, reading.sent)
    )
    return max(texts, key=len).removeprefix("label[").removesuffix("]")


@pytest.mark.parametrize(
    ("lua", "text"),
    [
        ('show(S("@2 of @1@n@@", "a", "b"))', "\x1b(T@demo)\x1bFb\x1bE of \x1bFa\x1bE\n@\x1bE"),
        ('show(S("a @9"))', "\x1b(T@demo)a \x1bF?\x1bE\x1bE"),
        ('show(core.translate("other", "a"))', "\x1b(T@other)a\x1bE"),
        ('show(demo.translate("a"))', "\x1b(T@demo)a\x1bE"),
        ('for i = 1, n do show(i .. "a") end', "#a"),
        ("for i, each in ipairs(list) do show(i .. each) end", "#?"),
        ("for key, each in pairs(list) do show(key .. each) end", "??"),
        ('show(other or "default")', "?default"),
    ],
)
def test_the_text_that_is_claimed(lua, text):
    assert claim(lua) == text


def test_a_function_that_adds_to_a_variable_does_so_at_each_call():
    lua = """local form = "size[1,1]"
local function add(text) form = form .. "<" .. text .. ">" %s end
function handle(a, b) add(a) add(b) show(form, "formspec") end"""
    assert claim(lua % "") == claim(lua % "return true") == "size[1,1]<?><?>"


@pytest.mark.parametrize(
    ("lua", "text"),
    [
        # The rounds before the one that returns have added their text too.
        (
            """local function f() local s = "" while more() do s = s .. "a"
            if done() then return s .. "!" end end return "" end show(f())""",
            "aa!",
        ),
        (
            """local s = "" for _ in each() do if s ~= "" then s = s .. "," end s = s .. "a" end
            show(s)""",
            "a,a",
        ),
        ('local s = "a" each(function(x) s = s .. x end) show(s)', "a?"),
        ('local s = "a" each(function(x) s = x end) show(s)', "?"),
        ('local t = {"a"} each(function(x) t[#t + 1] = x end) show(table.concat(t))', "a?"),
        ('local s = "a" each(function(x) local s = x end) show(s)', "a"),
        ('local t = {"a", "b"} t[tonumber(i)] = "c" show(table.concat(t))', "?c"),
        ('local t = {k = "a"} t[key] = "c" show(t.k)', "?"),
        ('local t, n = {"a"}, #u n = n + 1 t[n] = "c" show(table.concat(t))', "ac"),
    ],
)
def test_what_unknown_rounds_calls_and_keys_may_change(lua, text):
    assert claim(lua) == text

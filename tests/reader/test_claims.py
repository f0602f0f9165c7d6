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

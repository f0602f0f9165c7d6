"""Drawing forms from the Lua alone."""

import pytest
from click.testing import CliRunner
from PIL import Image

from formspec_anim.cli import cli
from formspec_anim.film.sketches import sketches_of
from formspec_anim.project.options import Options

SHOW = "function show(def, meta) core.show_formspec(name, 'demo:f', %s) end\n"


def texts(folder):
    return [each.source.text for each in sketches_of(folder, Options(game="none"))]


@pytest.mark.parametrize(
    ("lua", "text"),
    [
        ('"size[4,3]label[1,1;" .. F(def.title) .. "]"', "size[4,3]label[1,1;{title}]"),
        ('"size[4,3]label[1,1;" .. meta:get_string("owner") .. "]"', "size[4,3]label[1,1;{owner}]"),
        ('"size[4,3]label[1,1;" .. #def .. " ships]"', "size[4,3]label[1,1;1 ships]"),
        ('"size[4,3]box[1,1;1,1;" .. F(def.c) .. "]"', "size[4,3]box[1,1;1,1;#808080]"),
        (
            '"size[" .. #def .. "," .. #def .. "]button[1,1;5,2;a;A]"'
            ' .. "button[1," .. #def .. ";1,1;b;B]"',
            "size[6.4,4.6]button[1,1;5,2;a;A]button[1,3.2;1,1;b;B]",
        ),
        (
            '"size[4,3]" .. (core.get_modpath("absent") and "label[1,1;A]" or "label[1,1;B]")',
            "size[4,3]label[1,1;B]",
        ),
    ],
)
def test_placeholders(mod, lua, text):
    assert texts(mod(SHOW % lua)) == [text]


def test_each_page_is_one_sketch_however_often_it_is_shown(mod):
    lua = """function show(tab) local form = "size[4,4]"
        if tab == 1 then form = form .. "label[0,0;a]label[0,1;a]label[0,2;a]" end
        if tab == 2 then form = form .. "label[0,0;b]label[0,1;b]label[0,2;b]" end
        core.show_formspec(name, "demo:f", form)
    end
    function handle(fields) show(1) show(2) show(fields.tab) end"""
    assert [(text.count("a]"), text.count("b]")) for text in texts(mod(lua))] == [(3, 0), (0, 3)]


def test_a_sketch_knows_where_its_digits_are_written(mod):
    lua = "\n" + SHOW % '"size[4,3]label[1.25,1;" .. def.title .. "]"'
    (sketch,) = sketches_of(mod(lua), Options(game="none"))
    at = sketch.source.text.index("1.25")
    assert sketch.source.origin.written(at, at + 4).start == lua.index("1.25")
    assert (sketch.name, sketch.place.line, sketch.is_whole) == ("demo", 2, True)


def test_render_needs_no_server(mod, tmp_path):
    def render(folder):
        words = folder, "--sketch", "-o", tmp_path / "out", "--game", "none"
        return CliRunner().invoke(cli, ["render", *map(str, words)], catch_exceptions=False)

    assert "finds no form" in render(mod("print(1)")).stderr
    assert "init.lua:1" in render(mod("print(")).stderr
    assert render(mod(SHOW % '"size[2,2]image[0,0;2,2;" .. def.icon .. "]"')).exit_code == 0
    with Image.open(tmp_path / "out/demo.png") as picture:
        middle = picture.width // 2, picture.height // 2
        assert picture.convert("RGB").getpixel(middle) == (128, 128, 128)

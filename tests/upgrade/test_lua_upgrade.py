"""Each mod is run in LuaJIT before and after, and the forms that it shows are compared."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from in_process import run, write

from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lua.file import LuaFile
from formspec_anim.upgrade.comparing import first_difference
from formspec_anim.upgrade.lua_mod import upgrade_mod
from formspec_anim.upgrade.paths import upgrade_form_at, upgrading_environment

luajit = pytest.importorskip("lupa.luajit21")

ENVIRONMENT = upgrading_environment()
# What the reader cannot see: the engine, the game, and the callers of the mod's `main`.
GAME = """
shown = {}
function show(form) shown[#shown + 1] = form end
core = {show_formspec = function(_, _, form) show(form) end, formspec_escape = tostring}
default = {get_hotbar_bg = function(x, y) return "box["..x..","..y..";1,1;red]" end}
default.gui_bg_img = "background[5,5;1,1;bg.png;true]" -- as in games that have no prepend
default.gui_bg, default.gui_slots = "box[2,2;1,1;red]", "image[3,3;1,1;slot.png]"
sfinv = {page = function(content) show("size[8,9]" .. content) end}
function unknown(value) return value end
"""
SHOW = 'core.show_formspec("a", "b", {})'
ROW = 'local function row() return "box[1,1;1,1;red]" end'


def forms_of(lua):
    runtime = luajit.LuaRuntime()
    runtime.execute(GAME)
    runtime.execute(lua)
    for n in 0, 1, 3:
        runtime.globals().main(n, "One\nTwo")
    return [lay_out(Source(each), ENVIRONMENT).layout for each in runtime.globals().shown.values()]


def upgrade(lua):
    file = LuaFile(Path("init.lua"), lua.encode())
    done = upgrade_mod([file], "shop", ENVIRONMENT.client, {file})
    after = done.files[0].after if done.files else lua
    for old, new in zip(forms_of(lua), forms_of(after), strict=True):
        assert first_difference(old, new) is None, after
    return done, after


def mod(form, top="", body=""):
    return f"{top}\nfunction main(n, text)\n\t{body}\n\t{SHOW.format(form)}\nend\n"


UPGRADED = {
    "long string": mod("[[\n\t\tsize[8,9]\n\t\tlist[context;a;0,1;8,4;]\n\t]]"),
    "format": mod('("size[8,%d]button[%d,%f;%g,1;a;%s]"):format(5, #text, n / 2, n + 1, "A")'),
    "one variable for all": mod(
        '"size["..w..",5]box["..w..","..w..";1,"..w..";red]"', "local w = 2"
    ),
    "loop": mod(
        "table.concat(fs)",
        body='local fs = {"size[8,9]"}\n\tfor i = 1, n do\n'
        '\t\tfs[#fs + 1] = "field[1," .. (i - 1) * 1.2 .. ";3,0.8;f" .. i .. ";F;]"\n\tend',
    ),
    "chosen size": mod('(n > 0 and "size[9,9]" or "size[8,9]") .. "list[context;a;0,1;8,4;]"'),
    "chosen height": mod('"size[8," .. (n > 0 and "9" or "7") .. "]box[1,1;1,1;red]"'),
    "chosen offset": mod(
        '"size[8,9]container[1," .. (n > 0 and 2 or 3) .. "]box[1,1;1,1;red]container_end[]"'
    ),
    "helper": mod(
        '"size[8,9]" .. row(1) .. row(n)',
        'local function row(y) return "label[0," .. y .. ";Row]" end',
    ),
    "pages": mod(
        '"size[8,9]" .. pages[unknown(n % 2 + 1)]',
        'local pages = {"box[1,1;1,1;red]", "button[2,2;2,1;a;A]"}',
    ),
    "the game's helper": mod('"size[8,9]" .. default.get_hotbar_bg(0, n) .. "box[1,1;1,1;red]"'),
    "an older game's theme": mod(
        '"size[8,9]" .. default.gui_bg .. default.gui_bg_img .. default.gui_slots'
        ' .. "box[1,1;1,1;red]"'
    ),
    "an optional helper": mod(
        '"size[8,9]" .. (n > 0 and default.get_hotbar_bg(0, 1) or "") .. "box[1,1;1,1;red]"'
    ),
    "a helper in a container": mod(
        '"size[8,9]container[1,2]" .. default.get_hotbar_bg(0, 1)'
        ' .. "container_end[]box[1,1;1,1;red]"'
    ),
    "a public helper": mod(
        '"size[8,9]" .. shop.back() .. "box[1,1;1,1;red]"',
        'shop = {}\nfunction shop.back() return "button[0,0;2,1;back;Back]" end',
        "sfinv.page(unknown(shop).back())",
    ),
    "lines": mod('"size[8,9]label[1,1;A\\nB]label[1,3;" .. text .. "]box[1,1;1,1;red]"'),
    "a title with lines": mod('"size[8,9]label[1,1;" .. title .. "]"', body="local title = text"),
    "a negated rest": mod('"size[8,9]box[1,1;3," .. (-(n % 2) + 3) .. ";red]"'),
    "two minus signs": mod('"size[8,9]box[" .. (1-(-n*n)) .. ",1;1,1;red]"'),
    "counters": mod(
        "fs",
        body='local fs, y = "size[8,9]", 0\n\tfor i = 1, n do\n\t\ty = y + #text % 2\n'
        '\t\tfs = fs .. ("box[%d,%d;1,1;red]"):format(i - 1, y)\n\tend',
    ),
    "a placeholder": mod('(("size[8,9]field[1,1;2,1;a;A;${old}]"):gsub("${old}", text))'),
    "dropdown": mod('"size[8,9]dropdown[1,1;3;d;a,b;1]"'),
}
LEFT = {
    "height": (mod('"size[8,9]button[1,1;2," .. n * 2 .. ";a;A]"'), "height"),
    "a size from anywhere": (mod('"size[8," .. unknown("") .. "]"'), "may not be a number"),
    "an offset from anywhere": (
        mod('"size[8,9]container[1," .. unknown("") .. "]box[1,1;1,1;red]container_end[]"'),
        "may not be a number",
    ),
    "joined number": (mod('"size[8,9]box[1,1." .. n .. ";2,2;red]"'), "several parts"),
    "pair": (mod('"size[8,9]box[" .. unknown("1,1") .. ";2,2;red]"'), "two numbers"),
    "rounded": (mod('("size[8,9]box[%.1f,1;2,2;red]"):format(n / 3)'), "may round"),
    "placeholder": (mod('(("size[8,9]box[X,1;2,2;red]"):gsub("X", n))'), "not a number"),
    "cut to a whole number": (
        mod('("size[8,9]box[%d,1;2,2;red]"):format(x)', body="local x = n / 2"),
        "may round",
    ),
    "numbers replaced": (mod('(("size[8,9]box[1,1;2,2;red]"):gsub("1,1", "3,3"))'), "searches"),
    "lines put in": (mod('(("size[8,9]label[1,1;TEXT]"):gsub("TEXT", text))'), "searches"),
    "a helper that calls itself": (
        mod(
            '"size[8,9]" .. rows(n)',
            'local function rows(k) return k > 0 and "box[1,"..k..";1,1;red]"..rows(k-1) or "" end',
        ),
        "may use this piece",
    ),
    "a helper that is also looked up": (
        mod('"size[8,9]" .. row() .. pages[unknown(1)]()', f"{ROW}\nlocal pages = {{row}}"),
        "may use this piece",
    ),
    **{
        f"a piece that is also {how}": (
            mod('"size[8,9]" .. piece .. more', 'local piece = "box[1,1;1,1;red]"', body),
            "may come here",
        )
        for how, body in {
            "put in front": 'local more = "" for i = 1, n do more = piece .. more end',
            "under a key": 'local more = "" for _, v in pairs({a = piece}) do more = more .. v end',
            "in part of a list": 'local more = table.concat({piece, piece}, "", 1, 1)',
        }.items()
    },
    "a helper that is also handed on": (
        mod('"size[8,9]" .. row() .. unknown(row)()', ROW),
        "may use this piece",
    ),
    "two meanings": (
        mod('"size[8,9]box[" .. p .. ";" .. p .. ";red]"', 'local p = "1,1"'),
        "twice",
    ),
    "also a label": (mod('"size[8,9]label[" .. x .. ",1;" .. x .. "]"', 'local x = "2"'), "twice"),
    "given to another mod": (
        mod('"size[8,9]" .. piece', 'local piece = "box[1,1;1,1;red]"', "sfinv.page(piece)"),
        "may use this piece",
    ),
    "in a real form too": (
        mod(
            '"size[8,9]" .. piece',
            'local piece = "box[1,1;1,1;red]"',
            SHOW.format('"formspec_version[6]size[8,9]" .. piece'),
        ),
        "real coordinates",
    ),
    "shared with one that stays": (
        mod(
            '"size[8,9]" .. piece',
            'local piece = "box[1,1;1,1;red]"',
            SHOW.format('"size[5,5]" .. piece .. "box[" .. unknown("1,1") .. ";2,2;red]"'),
        ),
        "shares Lua",
    ),
    "added to out of sight": (
        mod('unknown(base) .. "box[1,1;1,1;red]"', 'local base = "size[8,9]box[2,2;1,1;red]"'),
        "may be added",
    ),
    "a list that is joined out of sight": (
        mod('unknown(table.concat)({"size[8,9]", "box[1,1;1,1;red]"})'),
        "list is joined",
    ),
    "a piece that is replaced": (
        mod(
            "form()",
            'local piece = "box[1,1;1,1;red]"\n'
            'local function form() return "size[8,9]" .. piece end\n'
            'function other() piece = "box[2,2;1,1;red]" end',
            "unknown(other)()",
        ),
        "may use this piece",
    ),
    "ended by a public helper": (
        mod(
            '"size[8,9]textlist[0,0;3,3;t;a" .. shop.rest()',
            'shop = {}\nfunction shop.rest() return "]label[2,4;None]" end',
        ),
        "may use this piece",
    ),
    "ended out of sight": (mod('"size[8,9]label[0,0;a" .. unknown("]box[1,1;1,1;red]")'), "ends"),
}


@pytest.mark.parametrize("name", UPGRADED)
def test_a_form_looks_the_same_and_a_second_run_changes_nothing(name):
    done, after = upgrade(UPGRADED[name])
    assert done.upgraded and not done.left
    assert forms_of(after)[-1].header.real
    assert upgrade(after)[0][:4] == ([], [], [], [])


@pytest.mark.parametrize("name", LEFT)
def test_a_form_that_is_not_sure_stays_whole(name):
    lua, cause = LEFT[name]
    done, after = upgrade(lua)
    assert after == lua
    assert any(cause in each.cause for each in done.left), done.left


BOX = 'local function box(x) return "box[" .. x .. ",1;1,1;red]" end'
AT_X = '"box[" .. x .. ",1;1,1;red]"'
UNSURE = {
    "empty": (AT_X, "", 'local x = unknown("")'),
    "a pair": (AT_X, "", 'local x = unknown("1,2")'),
    "a parameter": (AT_X.replace(" x ", " text "), "", ""),
    "a number at first": (AT_X, 'local x = 1\nfunction set(v) x = v end\nunknown(set)("")', ""),
    "a field": (AT_X.replace(" x ", " t.x "), "", 'local t = unknown({x = "2 m"})'),
    "a changed field": (AT_X, "", 'local t = {x = 1} unknown(t).x = "" local x = t.x'),
    "a default": (AT_X, "", 'local x = unknown("") or 1'),
    "one way": (AT_X, "", 'local x = n > 0 and n / 2 or unknown("")'),
    "one call": ('box(n / 2) .. box(unknown(""))', BOX, ""),
    "a call with a string": ('box("2") .. box(n / 2)', BOX, ""),
    "nil in a format": ('("box[%s,1;1,1;red]"):format(tonumber(text))', "", ""),
    "nil in tostring": (AT_X.replace(" x ", " tostring(x) "), "", "local x = tonumber(text)"),
}
SURE = {
    "tonumber": (AT_X, "", "local x = tonumber(n)"),
    "as the message says": ('("box[%s,1;1,1;red]"):format((tonumber(text) or 0))', "", ""),
    "a format for numbers": ('("box[%f,1;1,1;red]"):format(n)', "", ""),
    "set in branches": (AT_X, "", "local x if n > 0 then x = n / 2 else x = math.abs(n) end"),
    "each call": ("box(n / 2) .. box(#text)", BOX, ""),
}


@pytest.mark.parametrize("name", [*UNSURE, *SURE])
def test_only_what_is_surely_a_number_gets_arithmetic(name):
    piece, top, body = (UNSURE | SURE)[name]
    done, after = upgrade(mod(f'"size[8,9]" .. {piece} .. "box[3,3;1,1;red]"', top, body))
    assert done.upgraded and not done.left and "box[3,3;" not in after
    assert len(done.staying) == (name in UNSURE)
    assert all("may not be a number" in each.cause for each in done.staying)


def test_elements_that_a_constant_turns_off_are_upgraded_too():
    lua = mod('"size[8,9]" .. (DEBUG and "box[3,3;1,1;red]" or "")', "local DEBUG = false")
    old, new = (forms_of(each.replace("= false", "= true"))[0] for each in (lua, upgrade(lua)[1]))
    assert new.header.real and first_difference(old, new) is None


def test_each_piece_that_stays_legacy_is_named_with_its_line_and_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    form = '"size[8,9]" ..\nshop.back() ..\n"label[1,1;" .. text .. "]" ..\ndefault.get_hotbar_bg()'
    write("init.lua", mod(form, 'shop = {back = function() return "box[0,0;2,1;red]" end}'))
    *pieces, summary = run("upgrade", "init.lua").stderr.splitlines()
    causes = "`shop.back`: make it local", "several lines", "`default.get_hotbar_bg` comes from"
    for line, (said, cause) in enumerate(zip(pieces, causes, strict=True), 5):
        assert said.startswith(f"init.lua:{line}: this piece stays legacy") and cause in said
    assert "1 of 1 legacy form, but for 3 pieces" in summary


def sums(inner):
    return st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-"), inner),
        st.builds("({}){}".format, inner, st.sampled_from([" * 0.7", "/2", " % 2", "^2/9"])),
        st.builds("{}({})".format, st.sampled_from(["-", "math.floor", "0.5*"]), inner),
        st.builds("(n > 0 and {} or {})".format, inner, inner),
    )


@settings(max_examples=40)
@given(*[st.recursive(st.sampled_from(["n", "1", "0.25", "#text / 7"]), sums, max_leaves=4)] * 2)
def test_a_computed_position_stays_within_a_pixel(x, y):
    done, _ = upgrade(mod(f'"size[8,9]button[" .. ({x}) .. "," .. ({y}) .. ";2,0.8;a;A]"'))
    assert done.upgraded


def test_the_diff_keeps_the_authors_style(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [
        "local function form(i)",
        "  return 'size[8,9]' ..  -- the chest",
        "    'bgcolor[red]' ..",
        "    'box[' .. (0.5 + i * 1.2) .. ',0;1,1;red]' ..",
        "    default.get_hotbar_bg(0, 5)",
        "end",
        "function main(i) core.show_formspec('a', 'b', form(i)) end",
    ]
    write("pack/modpack.conf", "")
    file = write("pack/shop/init.lua", "\r\n".join(lines))
    assert "init.lua:5" in run("upgrade", "pack", "--write").stderr
    assert file.read_bytes().decode().split("\r\n") == [
        lines[0],
        "  return 'formspec_version[2]size[10.5,11.24]' ..  -- the chest",
        lines[2],
        "    'box[' .. (1 + i * 1.5) .. ',0.38;1.25,1.15;red]' ..",
        "    'real_coordinates[false]' ..",
        *lines[4:],
    ]


def test_only_the_named_file_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = write("shop/init.lua", text := mod('"size[5,5]box[1,1;1,1;red]"'))
    write("shop/forms.lua", text)
    assert "Upgraded 1 of 1" in run("upgrade", "shop/forms.lua", "--write").stderr
    assert other.read_text() == text


def test_an_editor_gets_one_form_of_its_unsaved_text(tmp_path):
    file = write(tmp_path / "shop/init.lua", "")
    lines = [SHOW.format(f'"size[{width},9]box[0,0;1,1;red]"') for width in (5, 8)]
    done = upgrade_form_at(file, 2, {file: "\n".join(lines).encode()})
    (changed,) = done.files
    new = SHOW.format('"formspec_version[2]size[10.5,11.24]box[0.38,0.38;1.25,1.15;red]"')
    assert changed.after.split("\n") == [lines[0], new]
    assert file.read_text() == ""

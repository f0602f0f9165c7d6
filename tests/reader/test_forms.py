"""Forms are read however they are built, and no rule says what a hole could make untrue."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import formspec_anim
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import read_mod

# Each is sound with `;` for SIGN.
BUILDERS = {
    "join": 'return "button[1,1;3,1;ok" .. "SIGN" .. S("OK") .. "]"',
    "format": 'return ("button[%f,%d;3,1;okSIGN%s]"):format(x, y, F(text))',
    "alias": 'local fmt = string.format return fmt("button[%s,1;3,1;okSIGNOK]", 2)',
    "concat": 'local t = {"button[", x, ",1;3,1;okSIGN", "OK]"} return table.concat(t)',
    "insert": 'local t = {} table.insert(t, "button[1,1;3,1;") t[#t + 1] = "okSIGNOK]" '
    "return table.concat(t)",
    "counter": 'local t, n = {}, 1 t[n] = "button[1,1;3,1;" n = n + 1 t[n] = "okSIGNOK]" '
    "return table.concat(t)",
    "loose items": 'table.insert(x, "button[1,1;3,1;") table.insert(x, "okSIGNOK]")',
    "append": 'local fs = "button[1,1;" fs = fs .. "3,1;okSIGN" fs = fs .. "OK]" return fs',
    "long": "return [=[ button[1,1;3,1;okSIGNOK] ]=]",
    "helper": 'local function b(rest) return "button[1,1;3,1;" .. rest .. "]" end '
    'return b("okSIGNOK")',
    "closure": 'local fs = "" local function add(s) fs = fs .. s end add("button[1,1;3,1;") '
    'add("okSIGNOK]") return fs',
    "branch": 'local fs = "" if x then fs = "label[0,0;a]" elseif y then '
    'fs = "button[1,1;3,1;okSIGNOK]" end return fs',
    "loop": 'local fs = "" for i = 1, x do fs = fs .. "button[1," .. i .. ";3,1;okSIGNOK]" end',
    "pattern": 'demo.patterns = {button = "button[%f,%f;3,1;okSIGNOK]"}',
    "after a gap": 'return other.background .. "button[1,1;3,1;okSIGNOK]"',
}


@pytest.mark.parametrize("body", BUILDERS.values(), ids=BUILDERS)
def test_a_slip_is_found_however_the_form_is_built(faults, body):
    lua = f"local S, F = other.translator, core.formspec_escape\nfunction f(x, y, text) {body} end"
    assert faults(lua.replace("SIGN", ";")) == []
    assert faults(lua.replace("SIGN", " ")) == [(2, "parameter-count")]


@pytest.mark.parametrize(
    "form",
    [
        '"button[" .. x .. ";ok;OK]"',
        '"list[" .. x .. "]"',
        '"button[1,1;3,1;" .. x .. "]"',
        '"table[0,0;3,3;t;a," .. x .. "button[1,1;3,1;ok;OK]"',
        'x .. ";OK]label[0,0;Hi]"',
        'x .. "_button[1,1;1,1;a;b;c]"',
        '"label[0,0;Hi]container[1,1]tooltip[elsewhere;Hi]label[1,1;"',
        '"bgcolor[red;both;blue]"',
        '"animated_image[0,0;1,1;a;" .. x .. ";3;400]"',
        '"box[0,0;1,1;" .. x .. "]image[0,0;1,1;" .. x .. "]"',
        '"the list[" .. x .. "] has no item[1,2]"',
        '"size[2,2]" .. x .. "label[0,0;A text that some style may well have made small]"',
    ],
)
def test_a_fragment_is_not_faulted_for_what_another_place_may_supply(faults, form):
    assert faults(f"function f(x) return {form} end") == []


def test_a_form_that_is_sent_is_whole(faults):
    form = '"size[4,4]container[1,1]"'
    assert faults(f"function f() return {form} end") == []
    assert faults(f'core.show_formspec(a, "b", {form})') == [(1, "unclosed-container")]


BRANCHES = """function f(x)
    local fs = "formspec_version[6]size[6,4]"
    if x then fs = fs .. "button[1,1;3,1;a;A]" end
    if %s then fs = fs .. "button[1,1;3,1;b;B]" end
    core.show_formspec(x, "f", fs)
end"""


def test_each_branch_is_laid_out_but_not_with_its_opposite(faults):
    assert faults(BRANCHES % "not x") == []
    assert [code for _, code in faults(BRANCHES % "x")] == ["covered-control"]


def test_a_variable_that_the_mod_changes_is_no_constant(faults):
    lua = 'local w = 9\nfunction f() return "size[4,4]button[0,0;" .. w .. ",1;a;A]" end\n'
    assert faults(lua) == [(2, "outside-form")]
    assert faults(lua + "function g()\n  w = 2\nend") == []


@pytest.mark.parametrize(
    ("given", "kind"), [("", "nil"), ("false", "boolean"), ("{}", "table"), ("1", "number")]
)
def test_a_branch_on_a_known_type_is_taken_only_for_that_type(faults, given, kind):
    lua = (
        'local function part(v)\nlocal x = 1 if type(v) == "%s" then x = 9 end\n'
        'return "button[" .. x .. ",0;1,1;a;A]" end\nreturn "size[4,4]" .. part(%s)'
    )
    assert faults(lua % ("string", given)) == []
    assert [code for _, code in faults(lua % (kind, given))] == ["outside-form"]


def test_a_fault_in_a_loop_is_told_once(faults):
    lua = 'local fs = ""\nfor i = 1, 9 do fs = fs .. "box[" .. i .. ",0;1,1;gren]" end'
    assert faults(lua) == [(2, "bad-color")]


def test_a_form_may_come_from_several_files(faults):
    other = 'function demo.formspec() return demo.start .. "Hi; there]" end'
    found = faults('demo = {start = "label[0,0;"}', **{"gui/show.lua": other})
    assert found == [(1, "unescaped-semicolon")]


def test_textures_are_those_of_the_mod_and_of_its_dependencies(faults, mod, tmp_path):
    lua = "\n".join(f'a = "image[0,0;1,1;{name}.png]"' for name in ("ore", "demo_a", "ore"))
    assert faults(lua) == [(1, "missing-texture"), (2, "missing-texture")]
    assert faults(lua, "depends = mine") == [(2, "missing-texture")]
    (mine := tmp_path / "mine").mkdir()
    (mine / "init.lua").touch()
    own = {"textures/demo_a.png": ""}
    assert faults(lua, "depends = mine", {"media": mine}, **own) == [(1, "missing-texture")]


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("local a = 1\nlocal b = = 2\n", 2),
        ('local a = 1\nlocal fs = "size[1,1]" "x" ..\n', 2),
        ("function f()\n  local t = {\n    a = 1\n    b = 2,\n  }\nend\n", 4),
        ("function f()\n  if a then\n    g()\n  end\n  x = (1 + \n  return 2\nend\n", 6),
    ],
)
def test_a_syntax_error_is_one_diagnostic_and_other_files_are_checked(mod, broken, line):
    folder = mod('a = "box[0,0;1,1;gren]"', **{"broken.lua": broken})
    first, second = formspec_anim.check(folder)
    assert (first.code, second.code) == ("lua-syntax", "bad-color")
    assert abs(first.line - line) <= 1


@pytest.mark.parametrize(
    "lua",
    [
        "x = " + "(" * 3000 + "1" + ")" * 3000,
        "x = " + " .. ".join(['"label[0,0;a]"'] * 4500),
        'x = "label[0,0;a]"\n' + "x = x .. x\n" * 100,
        'x = "label[0,0;\\\\\\\\]"\n' + "x = core.formspec_escape(x)\n" * 100,
        'x = ""\n' + "".join(f'if a{n} then x = x .. "label[0,{n};a]" end\n' for n in range(400)),
        "if a then x = 1 "
        + "".join(f'elseif a{n} then x = "box[0,0;1,1;red]" ' for n in range(400))
        + "end",
        "".join(
            f'function f{n}() return f{n + 1}() .. f{n + 1}() .. "label[0,0;a]" end '
            for n in range(60)
        ),
        'x = "" ' + "for i = 1, 30 do " * 12 + 'x = x .. "label[0,0;a]" ' + "end " * 12,
        'function f() return f() .. "label[0,0;a]" end',
        "t = {} "
        + 'if a then t[#t + 1] = "label[0,0;a]" ' * 200
        + "end " * 200
        + "x = table.concat(t)",
    ],
    ids=range(10),
)
def test_nesting_and_folding_are_bounded(faults, lua):
    assert faults(lua + '\ny = "box[0,0;1,1;gren]"')[-1][1] == "bad-color"


_VALUES = st.recursive(
    st.sampled_from(['"label[0,0;"', '"]"', '"%s"', '"@1"', "x", "t", "f", "1", "0", "nil", "..."]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "({} .. {})",
                "({} and {})",
                "({} or {})",
                "({} / {})",
                "({} == {})",
                "{{{}, {}}}",
                "({})[{}]",
                "f({}, {})",
                "S({}, {})",
                "F({}, {})",
                "({}):format({})",
                "table.concat({}, {})",
                "table.insert({}, {})",
                "math.max({}, {})",
                "core.colorize({}, {})",
                "core.show_formspec(1, {}, {})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)
_STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "x = {} .. {}",
            "t[{}] = {}",
            "t = {{{}}} x = {}",
            "if {} then x = {} end",
            "for i = 1, {} do x = {} end",
            "for _, x in ipairs({}) do t[#t + 1] = {} end",
            "if {} then return {} end",
        ]
    ),
    _VALUES,
    _VALUES,
)


@settings(max_examples=60)
@given(st.lists(_STATEMENTS, max_size=6))
def test_any_lua_can_be_read(tmp_path, statements):
    lua = "function f(x, ...) local t = {'size[1,1]'}\n" + ";\n".join(statements) + "\nend"
    (file := tmp_path / "init.lua").write_text(lua)
    assert not read_mod([LuaFile(file)], "demo").broken
    assert all(lua[each.offset :] for each in formspec_anim.check(tmp_path))


def test_rules_know_how_a_form_is_shown(faults):
    form = '"formspec_version[6]size[6,4]set_focus[a]button[1,1;3,1;a;A]button[1,2;3,1;b;B]"'
    assert faults(f'core.show_formspec(name, "f", {form})') == []
    assert faults(f'meta:set_string("formspec", {form})') == [(1, "ignored-focus")]


@pytest.mark.parametrize(
    "branches",
    [
        'if demo.mode == "form" then %s end',
        'if demo.mode == "chat" then say() else %s end',
        'if demo.mode == "chat" then say() elseif x then %s end',
    ],
)
def test_a_branch_that_a_setting_turns_off_is_checked(faults, branches):
    show = 'core.show_formspec(name, "f", "size[4,2]labe[1,1;Hi]")'
    lua = f'demo = {{}}\ndemo.mode = "chat"\nfunction demo.tell(name) {branches % show} end'
    assert faults(lua) == [(3, "unknown-element")]


def test_a_late_branch_on_an_earlier_condition_is_checked(faults):
    steps = [f'if c{n} then fs = fs .. "box[{n},0;1,1;red]" end' for n in range(15)]
    late = 'if more then if c0 then fs = fs .. "labe[1,1;Hi]" end end'
    lua = "\n".join(['function form() local fs = ""', *steps, late, "return fs end"])
    assert faults(lua) == [(17, "unknown-element")]


def test_a_misspelt_element_is_found_after_a_value_that_ends_another(faults):
    lua = 'function form(rest) return "image[1,1;1,1;" .. rest ..\n"labe[1,2;Hi]" end'
    assert faults(lua) == [(2, "unknown-element")]

"""The reader and LuaJIT get the same generated Lua: what the reader claims must be what runs."""

import re
from itertools import product
from pathlib import Path
from random import Random

import pytest

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.lua.template import Choice, Hole, Known

luajit = pytest.importorskip("lupa.luajit21")

# `p`, `q`, `n` and `word` are parameters, which the reader cannot know.
PROGRAM = """
function show(p, q, n, word)
    local a, b, x, y, flag, list, t = "a", "b", 1, 2, false, {"k", "l"}, {text = "t", count = 3}
    local function wrap(text, more) return "<" .. text .. (more or "") .. ">" end
    local function pick(test, ...) if test then return "yes" end return table.concat({...}) end
    local function add(text) a = a .. text end
    local function made(test) local m = {"m"} if test then m[2] = "n" return m end return m end
    %s
    core.show_formspec("", "", "label[" .. a .. "|" .. b .. "|" .. x .. "|" .. y .. "|"
        .. table.concat(list, ",") .. "|" .. t.text .. "|" .. t.count .. "]")
end
"""
INPUTS = [(p, q, n, "w") for p, q, n in product((True, False), (True, False), (0, 1, 3))]

# The first two of each kind end the recursion.
GRAMMAR = {
    "NUMBER": """x @ DIGIT @ y @ n @ t.count @ #list @ 0x10 @ 2.5 @ - NUMBER @ (NUMBER + NUMBER)
        @ (NUMBER - NUMBER) @ (NUMBER * NUMBER) @ (NUMBER / 4) @ (NUMBER % 3) @ (DIGIT ^ 2)
        @ math.floor(NUMBER) @ math.ceil(NUMBER) @ math.abs(NUMBER) @ math.min(NUMBER, NUMBER)
        @ math.max(NUMBER, NUMBER) @ tonumber(NUMBER) @ (TEST and NUMBER or NUMBER)""",
    "DIGIT": "1 @ 2 @ 0 @ 3",
    "WORD": """b @ "f" @ t.text @ word @ list[1] @ tostring(NUMBER) @ (TEST and WORD or WORD)""",
    "TEXT": r"""WORD @ "c" @ t["text"] @ 'd\65\n' @ [[e]] @ "" @ (TEXT .. TEXT) @ (TEXT .. NUMBER)
        @ tostring(TEST) @ type(TEST) @ type(NUMBER) @ (TEST and TEXT or TEXT)
        @ (list[DIGIT] or TEXT) @ wrap(TEXT) @ wrap(TEXT, TEXT) @ pick(TEST, TEXT, TEXT)
        @ ("%s=%d%%"):format(TEXT, NUMBER) @ string.format("%.2f %g", NUMBER, NUMBER)
        @ ("%3s"):format(TEXT) @ table.concat({TEXT, NUMBER}, TEXT) @ table.concat(made(TEST))
        @ core.formspec_escape(TEXT .. ";")""",
    "TEST": """p @ q @ true @ false @ nil @ flag @ not TEST @ (TEST and TEST) @ (TEST or TEST)
        @ (NUMBER < NUMBER) @ (NUMBER <= NUMBER) @ (NUMBER > NUMBER) @ (NUMBER >= NUMBER)
        @ (NUMBER == NUMBER) @ (NUMBER ~= NUMBER) @ (TEXT == TEXT) @ (TEXT ~= NUMBER)
        @ ((TEST) == (TEST))""",
    "STEP": """a = a .. TEXT @ b = WORD @ x = NUMBER @ y = y + NUMBER @ flag = TEST @ a, b = b, WORD
        @ a = TEXT .. a @ t.text = WORD @ t.count = NUMBER @ add(TEXT) @ list[#list + 1] = WORD
        @ list[1] = WORD @ list[2] = WORD @ table.insert(list, WORD) @ table.insert(list, 1, WORD)
        @ table.insert(list, #list, WORD) @ list[#list] = WORD
        @ do local a = TEXT STEP end @ do local x, flag = NUMBER STEP end @ STEP; STEP
        @ if TEST then STEP end @ if TEST then STEP else STEP end
        @ if TEST then STEP elseif TEST then STEP else STEP end
        @ do local function f() STEP if TEST then STEP return end STEP end f() end
        @ for i = DIGIT, DIGIT do a = a .. i STEP end @ for i = 3, DIGIT, -2 do a = a .. i STEP end
        @ for i = 1, n do STEP end @ for i = 1, 3 do STEP if TEST then break end STEP end
        @ for i, each in ipairs({TEXT, TEXT}) do a = a .. i .. each STEP end
        @ for _, each in pairs(list) do a = a .. each end
        @ do local i = 0 while i < n do i = i + 1 STEP end end
        @ repeat STEP until true""",
}
WAYS = {kind: [way.strip() for way in ways.split("@")] for kind, ways in GRAMMAR.items()}


def generated(kind, random, depth):
    way = random.choice(WAYS[kind] if depth > 0 or kind == "DIGIT" else WAYS[kind][:2])
    return re.sub("|".join(WAYS), lambda inner: generated(inner[0], random, depth - 1), way)


def ends_of(template, text, starts):
    """Where a text that fits the template can end, if it starts at one of `starts`."""
    for part in template:
        if isinstance(part, Known):
            starts = {at + len(part.text) for at in starts if text.startswith(part.text, at)}
        elif isinstance(part, Hole):
            starts = set(range(min(starts, default=len(text) + 1), len(text) + 1))
        elif isinstance(part, Choice):
            starts = ends_of(part.yes, text, starts) | ends_of(part.no, text, starts)
        else:
            while more := ends_of(part.body, text, starts) - starts:
                starts = starts | more
    return starts


def claims_about(program):
    return list(read_mod([LuaFile(Path("init.lua"), program.encode())], "demo").sent)


@pytest.fixture(scope="module")
def run():
    """Returns the form that a program shows for each of the inputs."""
    lua, shown = luajit.LuaRuntime(), []
    lua.globals().core = lua.table(
        show_formspec=lambda player, name, form: shown.append(form),
        formspec_escape=lambda text: re.sub(r"[\\\[\];,$]", r"\\\g<0>", text),
    )

    def forms_of(program):
        shown.clear()
        lua.execute(program)
        for values in INPUTS:
            lua.globals().show(*values)
        return list(shown)

    return forms_of


def check(steps, run):
    [claim] = claims_about(program := PROGRAM % steps)
    for form in run(program):
        assert len(form) in ends_of(claim, form, {0}), f"{steps}\ngave {form}"
    return claim


@pytest.mark.parametrize("seed", range(4))
def test_what_runs_fits_what_the_reader_claims(run, seed):
    random = Random(seed)
    for _ in range(80):
        check("; ".join(generated("STEP", random, depth) for depth in (3, 1, 2)), run)


@pytest.mark.parametrize(
    "steps",
    [
        'local function f() if p then b = "c" return end a = a .. "d" end f()',
        'local function f() if p then return end a = a .. "d" list[3] = "m" end f()',
        'local function f() if p then b = "c" return else b = "d" return end end f()',
        'for i = 1, 3 do a = a .. "c" if q then break end a = a .. "d" end',
        'for i = 1, n do a = a .. b b = "," end',
        "for i = 1, n do a = a .. t.count t.count = t.count + 1 end",
        'for i = 1, n do a = a .. #list list[#list + 1] = "m" end',
        'for i = 1, n do a = a .. list[1] list[1] = "m" end',
        'for i = 1, n do list[#list + 1] = "m" end list[2] = "n" table.insert(list, 1, "o")',
        'if p then list[3] = "m" end list[#list] = "n"',
        'if p then list[3] = "m" end list[3] = "n"',
        'table.insert(list, math.max(n, 1), "m")',
        "table.remove(list)",
        'local m = p and {"c"} or {"d"} a = m[1]',
        'list[word] = "m"',
        'local function own() return ipairs({"z"}) end for _, each in own(list) do a = each end',
        'local c = p and "c" or false if c then a = "d" end',
        'list[1] = "z" table.sort(list)',
        'local function two() return "c", "d" end a, b = two()',
        'for key, each in pairs({"c", text = "d"}) do a = a .. each end',
        "for i = 1, 50 do x = x + 1 end",
    ],
)
def test_what_is_easy_to_get_wrong(run, steps):
    check(steps, run)


@pytest.mark.parametrize(
    "steps",
    [
        'list[1] = "m"',
        'x = x + 1 list[x] = "m" x = x + 1 list[x] = "n"',
        'list[#list] = "m" list[3] = "n" a = list[3] .. list[1] .. #list',
        'table.insert(list, 2, "m") table.insert(list, 4, "n") table.insert(list, "o")',
        "for i = 1, 3 do a = a .. i end for i = 2, 2 do b = b .. i end",
        "for i = 1, 6, 2 do a = a .. i end for i = 2, 0.5, -0.5 do b = b .. i end",
        'for i = 1, 9 do add("c") end',
        'if (p and "c" or 1) then a = "d" end',
        'a = x and "c" and "d"',
        "for i = 1, 5 do for j = 1, 8 do x = x + i * j end end",
        "for i, each in ipairs(list) do a = a .. i .. each end",
        "for i, each in pairs(list) do a = a .. i .. each end",
        'for i, each in ipairs({"c", text = "d"}) do a = a .. each end',
        'a, b = b, a do local a, c = "z" b = b .. type(c) end',
        "x, y = 7 % 3 - -y, 2 ^ 3 / 0x10 t.count = math.floor(2.5) + math.ceil(2.5) * math.abs(-3)",
        'x, y = math.min(x, y), math.max(x, y) a = ("%s %d %.2f%%"):format(a, y, 0.5)',
        "a = tostring(x < x) .. tostring(x <= x) .. tostring(x > x) .. tostring(x >= x)",
        'a = tostring(a == "a") .. tostring(x ~= 1) .. tostring(x == "1") .. tostring(not flag)',
        'a = (flag and "c" or "d") .. (x and "e" or "f") .. (nil or "g") .. (a and b)',
        'if flag then a = "c" elseif x then a = "d" else a = "e" end if not x then b = "f" end',
        'add("c") b = wrap("d") .. wrap("e", "f") .. pick(false, "g", "h") .. pick(true)',
        'function t:get(more) return self.text .. more end a = t:get("c") t["text"] = "d"',
        "local function f() for i = 1, 3 do if i == 2 then return i end end end x = f()",
        'a = core.formspec_escape("[a;b,c]\\\\") .. table.concat(list, "-") .. 1e3 .. 0.1',
    ],
)
def test_what_needs_no_running_is_known_exactly(run, steps):
    assert all(isinstance(part, Known) for part in check(steps, run))


def text_of(template, picks):
    return "".join(
        part.text
        if isinstance(part, Known)
        else text_of(part.yes if picks[part.condition] else part.no, picks)
        for part in template
    )


@pytest.mark.parametrize(
    ("condition", "opposite", "words"), [("p", "not p", "p"), ("n == 1", "n ~= 1", "n==1")]
)
def test_a_condition_and_its_opposite_are_one_choice(run, condition, opposite, words):
    steps = f'if {condition} then a = "c" end b = {opposite} and "d" or "e"'
    claim = check(steps, run)
    assert {text_of(claim, {words: holds}) for holds in (True, False)} == set(run(PROGRAM % steps))

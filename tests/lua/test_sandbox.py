import pytest

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.lua.sandbox import process
from formspec_anim.lua.sandbox.runner import run_lua

ABSENT = (
    "io, os.execute, os.getenv, os.remove, os.exit, require, package, load, "
    "debug, python, getfenv, string.dump, newproxy, module, jit, ffi"
)


def test_files_processes_and_python_are_out_of_reach(script, interpreter):
    path = script(f"""
        return dump({{{ABSENT}}}) .. dump(loadstring("return {{{ABSENT}}}")())
            .. select(2, loadstring("\\27Lua"))""")
    assert run_lua(path).shots[0].formspec == "{}{}compiled Lua cannot be loaded"


@pytest.mark.parametrize(
    "trick",
    [
        "string.byte = function() return 0 end",
        "getmetatable('').__index = {byte = function() return 0 end}",
        "type = function() return 'string' end",
        "pcall(setfenv, loadstring, {})",
    ],
)
def test_nothing_lets_compiled_lua_load(script, interpreter, trick):
    path = script(f"""local byte, index = string.byte, getmetatable('').__index
        {trick}
        local _, puc = loadstring("\\27Lua")
        local _, jit = loadstring("\\27LJ")
        string.byte, getmetatable('').__index = byte, index
        return puc .. jit""")
    assert run_lua(path).shots[0].formspec == "compiled Lua cannot be loaded" * 2


@pytest.mark.parametrize("target", ["print", "core.after", "0", "2"])
def test_setfenv_cannot_reach_the_sandbox_s_own_functions(script, interpreter, target):
    with pytest.raises(FormspecError, match="only the file's own functions"):
        run_lua(script(f"setfenv({target}, {{}}) return 'a'"))


def test_setfenv_works_on_the_file(script, interpreter):
    assert run_lua(script("setfenv(1, {a = 'b'}) return a")).shots[0].formspec == "b"


@pytest.mark.parametrize(
    "forged",
    [
        '"scene":{"media":["/"]},"file":1',
        '"scene":{},"file":7',
        '"scene":5,"file":1',
    ],
)
def test_a_forged_answer_is_refused(script, interpreter, forged):
    shot = f'{{"formspec":"a","line":1,"screen":"","time":0,{forged}}}'
    path = script(f"""local insert = table.insert
        function table.insert(list, value)
            insert(list, type(value) == "string" and [[{shot}]] or value)
        end
        return "a" """)
    with pytest.raises(FormspecError, match="Lua stopped"):
        run_lua(path)


def test_output_is_cut_whatever_the_file_does(script, interpreter):
    assert len(run_lua(script("print(('a'):rep(3e6)) return 'a'")).output) == 2**20


@pytest.mark.parametrize("name", ["m/../secret.lua", "m/link.lua", "m/mod.conf", "{outside}"])
def test_dofile_stays_in_the_mod(script, tmp_path, interpreter, name, link):
    (outside := tmp_path / "secret.lua").write_text("return 'secret'")
    (mod := tmp_path / "m").mkdir()
    (mod / "mod.conf").write_text("name = m")
    if "link" in name:
        link(mod / "link.lua", outside)
    path = script(f"dofile([[{name.format(outside=outside)}]])").rename(mod / "init.lua")
    with pytest.raises(FormspecError, match=r":1: .*only the \.lua files in this mod.*--game"):
        run_lua(path)


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("\nwhile true do end", r"form\.lua(:2)?"),
        ("while true do pcall(function() while true do end end) end", r"form\.lua(:1)?"),
    ],
)
def test_time_limit(script, monkeypatch, interpreter, source, place):
    monkeypatch.setattr(process, "SECONDS", 0.4)
    with pytest.raises(FormspecError, match=f"{place}: still running after the time limit"):
        run_lua(script(source))


def test_memory_limit(script, monkeypatch, interpreter):
    monkeypatch.setattr(process, "MEMORY", 16 * 2**20)
    with pytest.raises(LimitError, match="16 MiB of memory"):
        run_lua(script("local s = 'a' for _ = 1, 27 do s = s .. s end return ''"))


def test_a_missing_lupa_names_the_extra(script, monkeypatch):
    monkeypatch.setattr(process.util, "find_spec", lambda name: None)
    with pytest.raises(FormspecError, match=r'pip install "\.\[lua\]"'):
        run_lua(script("return 'a'"))

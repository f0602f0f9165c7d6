import pytest

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.inputs.sandbox import process
from formspec_anim.inputs.sandbox.runner import run_lua

ABSENT = (
    "io, os.execute, os.getenv, os.remove, os.exit, require, package, dofile, loadfile, load, "
    "debug, python, getfenv, string.dump, newproxy, module, jit, ffi"
)


@pytest.mark.parametrize("dialect", ["", r"local luajit = '\x41'"])
def test_files_processes_and_python_are_out_of_reach(script, dialect):
    path = script(f"""{dialect}
        return dump({{{ABSENT}}}) .. dump(loadstring("return {{{ABSENT}}}")())
            .. select(2, loadstring("\\27Lua"))""")
    assert run_lua(path).shots[0].formspec == "{}{}compiled Lua cannot be loaded"


def test_a_file_that_loads_another_is_pointed_to_capture(script):
    with pytest.raises(FormspecError, match=r":1: `dofile` is not available.*capture"):
        run_lua(script("dofile('other.lua')"))


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("\nwhile true do end", r"form\.lua(:2)?"),
        ("while true do pcall(function() while true do end end) end", r"form\.lua(:1)?"),
    ],
)
def test_time_limit(script, monkeypatch, source, place):
    monkeypatch.setattr(process, "SECONDS", 0.4)
    with pytest.raises(FormspecError, match=f"{place}: still running after the time limit"):
        run_lua(script(source))


@pytest.mark.parametrize("dialect", ["", r"local luajit = '\x41'"])
def test_memory_limit(script, monkeypatch, dialect):
    monkeypatch.setattr(process, "MEMORY", 16 * 2**20)
    with pytest.raises(LimitError, match="16 MiB of memory"):
        run_lua(script(f"{dialect} local s = 'a' for _ = 1, 27 do s = s .. s end return ''"))


def test_a_missing_lupa_names_the_extra(script, monkeypatch):
    monkeypatch.setattr(process.util, "find_spec", lambda name: None)
    with pytest.raises(FormspecError, match=r'pip install "\.\[lua\]"'):
        run_lua(script("return 'a'"))

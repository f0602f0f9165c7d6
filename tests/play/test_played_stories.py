"""Stories that play a mod: their output, their faults, and what is left afterwards."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from in_process import run, write

SHOW = """core.register_chatcommand("toy", {func = function(name)
	core.show_formspec(name, "toy:form", "formspec_version[6]size[4,3]" ..
		"button[1,1;2,1;go;" .. math.random(1e6) .. "]")
end})
"""


def handler(code):
    return f"{SHOW}core.register_on_player_receive_fields(function()\n{code}\nend)\n"


def failure(*more):
    write("toy/a.story", 'chat "/toy"\nclick go\n')
    said = run("render", "toy/a.story", "-o", "a.gif", *more, status=2).stderr
    assert not Path("a.gif").exists()
    return said.replace(os.sep, "/")


def test_the_mod_that_holds_the_story_gives_the_same_bytes_twice(mod):
    mod(SHOW)
    write("toy/docs/a.story", 'chat "/toy"\nclick go\nkey escape\n')
    for name in "a", "b":
        run("render", "toy/docs/a.story", "-o", f"{name}.gif", "--trace", "trace.jsonl")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    events = [json.loads(line) for line in Path("trace.jsonl").read_text().splitlines()]
    assert [each["event"] for each in events] == ["shown", "sent", "sent", "closed"]
    assert (events[2]["form"], events[2]["fields"]) == ("toy:form", {"quit": "true"})


def test_check_gives_a_fault_of_a_played_form_its_lua_line(mod):
    mod(SHOW.replace("1,1;2,1;go", "1,1;2,1go"))
    write("toy/a.story", 'chat "/toy"\n')
    [found] = json.loads(run("check", "toy/a.story", "--format", "json", status=1).stdout)
    assert (Path(found["file"]), found["line"]) == (Path("toy/init.lua"), 3)


def test_a_change_in_the_lua_makes_the_picture_stale(mod):
    mod('dofile(core.get_modpath("toy") .. "/form.lua")')
    write("toy/form.lua", SHOW)
    write("toy/a.story", 'chat "/toy"\n')
    write("toy/formspec-anim.toml", '[[picture]]\nsource = "a.story"\noutput = "a.png"\n')
    run("build", "toy")
    assert run("build", "toy", "--check").stdout == "1 up to date\n"
    write("toy/form.lua", SHOW.replace("1,1;2,1;go", "1,1;2,1go"))
    assert "stale" in run("build", "toy", "--check", status=1).output


def test_a_handlers_error_names_its_line_and_the_step(mod):
    mod(handler("local x = nil + 1"))
    assert "toy/a.story:2:7: toy/init.lua:6: attempt to perform arithmetic" in failure()


def test_an_error_in_a_later_job_names_its_line(mod):
    mod(handler("core.after(0.5, function() error({}) end)"))
    assert "toy/init.lua:6: table" in failure()


def test_an_endless_loop_names_its_line(mod):
    mod(handler("while true do pcall(function() end) end"))
    said = failure("--timeout", "0.5")
    assert "toy/a.story:2:7: toy/init.lua:6: this code still runs after 0.5 s" in said


@pytest.mark.parametrize(
    ("lua", "message"),
    [
        ("\nlocal x = = 1", "toy/init.lua:2: unexpected symbol"),
        ("\n\nnothing()", "toy/init.lua:3: attempt to call"),
        ("\nwhile true do end", "toy/init.lua:2: this code still runs"),
        ("core.register_on_joinplayer(function()\nnothing() end)", "toy/init.lua:2: attempt"),
        ("core.register_on_mods_loaded(function()\nnothing() end)", "toy/init.lua:2: attempt"),
    ],
)
def test_a_mod_that_fails_to_start_names_its_line(mod, lua, message):
    mod(lua)
    assert message in failure("--timeout", "0.5")


def test_a_missing_dependency_is_named(mod):
    mod(SHOW, "depends = default\n")
    said = failure("--game", "none")
    assert "default" in said
    assert "--mod" in said


def test_a_kick_is_an_error_of_the_step(mod):
    mod(handler('core.kick_player("player", "Go away")'))
    assert re.search("toy/a.story:2:7: .*Go away", failure())


def test_a_faulty_script_starts_no_server():
    write("a.story", 'chat "/toy"\nkey entr\nopen a:b at=1,2\n')
    said = run("render", "a.story", "-o", "a.png", "--server", "none", status=2).stderr
    assert "a.story:2:5" in said
    assert "a.story:3:13: `1,2` is not a position" in said


def test_the_new_inputs_need_no_server():
    write("a.formspec", "size[8,5]field[1,1;3,1;a;;]textlist[1,2;3,2;rows;x,y]label[5,1;Hello]")
    write("a.story", 'show a.formspec\nwrite "hi"\nkey enter\nselect rows 2 double=true\n')
    with Path("a.story").open("a") as story:
        story.write('wheel rows -1\nclick rows button=right shift=true\nexpect "Hello"\n')
    run("render", "a.story", "-o", "a.png", "--server", "none", "--trace", "t.jsonl")
    sent = [json.loads(line).get("fields") for line in Path("t.jsonl").read_text().splitlines()]
    assert sent[1] == {"a": "hi", "key_enter": "true", "key_enter_field": "a", "quit": "true"}
    assert {"a": "hi", "rows": "DCL:2"} in sent


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the server in /proc")
@pytest.mark.parametrize("killed", [False, True])
def test_nothing_is_left_behind(server, tmp_path, killed):
    (scratch := tmp_path / "scratch").mkdir()
    code = "import formspec_anim\nwith formspec_anim.play():\n print(flush=True); input()"
    env = os.environ | {"TMPDIR": str(scratch)}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], env=env, **pipes) as ours:
        ours.stdout.readline()
        children = Path(f"/proc/{ours.pid}/task/{ours.pid}/children").read_text().split()
        assert children
        assert list(scratch.iterdir())
        ours.kill() if killed else ours.communicate(b"\n")

    def is_running(number):
        try:
            return bool(Path(f"/proc/{number}/cmdline").read_bytes())
        except OSError:
            return False

    deadline = time.monotonic() + 60
    while any(map(is_running, children)) or list(scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)

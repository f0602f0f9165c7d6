import json
import subprocess
import sys

from PIL import Image


def cli(*words):
    command = [sys.executable, "-m", "formspec_anim", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_function_of_time_becomes_a_gif(script, tmp_path):
    path = script("return function(t) return 'size[6,1]box[0,0;' .. 1 + t / 100 .. ',1;red]' end")
    done = cli("render", path, "--duration", 400, "--fps", 10, "-o", tmp_path / "a.gif")
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (4, 100)


def test_a_lua_error_is_one_line_and_exit_2(script, tmp_path):
    done = cli("render", script("\nerror('oops')"), "-o", tmp_path / "a.png")
    assert done.returncode == 2
    assert done.stderr.splitlines()[0].endswith("form.lua:2: oops")
    assert len(done.stderr.splitlines()) == 1


def test_check_with_awkward_text(script):
    path = script("function get(text) return 'size[6,2]label[0,0;' .. text .. ']' end")
    words = ["check", path, "--call", "get", "--args", '["a"]', "--format", "json"]
    assert cli(*words).returncode == 0
    done = cli(*words, "--awkward-text")
    assert done.returncode == 1
    assert "missing-escape" in [finding["code"] for finding in json.loads(done.stdout)]


def test_faults_are_on_lines_of_the_lua_file(script):
    path = script(
        "local c = 'gren'\nlocal f = 'size[5,5]' ..\n'box[1,1;1,1;rde]'\n"
        "return f .. 'box[2,2;1,1;' .. c .. ']'"
    )
    lines = cli("check", path, "--format", "github").stdout.splitlines()
    assert [line.split(",")[1] for line in lines] == ["line=3", "line=1"]


def test_render_passes_on_prints_and_says_that_it_draws_the_last_form(script, tmp_path):
    path = script(
        "print('hi') for n = 1, 2 do core.show_formspec('', n, 'size[2,' .. n .. ']') end"
    )
    printed, note = cli("render", path, "-o", tmp_path / "a.png").stderr.splitlines()
    assert (printed, "shows 2 forms" in note) == ("hi", True)

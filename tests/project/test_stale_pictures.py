"""`build --check` sees a change to anything that a played story or a Lua file depends on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from in_process import run, write

from formspec_anim.pictures import making
from formspec_anim.project.servers import version_of

MOD = """
local data = io.open(core.get_modpath("m") .. "/data/shop"):read("*a")
core.register_chatcommand("s", {func = function(name)
    local text = data .. base.t .. (core.settings:get("foo") or "")
    core.show_formspec(name, "m:f", "size[6,2]label[0,1;" .. text .. "]")
end})
"""
PICTURE = '[[picture]]\nsource = "{}"\noutput = "s.png"\n'


def add_mod():
    write("game/mods/x/mod.conf", "name = x\ndepends = base\n")
    write("game/mods/x/init.lua", "base.t = 'new'")


CHANGES = {
    "data": lambda: write("m/data/shop", "two"),
    "linked mod": lambda: write("base/init.lua", "base = {t = 'two'}"),
    "settings": lambda: write("game/minetest.conf", "foo = x\n"),
    "new mod": add_mod,
}


@pytest.fixture
def played(server, link):
    write("game/game.conf", "title = G\n")
    write("base/mod.conf", "name = base\n")
    write("base/init.lua", "base = {t = 'one'}")
    link("game/mods/base", "base")
    write("m/mod.conf", "name = m\ndepends = base\n")
    write("m/init.lua", MOD)
    write("m/data/shop", "one")
    write("m/s.story", 'chat "/s"\nsnapshot shot.png\n')
    write("m/formspec-anim.toml", 'game = "../game"\ntrace = "t"\n' + PICTURE.format("s.story"))


@pytest.mark.parametrize("change", CHANGES)
def test_a_played_picture_goes_stale(played, change):
    run("build", "m")
    CHANGES[change]()
    run("build", "m", "--check", status=1)


def test_what_build_writes_into_the_mod_makes_it_play_no_second_time(played, monkeypatch):
    run("build", "m")
    monkeypatch.delattr(making, "load_film")
    run("build", "m", "--check")
    run("build", "m")


def test_the_cache_holds_in_another_process(played):
    for name in "abcd":
        write(f"game/mods/{name}/init.lua", "")
    write("m/mod.conf", "name = m\ndepends = base, a, b, c, d\n")
    stamps = set()
    for seed in "12":  # each gives a set another order
        command = [sys.executable, "-m", "formspec_anim", "build", "m"]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        stamps.add(Path("m/.formspec-anim-cache/stamps.json").read_bytes())
    assert len(stamps) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_another_version_behind_the_same_script_plays_again(played, server, monkeypatch, tmp_path):
    version = write(tmp_path / "version", "5.6")
    script = f'#!/bin/sh\n[ "$1" = --version ] && exec cat "{version}"\nexec "{server}" "$@"\n'
    write("server.sh", script).chmod(0o755)
    run("build", "m", "--server", "./server.sh")
    drawn, load_film = [], making.load_film
    monkeypatch.setattr(making, "load_film", lambda *a: drawn.append(a) or load_film(*a))
    for text, count in ("5.6", 0), ("5.7", 1):
        write(version, text)
        version_of.cache_clear()  # as in a new run
        run("build", "m", "--check", "--server", "./server.sh")
        assert len(drawn) == count


def test_a_lua_file_that_was_missing_counts_once_it_is_there():
    pytest.importorskip("lupa")
    write("m/mod.conf", "name = m\n")
    extra = 'pcall(dofile, core.get_modpath("m") .. "/extra.lua")'
    write("m/init.lua", f'{extra}\nreturn {extra} and "size[3,3]" or "size[2,2]"')
    write("m/formspec-anim.toml", PICTURE.format("init.lua"))
    run("build", "m")
    write("m/extra.lua", "")
    run("build", "m", "--check", status=1)


def test_a_theme_is_found_anew():
    def theme(mod, color):
        call = f'function(player) player:set_formspec_prepend("box[0,0;1,1;{color}]") end'
        write(f"game/mods/{mod}/init.lua", f"core.register_on_joinplayer({call})")

    theme("default", "red")
    write("m/a.formspec", "size[2,2]")
    write("m/formspec-anim.toml", PICTURE.format("a.formspec") + 'theme = "../game"\n')
    run("build", "m")
    theme("mcl_formspec_prepend", "blue")
    run("build", "m", "--check", status=1)


def test_what_the_server_cannot_see_is_not_read(played, link, monkeypatch):
    link("m/out", write("elsewhere/big.txt", "one").parent)
    run("build", "m")
    for name in "elsewhere/big.txt", "m/node_modules/a.js", "m/.idea/state":
        write(name, "two")
    monkeypatch.delattr(making, "load_film")
    run("build", "m", "--check")

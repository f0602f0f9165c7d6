"""Scenes that work on another machine, and that notice when their Lua changes."""

import json
import shutil
from pathlib import Path

import pytest
from in_process import run, texture, write

from formspec_anim.base.source import Place
from formspec_anim.playing.portable import Portable

FORM = "formspec_version[6]size[4,3]image[0,0;1,1;own.png^game.png]label[1,2;\x1b(T@base)Hi\x1bE]"


@pytest.fixture
def scene(tmp_path, monkeypatch):
    write("game/game.conf", "")
    write("game/mods/base/init.lua", "")
    write("game/mods/base/locale/base.de.tr", "# textdomain: base\nHi=Hallo\n")
    for name in "game/mods/base/textures/game", "game/textures/unused", "toy/textures/own":
        texture(f"{name}.png", "red")
    write("toy/init.lua", "-- sends\n")
    write("toy/parts/form.lua", "-- builds\n")
    monkeypatch.chdir("toy")
    portable = Portable(Path("forms"), [tmp_path / "game", tmp_path / "toy"])
    scene = portable.scene({}, FORM, Path("forms"), Place("init.lua", 7, 1))
    write("forms/a.formspec", FORM)
    write("forms/a.json", json.dumps(scene))
    monkeypatch.chdir(tmp_path)
    shutil.move("toy", "moved")
    shutil.rmtree("game")
    return scene


def test_it_works_on_another_machine(scene):
    assert scene["media"] == ["captured_media", ".."]
    copies = {file.name for file in Path("moved/forms/captured_media").iterdir()}
    assert copies == {"game.png", "base.de.tr"}
    write("moved/init.lua", "-- sends\r\n")  # as git checks it out on Windows
    run("check", "moved/forms", "--strict", "--language", "de")


def test_it_says_when_any_lua_of_the_mod_has_changed(scene):
    write("moved/formspec-anim.toml", '[[picture]]\nsource = "forms/a.formspec"\noutput = "a.png"')
    run("build", "moved", "--strict")
    write("moved/parts/form.lua", "-- builds another\n")
    for command in ("check", "moved/forms"), ("build", "moved", "--check"):
        said = run(*command, "--strict", status=1).output
        assert "stale-capture" in said
        assert "init.lua:7" in said

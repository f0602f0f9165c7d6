import tomllib
from pathlib import Path

import pytest
from in_process import run, texture, write

from formspec_anim.media.scene.recording import RecordedForm, write_recording
from formspec_anim.project.context import ModFinder
from formspec_anim.project.project import load_project

TOML = Path("formspec-anim.toml")


def listed():
    pictures = tomllib.loads(TOML.read_text("utf-8")).get("picture", [])
    return [(each["source"], each.get("call"), each["output"]) for each in pictures]


def test_it_lists_the_forms_under_names_that_are_free():
    write("forms/oven.formspec", "size[2,2]")
    write("forms/spin é.formspec", "size[2,2]animated_image[0,0;1,1;;a.png;2;100]")
    write_recording(Path("forms/fire.recording"), [RecordedForm(0, "size[1,1]", {}, "")])
    write("forms/fire/001.formspec", "size[1,1]")
    write(".git/x.formspec", "size[1,1]")
    texture("docs/oven.png", "red")
    run("init")
    assert listed() == [
        ("forms/fire.recording", None, "docs/fire.gif"),
        ("forms/oven.formspec", None, "docs/oven_2.png"),
        ("forms/spin é.formspec", None, "docs/spin_é.gif"),
    ]
    assert "3 written" in run("build", "-j1").stdout


def test_it_lists_only_the_lua_that_runs_alone():
    pytest.importorskip("lupa")
    write("gui.lua", 'local function get_formspec() return "size[2,2]" end')
    write("page.lua", 'return "size[2,2]"')
    write("need_a_form.lua", 'return "size[2,2]" .. default.get_hotbar_bg()')
    write("other.lua", "error()")
    result = run("init")
    assert listed() == [
        ("gui.lua", "get_formspec", "docs/gui.png"),
        ("page.lua", None, "docs/page.png"),
    ]
    assert "need_a_form.lua:1" in result.stderr
    assert "other.lua" not in result.stderr


def test_it_never_overwrites():
    assert "found no form" in run("init").stdout
    assert listed() == []
    write(TOML, "mine")
    assert "already exists" in run("init", status=2).stderr
    assert TOML.read_text() == "mine"


def test_a_dependency_does_not_bring_the_whole_modpack_of_its_name():
    write("mods/wires/modpack.conf", "")
    for name, needs in ("oven", "wires"), ("wires/wires", ""), ("wires/extra", "absent"):
        write(f"mods/{name}/mod.conf", f"depends = {needs}")
        write(f"mods/{name}/init.lua", "")
    write("mods/oven/a.story", 'chat "hi"')
    run("init", "mods/oven", "--game", "none")
    options = load_project(Path("mods/oven", TOML)).options({})
    context = ModFinder(options).context_of(Path("mods/oven"))
    assert ({*context.mods}, context.missing) == ({"oven", "wires"}, {})

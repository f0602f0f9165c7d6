"""Finding the server, games, mods and worlds."""

import os
from pathlib import Path

import pytest
from in_process import write

import formspec_anim
from formspec_anim.base.errors import FormspecError
from formspec_anim.project import places


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    for variable in [name for name in os.environ if name.startswith(("LUANTI_", "MINETEST_"))]:
        monkeypatch.delenv(variable)


@pytest.mark.parametrize(
    "folder",
    [
        ".var/app/org.luanti.luanti/.minetest",
        ".var/app/net.minetest.Minetest/.minetest",
        "snap/luanti/current",
        "Downloads/luanti-5.17.0-win64",
        "Desktop/luanti-5.17.0-win64/luanti-5.17.0-win64",
    ],
)
def test_each_installers_folder_is_searched(folder):
    for find, marker in (
        (places.find_game, "games/own/game.conf"),
        (lambda name, *more: places.find_mods([name], *more)[0], "mods/own/init.lua"),
        (places.find_world, "worlds/own/world.mt"),
    ):
        file = write(f"{folder}/{marker}", "")
        assert find(Path("own")) == file.parent.resolve()


@pytest.mark.parametrize(
    ("variable", "inside"), [("LUANTI_USER_PATH", "games/"), ("LUANTI_GAME_PATH", "")]
)
def test_luantis_variables_count(variable, inside, monkeypatch):
    file = write(f"elsewhere/{inside}own/game.conf", "")
    monkeypatch.setenv(variable, os.pathsep.join(["nowhere", "elsewhere"]))
    assert places.find_game(Path("own")) == file.parent.resolve()


def test_a_portable_install_has_its_own_games():
    write("zip/bin/luanti" + ".exe" * (os.name == "nt"), "").chmod(0o755)
    file = write("zip/games/minetest_game/game.conf", "")
    for name in "minetest_game", "minetest":
        assert places.find_game(Path(name), Path("zip")) == file.parent.resolve()


def test_a_world_goes_by_the_name_in_the_menu():
    file = write(".minetest/worlds/Test 1_2/world.mt", "world_name = Test 1.2\n")
    assert places.find_world(Path("Test 1.2")) == file.parent.resolve()


def test_a_theme_is_a_games_name_also_in_a_project():
    write(".minetest/games/own/game.conf", "")
    write(".minetest/games/own/mods/default/init.lua", 'p:set_formspec_prepend("bgcolor[red]")')
    write("project/formspec-anim.toml", 'theme = "own"\n')
    form = write("project/a.formspec", "size[2,2]")
    for image in formspec_anim.render("size[2,2]", theme="own"), formspec_anim.render(form):
        assert image.getpixel((9, 9)) == (255, 0, 0, 255)


@pytest.mark.parametrize(("system", "advice"), [("linux", "apt install"), ("win32", "zip")])
def test_with_no_server_it_says_how_to_get_one(system, advice, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    monkeypatch.setattr("sys.platform", system)
    with pytest.raises(FormspecError, match=advice):
        places.find_server()

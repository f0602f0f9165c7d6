import os
from pathlib import Path

import pytest
from in_process import write

from formspec_anim.project import places


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def mod(server):
    """mod(lua) writes the mod `toy` into the folder of that name."""

    def make(lua, conf=""):
        write("toy/mod.conf", f"name = toy\n{conf}")
        return write("toy/init.lua", lua).parent

    return make


@pytest.fixture(scope="session")
def newest_server():
    """A portable Luanti 5.17, which CI does not have."""
    if not (folder := os.environ.get("FORMSPEC_ANIM_TEST_LUANTI")):
        pytest.skip("FORMSPEC_ANIM_TEST_LUANTI does not name the folder of a portable Luanti 5.17")
    return places.find_server(Path(folder))


@pytest.fixture(params=["server", "newest_server"])
def each_server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def game():
    """game(name, conf) writes a game with the mod `base`, and returns its folder."""

    def make(name="tiny", conf="", lua=""):
        aliases = 'for _, n in ipairs({"stone", "water_source", "river_water_source"}) do '
        write(f"{name}/mods/base/mod.conf", "name = base\n")
        write(
            f"{name}/mods/base/init.lua",
            f'{aliases}core.register_alias("mapgen_" .. n, "air") end\n{lua}',
        )
        return write(f"{name}/game.conf", f"title = Tiny\n{conf}\n").parent.resolve()

    return make

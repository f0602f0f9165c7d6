from pathlib import Path

import pytest
from in_process import write

from formspec_anim.base.errors import FormspecError
from formspec_anim.inputs.server import places


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server():
    try:
        return places.find_server()
    except FormspecError:
        pytest.skip("no Luanti server is installed (Debian: minetest-server)")


@pytest.fixture(scope="session")
def minetest_game(server):
    try:
        return places.find_game(Path("minetest_game"))
    except FormspecError:
        pytest.skip("Minetest Game is not installed (Debian: minetest-data)")


@pytest.fixture
def mod(server):
    """mod(lua) writes the mod `toy` into the folder of that name."""

    def make(lua, conf=""):
        write("toy/mod.conf", f"name = toy\n{conf}")
        return write("toy/init.lua", lua).parent

    return make

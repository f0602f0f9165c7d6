import pytest
from in_process import write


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

import shutil
from pathlib import Path

import pytest
from in_process import run

from formspec_anim.base.errors import FormspecError
from formspec_anim.inputs.server import places

MOD = Path(__file__).parents[2].resolve() / "docs" / "example_mod"


def test_its_pictures_are_up_to_date_and_its_forms_are_clean():
    pytest.importorskip("lupa")
    shutil.copytree(MOD, "clone", ignore=shutil.ignore_patterns(".*"))
    assert run("build", "clone", "--check", "--strict", "-j1").stdout == "3 up to date\n"
    run("check", "clone/init.lua", "--strict")


def test_it_loads_in_the_real_server():
    try:
        places.find_server()
    except FormspecError:
        pytest.skip("no Luanti server is installed (Debian: minetest-server)")
    Path("game/mods").mkdir(parents=True)
    Path("game/game.conf").write_text("title = Empty\n")
    run("capture", "--game", "game", "--mod", MOD, "--only", "cauldron", "-o", "forms")
    run("render", "forms/cauldron_cauldron.formspec", "-o", "cauldron.png", "--strict")
    assert "cauldron:herb 2" in Path("forms/cauldron_cauldron.json").read_text()

"""From a real game to pictures, through the command line."""

import json
from pathlib import Path

import pytest
from PIL import Image

from formspec_anim.lua.theme import load_theme
from formspec_anim.media.scene.recording import read_recording

FORMS = [
    "default_furnace",
    "default_chest",
    "default_bookshelf",
    "default_sign_wall_wood",
    "inventory",
]
DEBIAN_MODS = [Path("/usr/share/games/minetest/mods", n) for n in ("xdecor", "unified_inventory")]


def assert_renders(cli, folder, name):
    cli("render", folder / f"{name}.formspec", "--strict", "-o", folder / f"{name}.png")
    with Image.open(folder / f"{name}.png") as picture:
        assert len(picture.convert("RGB").getcolors(2**24)) > 10


@pytest.fixture(scope="module")
def forms(cli, minetest_game, tmp_path_factory):
    out = tmp_path_factory.mktemp("forms")
    (said,) = cli("capture", "--game", minetest_game, "-o", out).stderr.splitlines()
    assert said.startswith("note: Saw ")
    return out


@pytest.mark.parametrize("name", FORMS)
def test_the_game_s_forms_render_strictly(cli, forms, name):
    assert_renders(cli, forms, name)


def test_the_theme_is_the_prepend_that_the_running_game_sets(forms, minetest_game):
    scene = json.loads((forms / "inventory.json").read_text("utf-8"))
    assert load_theme(minetest_game).prepend == scene["prepend"]


def test_with_two_mods_added(cli, minetest_game, tmp_path):
    if not all(mod.is_dir() for mod in DEBIAN_MODS):
        pytest.skip("needs Debian's minetest-mod-xdecor and minetest-mod-unified-inventory")
    cli("capture", "--game", minetest_game, *(f"--mod={m}" for m in DEBIAN_MODS), "-o", tmp_path)
    assert "ui_craft_icon.png" in (tmp_path / "inventory.formspec").read_text("utf-8")
    for name in [*FORMS, "xdecor_workbench", "xdecor_mailbox"]:
        assert_renders(cli, tmp_path, name)


def test_a_form_that_never_changes_is_recorded_and_named(cli, minetest_game, tmp_path):
    furnace = ["--node", "default:furnace", "--duration", "200"]
    done = cli("capture", "--game", minetest_game, *furnace, "-o", tmp_path)
    assert "default_furnace.recording: the form never changed in 0.2 s" in done.stderr
    assert len(read_recording(tmp_path / "default_furnace.recording")) == 1


def test_a_recorded_furnace_becomes_a_gif(cli, minetest_game, tmp_path):
    furnace = ["--node", "default:furnace", "--duration", "3600"]
    furnace += ["--put", "src=default:iron_lump", "--put", "fuel=default:coal_lump"]
    cli("capture", "--game", minetest_game, *furnace, "-o", tmp_path)

    # The game's furnace ticks once a second, and cooks iron in three.
    shots = read_recording(tmp_path / "default_furnace.recording")
    assert len(shots) >= 3
    assert all(shot.origin.startswith("default/furnace.lua:") for shot in shots)
    assert shots[0].scene["inventories"]["context"]["src"] == ["default:iron_lump"]
    assert "lowpart:33:gui_furnace_arrow_fg" in shots[1].formspec
    assert (tmp_path / "default_furnace/002.formspec").read_text() == shots[1].formspec
    assert_renders(cli, tmp_path / "default_furnace", "002")

    cli("render", tmp_path / "default_furnace.recording", "--strict", "-o", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == len(shots)

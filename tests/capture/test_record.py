"""`record`: installing the mod, a real client playing with it, and collecting the result."""

import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest
from click.testing import CliRunner

from formspec_anim.cli.record import command
from formspec_anim.media.scene.recording import RecordedForm, read_recording, write_recording
from formspec_anim.playing.capture.world import MOD_FOLDER

CLIENT_SETTINGS = """
bind_address = 127.0.0.1
ipv6_server = false
mg_name = singlenode
enable_sound = false
viewing_range = 20
fps_max = 10
screen_w = 320
screen_h = 240
"""
# Shows a form three times, closes it, then puts a ticking node in front of the player's eyes.
PLAY = """
minetest.register_on_joinplayer(function(player)
	player:set_physics_override({gravity = 0})
	local function page(number)
		minetest.show_formspec("singleplayer", "play:pages", "size[2,2]label[0,0;" .. number .. "]")
	end
	for number = 1, 3 do
		minetest.after(number / 2, page, number)
	end
	minetest.after(2, minetest.close_formspec, "singleplayer", "play:pages")
	minetest.after(2.5, minetest.show_formspec, "singleplayer", "play:late", "size[1,1]")
	local function look_at_node()
		minetest.close_formspec("singleplayer", "")
		local ahead = vector.multiply(player:get_look_dir(), 2)
		local pos = vector.round(vector.offset(vector.add(player:get_pos(), ahead), 0, 1.5, 0))
		minetest.set_node(pos, {name = "probe:ticker"})
		if minetest.get_node(pos).name ~= "probe:ticker" then
			minetest.after(0.5, look_at_node)
		end
	end
	minetest.after(3, look_at_node)
end)
"""


@pytest.fixture
def world(tmp_path):
    (tmp_path / "world").mkdir()
    (tmp_path / "world/world.mt").write_text("gameid = play\nbackend = dummy\n")
    return tmp_path / "world"


def record(*words):
    return CliRunner().invoke(command, list(map(str, words)))


def test_removing_leaves_the_world_as_it_was_but_for_the_recordings(world):
    assert record(world).exit_code == record(world).exit_code == 0
    assert (world / MOD_FOLDER / "init.lua").is_file()
    write_recording(world / "formspec_anim/a.recording", [RecordedForm(0, "size[1,1]", {}, "")])
    assert record(world, "--remove").exit_code == 0
    assert sorted(p.name for p in world.rglob("*") if p.is_file()) == ["a.recording", "world.mt"]


def test_collected_forms_still_find_their_media(world, tmp_path):
    scene = {"media": ["../worldmods/mine"]}
    (world / "worldmods/mine/textures").mkdir(parents=True)
    (world / "worldmods/mine/init.lua").write_text("")
    (world / "worldmods/mine/textures/a.png").write_text("the picture")
    second = "size[2,2]image[0,0;1,1;a.png]"
    shots = [
        RecordedForm(0, "size[1,1]", scene, ""),
        RecordedForm(40, second, scene, "mine/a.lua:3"),
    ]
    write_recording(world / "formspec_anim/a.recording", shots)
    (world / "formspec_anim/cut_off.recording").write_text("")
    out = tmp_path / "out"
    assert record(world, "-o", out).output.splitlines() == [
        f"{out / 'a'}.formspec",
        f"{out / 'a'}.recording",
    ]
    assert (out / "a/002.formspec").read_text() == second
    saved = json.loads((out / "a/002.json").read_text())
    assert (out / "a" / saved["media"][0] / "a.png").read_text() == "the picture"
    assert saved["lua"] == {"place": "a.lua:3"}


def test_errors_say_what_to_do(world, tmp_path):
    assert "has no world.mt" in str(record(tmp_path).exception)
    assert "nothing has been recorded" in str(record(world, "-o", tmp_path).exception)


@contextmanager
def process(*words, **options):
    with subprocess.Popen(list(map(str, words)), stderr=subprocess.DEVNULL, **options) as started:
        try:
            yield started
        finally:
            started.terminate()


def test_a_real_player_is_recorded(world, probe, tmp_path):
    search = os.pathsep.join([os.environ["PATH"], "/usr/games"])
    client = shutil.which("luanti", path=search) or shutil.which("minetest", path=search)
    if not (client and shutil.which("Xvfb")):
        pytest.skip("needs the Luanti client and Xvfb (Debian: minetest, xvfb)")
    shutil.copytree(probe, world / "game/mods/probe")
    (world / "game/game.conf").write_text("title = Play\n")
    (world / "worldmods/play/textures").mkdir(parents=True)
    (world / "worldmods/play/init.lua").write_text(PLAY)
    (tmp_path / "client.conf").write_text(CLIENT_SETTINGS)
    record(world)

    saved = world / "formspec_anim"
    ticker = saved / "probe_ticker.recording"
    with ExitStack() as stack:
        screen = ["Xvfb", "-displayfd", 1, "-screen", 0, "320x240x24", "-nolisten", "tcp"]
        display = stack.enter_context(process(*screen, stdout=subprocess.PIPE)).stdout.readline()
        env = os.environ | {"DISPLAY": f":{int(display)}", "HOME": str(tmp_path)}
        words = ["--go", "--world", world, "--config", tmp_path / "client.conf", "--logfile", ""]
        game = stack.enter_context(process(client, *words, env=env, stdout=subprocess.DEVNULL))
        deadline = time.monotonic() + 90
        while not (ticker.exists() and ticker.read_text().count("\n") > 2):
            assert game.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        game.kill()

    pages = read_recording(saved / "play_pages.recording")
    assert [shot.formspec for shot in pages] == [f"size[2,2]label[0,0;{n}]" for n in (1, 2, 3)]
    assert {shot.origin for shot in pages} == {"play/init.lua:5"}
    assert pages[0].scene["prepend"] == "bgcolor[#123]"
    assert pages[0].scene["media"] == ["../game", "../worldmods/play"]
    assert read_recording(saved / "play_late.recording")[0].origin == "play/init.lua:11"
    assert read_recording(saved / "inventory.recording")[-1].origin == "probe/init.lua:6"
    assert read_recording(ticker)[-1].origin == "probe/init.lua:55"

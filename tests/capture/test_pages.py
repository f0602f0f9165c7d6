"""Capture finds the pages behind commands and clicks, and its files can be moved."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

# It loads its code as i3 does.
INIT = """\
local file = io.open(core.get_modpath("guide") .. "/pages.lua")
local code = file:read("*a")
file:close()
loadstring(code)()
"""
PAGES = """\
local HEAD = "formspec_version[6]size[8,5]"
local STEPS, step = {"Dig", "Craft", "Build"}, 1
local function turn(name)
	local page = "label[1,1;" .. STEPS[step] .. "]button[1,3;3,1;next;Next]"
	core.show_formspec(name, "guide:steps", HEAD .. page)
end
local function tab(player, number)
	player:set_inventory_formspec(HEAD .. "tabheader[0,0;tab;Bag,Map;" .. number .. "]"
		.. (number == 1 and "label[1,1;Empty]" or "lable[1,1;North]"))
end
core.register_on_joinplayer(function(player) tab(player, 1) end)
core.register_chatcommand("guide", {func = turn})
core.register_on_player_receive_fields(function(player, _, fields)
	if fields.tab then
		tab(player, tonumber(fields.tab))
	elseif fields.next then
		step = math.min(step + 1, #STEPS)
		turn(player:get_player_name())
	end
end)
for _, color in ipairs({"_red", "", "_blue"}) do
	core.register_node("guide:post" .. color, {on_construct = function(pos)
		core.get_meta(pos):set_string("formspec", HEAD .. "image[1,1;1,1;game.png]")
	end})
end
"""


@pytest.fixture(scope="module")
def project(cli, server, tmp_path_factory):
    game, project = tmp_path_factory.mktemp("game"), tmp_path_factory.mktemp("project")
    (game / "mods/base/textures").mkdir(parents=True)
    (game / "game.conf").write_text("title = Game\n")
    (game / "mods/base/init.lua").write_text("")
    Image.new("RGB", (2, 2)).save(game / "mods/base/textures/game.png")
    (project / "guide").mkdir()
    (project / "guide/init.lua").write_text(INIT)
    (project / "guide/pages.lua").write_text(PAGES)
    options = "--game", game, "--mod", project / "guide", "--only", "guide"
    cli("capture", *options, "-o", project / "forms")
    shutil.rmtree(game)
    return project


def test_each_page_is_kept_once(project):
    assert sorted(path.stem for path in project.glob("forms/*.formspec")) == [
        "guide_post",
        "guide_steps",
        "guide_steps_next",
        "guide_steps_next_2",
        "inventory",
        "inventory_map",
    ]
    assert "Build" in (project / "forms/guide_steps_next_2.formspec").read_text()


def test_moved_forms_point_into_their_lua_and_say_when_it_changes(cli, project, tmp_path):
    moved = shutil.copytree(project, tmp_path / "elsewhere")
    told = cli("check", moved / "forms", "--format", "concise", status=1).stdout.splitlines()
    assert told[0].startswith(f"{moved / 'guide/pages.lua'}:9:")
    assert told[1:] == ["Found 1 error in 6 files."]
    (moved / "guide/pages.lua").write_text(PAGES.replace("Dig", "Mine"))
    assert "stale-capture" in cli("check", moved / "forms", status=1).stdout


OLD_MACHINE = """\
core.register_node("mill:mill", {})
core.register_abm({nodenames = {"mill:mill"}, interval = 5, chance = 1, action = function(pos)
	core.get_meta(pos):set_string("formspec", "size[3,2]label[0,0;Idle]")
end})
"""


@pytest.fixture
def mill(server, tmp_path):
    (tmp_path / "mill").mkdir()
    (tmp_path / "mill/init.lua").write_text(OLD_MACHINE)
    return tmp_path / "mill"


def test_in_a_mod_s_folder_capture_needs_no_options(cli, mill):
    assert cli("capture", "-o", "forms", cwd=mill).stdout.split() == [
        str(Path("forms/mill_mill.formspec"))
    ]
    assert "no mod here" in cli("capture", "-o", "forms", cwd=mill.parent, status=2).stderr


def test_render_draws_each_form_of_a_mod(cli, mill, tmp_path):
    cli("render", mill, "-o", tmp_path / "pictures", "--strict")
    assert [path.name for path in (tmp_path / "pictures").iterdir()] == ["mill_mill.png"]
    assert "must name a folder" in cli("render", mill, "-o", tmp_path / "a.png", status=2).stderr
    assert not (tmp_path / "a.png").exists()

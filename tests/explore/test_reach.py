"""The search reaches forms that take more than a click, by stories that show them again."""

import re

import pytest

import formspec_anim
from formspec_anim.playing.capture.tour import Plan, capture
from formspec_anim.project.options import Options

INIT = """\
local function show(player, body)
	core.show_formspec(player:get_player_name(), "toy:form", "size[8,9]" .. body)
end
core.register_craftitem("toy:coin", {})
core.register_craftitem("toy:key", {})
core.register_craftitem("toy:cart", {on_place = function(_, player, pointed)
	core.add_entity(pointed.above, "toy:cart"):get_luaentity().is_bought = true
end})
core.register_entity("toy:cart", {on_rightclick = function(self, player)
	if self.is_bought and self.driver then
		show(player, "label[0,0;Dashboard]")
	end
	self.driver = player
end})
core.register_entity("toy:pony", {on_rightclick = function(self, player)
	if self.owner == player:get_player_name() and player:get_player_control().sneak then
		show(player, "label[0,0;Saddlebag]")
	end
end})
core.register_node("toy:gong", {on_punch = function(_, _, player)
	if player:get_player_control().sneak then
		show(player, "label[0,0;Softly]")
	else
		show(player, "label[0,0;Bong]")
	end
end})
core.register_craftitem("toy:probe", {on_use = function(_, player, pointed)
	if pointed.under and core.get_node(pointed.under).name == "toy:gong" then
		show(player, "label[0,0;Brass]")
	end
end})
core.register_node("toy:shop", {
	after_place_node = function(pos, player)
		core.get_meta(pos):set_string("owner", player:get_player_name())
		core.get_meta(pos):get_inventory():set_size("pay", 1)
	end,
	allow_metadata_inventory_put = function(_, _, _, stack)
		return stack:get_name():find("coin") and 1 or 0
	end,
	on_rightclick = function(pos, _, player, held)
		local meta, body = core.get_meta(pos), "list[nodemeta:8,8,8;pay;0,1;1,1;]"
		if meta:get_string("owner") ~= player:get_player_name() then
			body = "label[0,0;Welcome]"
		elseif not meta:get_inventory():is_empty("pay") then
			body = body .. "label[0,0;Paid]"
		elseif held:get_name() == "toy:key" then
			body = body .. "label[0,0;Unlocked]"
		elseif core.check_player_privs(player, "give") then
			body = body .. "label[0,0;Endless]"
		end
		show(player, body)
	end,
})
core.register_node("toy:safe", {on_rightclick = function(_, _, player, held)
	if held:get_name() == "toy:coin" then
		show(player, "label[0,0;Bribed]")
	end
end})
core.register_craftitem("toy:brush", {on_use = function(_, player, pointed)
	if pointed.type == "object" then
		show(player, "label[0,0;Paint]")
	end
end})
core.register_entity("toy:wheel", {
	on_activate = function(self, data) self.size = tonumber(data) * 2 end,
	on_rightclick = function() end,
})
local stations = {}
core.register_node("toy:station", {
	on_construct = function(pos)
		core.get_meta(pos):set_string("formspec", "size[4,2]field[0,1;4,1;title;Title;]")
	end,
	after_dig_node = function(_, _, meta) stations[meta.fields.title or ""] = nil end,
	on_receive_fields = function(pos, _, fields, player)
		local is_new = core.get_meta(pos):get("title") == nil
		if is_new and fields.title and not stations[fields.title] then
			local other = next(stations)
			core.get_meta(pos):set_string("title", fields.title)
			stations[fields.title] = true
			show(player, other and "button[0,0;2,1;go;Travel]" or "button[0,0;2,1;ok;Alone]")
		end
	end,
})
local function never(player) show(player, "button[0,0;2,1;dead;Dead]") end
"""
WORDS = "Dashboard Saddlebag Softly Bong Brass Welcome Paid Unlocked Endless Travel Bribed Paint"


@pytest.fixture(scope="module")
def played(server, tmp_path_factory):
    root = tmp_path_factory.mktemp("reach")
    (root / "game/mods/toy").mkdir(parents=True)
    (root / "game/game.conf").write_text("title = Game\n")
    (root / "game/mods/toy/init.lua").write_text(INIT)
    return root, capture(
        root / "forms", Options(game=root / "game"), Plan(only=["toy"], stories=20)
    )


@pytest.mark.parametrize("word", WORDS.split())
def test_a_form_is_saved_with_a_story_that_shows_it_in_a_new_world(played, word):
    root, captured = played
    name = next(file.stem for file in captured.written if f";{word}]" in file.read_text())
    lines = [*(action.step for action in captured.stories[name]), f"expect {word}"]
    (story := root / f"{word}.story").write_text("".join(f"{line}\n" for line in lines))
    assert not [
        it for it in formspec_anim.check(story, game=root / "game") if it.severity == "error"
    ]


def test_only_dead_code_is_left(played):
    line = INIT.count("\n")
    assert re.search(rf"Never shown: 1 \w+ \([^,]*init.lua:{line}\)\.$", played[1].coverage)


def test_an_entity_that_only_its_mod_can_add_is_not_blamed(played):
    assert (played[1].failure, played[1].missed) == ("", [])


LIBRARY = """\
pages = {add = function(text) pages.extra = text end}
core.register_on_joinplayer(function(player)
	local title = core.decode_base64("bGFiZWxbMCwwO1BhZ2VzXQ==") -- label[0,0;Pages]
	player:set_inventory_formspec("size[8,9]" .. title .. pages.extra)
end)
"""
USER = """\
pages.add(%s)
function machine(title) return "size[4,4]" .. "label[0,0;" .. title .. "]" end
"""


@pytest.mark.parametrize(("added", "saved"), [('""', 0), ('"button[1,1;2,1;own;Own]"', 1)])
def test_a_library_s_form_is_ours_only_if_we_wrote_a_word_of_it(server, tmp_path, added, saved):
    for name, lua in ("pages", LIBRARY), ("user", USER % added):
        (mod := tmp_path / "game/mods" / name).mkdir(parents=True)
        (mod / "init.lua").write_text(lua)
    (mod / "depends.txt").write_text("pages\n")
    (tmp_path / "game/game.conf").write_text("title = Game\n")
    options = Options(game=tmp_path / "game")
    capture(tmp_path / "forms", options, Plan(only=["user"], steps=0))
    assert len([*tmp_path.glob("forms/*.formspec")]) == saved

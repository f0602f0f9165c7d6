"""The faults that `check --play` finds as other players. The rules' examples test the plainest."""

import pytest
from in_process import write

from formspec_anim import check
from formspec_anim.lint.batch import Batch

pytestmark = pytest.mark.usefixtures("server")

# ruff: noqa: E501  # a marked line of Lua cannot be split
HEAD = """\
local F = "formspec_version[6]size[11,9]list[current_player;main;0.5,3.5;8,4;]"
local function named(player) return player:get_player_name() end
local function guard(pos, player, count) return core.is_protected(pos, named(player)) and 0 or count end
local function allow(pos, _, _, stack, player) return guard(pos, player, stack:get_count()) end
local function box(name, form, lists, def)
	def.on_construct = function(pos)
		core.get_meta(pos):set_string("formspec", form and F .. form or "")
		for _, list in ipairs(lists) do core.get_meta(pos):get_inventory():set_size(list, 2) end
	end
	def.can_dig = function() return false end
	def.allow_metadata_inventory_put = def.allow_metadata_inventory_put or allow
	def.allow_metadata_inventory_take = allow
	def.allow_metadata_inventory_move = def.allow_metadata_inventory_move
		or function(pos, _, _, _, _, count, player) return guard(pos, player, count) end
	core.register_node("toy:" .. name, def)
end
core.register_tool("toy:axe", {})
core.register_craftitem("toy:coin", {})
"""
# A comment marks the line of each fault, with its severity and code.
CASES = {
    "a hidden control": """
local at = {}
box("shop", nil, {}, {on_rightclick = function(pos, _, player)
	at[named(player)] = pos
	local own = named(player) == "player" and "button[1,2;3,1;free;Free]" or ""
	core.show_formspec(named(player), "shop", F .. "button[1,0.5;3,1;hello;Hello]" .. own)
end})
core.register_on_player_receive_fields(function(player, _, fields)
	local pos = at[named(player)]
	if fields.hello then core.chat_send_player(named(player), "Hello") end
	if pos and fields.free and core.get_node(pos).name == "toy:shop" then
		core.get_meta(pos):set_int("free", 1) -- warning missing-access-check
	end
end)""",
    "an admin's control": """
core.register_chatcommand("panel", {func = function(name)
	local more = core.get_player_privs(name).server and "button[1,2;3,1;wipe;Wipe]" or ""
	core.show_formspec(name, "panel", F .. more)
end})
local storage = core.get_mod_storage()
core.register_on_player_receive_fields(function(_, _, fields)
	if fields.wipe then storage:set_int("wiped", 1) end -- warning missing-access-check
end)""",
    "a move with no check": """
box("safe", "list[context;main;1,1;2,1;]list[context;spare;5,1;2,1;]", {"main", "spare"}, {
	allow_metadata_inventory_move = function(_, _, _, _, _, n) return n end, -- warning missing-access-check
})""",
    "a node that its owner has opened to all": """
local function open_to_all(pos, list, _, stack, player)
	local is_public = list == "main" and not core.get_meta(pos):get_inventory():is_empty("key")
	return is_public and stack:get_count() or guard(pos, player, stack:get_count())
end
box("mill", "list[context;main;1,1;2,1;]list[context;key;5,1;2,1;]", {"main", "key"}, {})
core.override_item("toy:mill", {
	allow_metadata_inventory_put = open_to_all, allow_metadata_inventory_take = open_to_all,
})""",
    "a field that no form has": """
box("dial", "button[1,1;3,1;ring;Ring]", {}, {on_receive_fields = function(_, _, fields)
	if fields.ring then return end
	if fields["mo" .. "de"] then return fields.count + 1 end -- error handler-error
end})""",
    "an item of a mod that is gone": """
box("oven", "list[context;fuel;1,1;2,1;]", {"fuel"}, {
	allow_metadata_inventory_put = function(pos, _, _, stack, player)
		local groups = core.registered_items[stack:get_name()].groups -- error handler-error
		return guard(pos, player, groups.wet and 0 or 1)
	end,
})""",
    "a copy of the sample": """
box("stall", "list[context;sample;1,1;1,1;]list[context;stock;3,1;2,1;]button[7,1;3,1;get;Get]",
{"sample", "stock"}, {on_receive_fields = function(pos, _, fields, player)
	local inv, own = core.get_meta(pos):get_inventory(), player:get_inventory()
	local sample = inv:get_stack("sample", 1)
	if fields.get and guard(pos, player, 1) == 1 and inv:contains_item("stock", sample)
		and own:room_for_item("main", sample) then
		inv:remove_item("stock", sample)
		own:add_item("main", sample) -- warning copied-items
	end
end})""",
    "another item in the hand": """
core.register_craftitem("toy:tag", {on_use = function(_, user)
	core.show_formspec(named(user), "tag", F .. "button[1,1;3,1;sign;Sign]")
end})
core.register_on_player_receive_fields(function(player, _, fields)
	local held = player:get_wielded_item()
	held:get_meta():set_string("signed", "yes")
	if fields.sign then player:set_wielded_item(held) end -- warning stale-form
end)""",
    "one position for all players": """
local at
box("lamp", nil, {}, {on_rightclick = function(pos, _, player)
	at = pos
	core.show_formspec(named(player), "lamp", F .. "button[1,1;3,1;on;On]")
end})
core.register_on_player_receive_fields(function(player, _, fields)
	if fields.on and guard(at, player, 1) == 1 and core.get_node(at).name == "toy:lamp" then
		core.get_meta(at):set_int("on", 1) -- warning stale-form
	end
end)""",
    "a player who has left": """
core.register_chatcommand("home", {func = function(name)
	core.show_formspec(name, "home", F .. "button[1,1;3,1;go;Go]")
end})
core.register_on_player_receive_fields(function(player, _, fields)
	local name = named(player)
	core.after(3, function() core.get_player_by_name(name):get_pos() end) -- error handler-error
end)""",
    "a series of buttons": """
local form, handled = F, {}
for index, name in ipairs(("all red blue green"):gsub(" ", ","):split(",")) do
	form = form .. ("button[%d,1;1.9,1;sort_%s;%s]"):format(index * 2 - 1, name, name)
	handled[#handled + 1] = index > 1 and name or nil
end
core.register_chatcommand("sort", {func = function(name) core.show_formspec(name, "sort", form) end})
core.register_on_player_receive_fields(function(player, _, fields)
	for _, name in ipairs(handled) do
		if fields["sort_" .. name] then core.chat_send_player(named(player), name) end -- warning unhandled-button
	end
end)""",
    "an honest machine and a trash can": """
box("mill", "list[context;src;1,1;1,1;]list[context;dst;3,1;1,1;]list[context;bin;5,1;1,1;]",
{"src", "dst", "bin"}, {on_metadata_inventory_put = function(pos, list, index, stack)
	local inv = core.get_meta(pos):get_inventory()
	if list == "bin" or list == "src" and inv:room_for_item("dst", "toy:coin 2") then
		inv:set_stack(list, index, "")
		inv:add_item("dst", list == "src" and stack:get_name() == "toy:axe" and "toy:coin 2" or "")
	end
end})""",
}


@pytest.mark.parametrize("case", CASES)
def test_each_fault_is_told_once_on_its_line_with_a_story_that_runs(case, tmp_path):
    source = HEAD + CASES[case]
    mod = write(tmp_path / "toy" / "init.lua", source).parent
    (batch := Batch({}, {"ignore": "missing-listring"})).play(mod, 600, lambda steps: None)
    assert not batch.failures
    lines = enumerate(source.splitlines(), 1)
    marked = [(at, *line.partition(" -- ")[2].split()) for at, line in lines if " -- " in line]
    assert [(each.line, each.severity, each.code) for each in batch.found] == marked
    for each in batch.found:
        stops = [
            it.message
            for it in check(write(mod / "bug.story", each.story))
            if it.code == "bad-step"
        ]
        expected = [f"init.lua:{each.line}:"] * (each.severity == "error")
        assert len(stops) == len(expected)
        assert all(place in stop for place, stop in zip(expected, stops, strict=True))

-- One node or item for each way in which a mod shows a form, or fails to.
local show = minetest.show_formspec

minetest.register_on_joinplayer(function(player)
	player:set_formspec_prepend("bgcolor[#123]")
	player:set_inventory_formspec("size[8,4]list[current_player;main;0,0;8,4;]")
end)

minetest.register_tool("probe:pick", {
	description = "Pick",
	inventory_image = "pick.png",
	color = {r = 255, g = 128},
	wear_color = {blend = "linear", color_stops = {[1] = "#0f0"}},
})
minetest.register_alias("old_pick", "probe:pick")
minetest.register_craftitem("probe:gem", {inventory_image = "gem.png"})
minetest.register_node("probe:slab", {
	drawtype = "nodebox",
	node_box = {type = "fixed", fixed = {}},
	tiles = {"top.png", {name = "side.png", color = 0x80ff0000}},
	overlay_tiles = {},
})

minetest.register_node("probe:box", {
	on_construct = function(pos)
		local meta = minetest.get_meta(pos)
		meta:get_inventory():set_list("main", {"probe:slab 5", ""})
		meta:set_string("title", "Grüße")
		meta:set_string("secret", "unused")
		meta:set_string("formspec", "size[8,4]list[context;main;0,0;2,1;]label[0,1;${title}]"
			.. "item_image[0,2;1,1;old_pick]hypertext[2,0;4,4;h;<item name=probe:gem>]")
	end,
})

minetest.register_node("probe:late", {
	on_rightclick = function(_, _, player)
		minetest.after(0.2, minetest.show_formspec, player:get_player_name(), "probe:late", "size[1,1]")
	end,
})

minetest.register_craftitem("probe:book", {
	on_use = function(_, player)
		show(player:get_player_name(), "probe:book", "size[2,2]label[0,0;" .. type(player) .. "]")
	end,
})

minetest.register_node("probe:ticker", {
	on_construct = function(pos)
		minetest.get_meta(pos):set_string("formspec", "size[2,2]label[0,0;0]")
		minetest.get_node_timer(pos):start(0.5)
	end,
	on_timer = function(pos)
		local meta = minetest.get_meta(pos)
		meta:set_int("ticks", meta:get_int("ticks") + 1)
		meta:set_string("formspec", "size[2,2]label[0,0;" .. meta:get_int("ticks") .. "]")
		return true
	end,
})

minetest.register_node("probe:broken", {on_rightclick = function() error("out of order") end})
minetest.register_node("probe:shy", {on_receive_fields = function() end})

minetest.register_craftitem("probe:helpers", {
	on_use = function(_, player)
		show(player:get_player_name(), "helpers", dofile(minetest.get_modpath("probe") .. "/helpers.lua"))
	end,
})

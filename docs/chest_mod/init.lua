-- The README's example. Its bug is on purpose: the form is locked, but the items are not.
local function form(pos)
	return "formspec_version[6]size[10.75,7.5]" ..
		("list[nodemeta:%d,%d,%d;items;0.5,0.5;8,1;]"):format(pos.x, pos.y, pos.z) ..
		"list[current_player;main;0.5,2.25;8,4;]listring[]"
end

core.register_craftitem("chest:gold", {description = "Gold"})

core.register_node("chest:locked", {
	description = "Locked chest",
	after_place_node = function(pos, placer)
		local meta = core.get_meta(pos)
		meta:set_string("owner", placer:get_player_name())
		meta:get_inventory():set_size("items", 8)
	end,
	can_dig = function(pos)
		return core.get_meta(pos):get_inventory():is_empty("items")
	end,
	on_rightclick = function(pos, _, player)
		local name = player:get_player_name()
		if name == core.get_meta(pos):get_string("owner") then
			core.show_formspec(name, "chest:form", form(pos))
		end
	end,
})

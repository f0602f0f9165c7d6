local function say(player, text)
	core.chat_send_player(player:get_player_name(), text)
end

core.register_craftitem("stall:coin", {inventory_image = "[fill:1x1:yellow"})

core.register_node("stall:counter", {
	on_construct = function(pos)
		local meta = core.get_meta(pos)
		meta:set_string("formspec", "formspec_version[6]size[6,4]bgcolor[navy]" ..
			"list[context;till;0.5,0.5;1,1]list[current_player;main;0.5,2.5;2,1]" ..
			"button[3.5,0.5;2,1;buy;Buy]")
		meta:get_inventory():set_size("till", 1)
	end,
	on_punch = function(_, _, player)
		say(player, player:get_player_control().sneak and "A quiet knock" or "A knock")
	end,
	on_receive_fields = function(_, _, fields, player)
		if fields.price then
			say(player, "Price " .. fields.price .. (fields.note and ", with a note" or ""))
		end
	end,
	allow_metadata_inventory_take = function(pos, _, _, stack, player)
		if core.is_protected(pos, player:get_player_name()) then
			say(player, "Not yours")
			return 0
		end
		return stack:get_count()
	end,
})

core.register_entity("stall:clerk", {
	on_rightclick = function(_, player)
		core.show_formspec(player:get_player_name(), "stall:clerk",
			"formspec_version[6]size[6,4]bgcolor[red]label[1,1;Welcome]")
	end,
})

core.register_on_player_receive_fields(function(player, formname, fields)
	if formname == "stall:clerk" and fields.wave then
		say(player, "The clerk waves")
	end
end)

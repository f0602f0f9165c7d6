local function form(color, text)
	return "formspec_version[6]size[6,5]bgcolor[" .. color .. "]" ..
		"field[0.5,1;5,0.8;color;Colour;]field_close_on_enter[color;false]" ..
		"label[0.5,2.3;" .. core.formspec_escape(text) .. "]" ..
		"list[current_player;main;0.5,3;2,1]button[3.5,3;2,1;set;Set]"
end

core.register_craftitem("lamp:remote", {
	inventory_image = "[fill:1x1:lime",
	on_use = function(_, player)
		core.show_formspec(player:get_player_name(), "lamp:form", form("navy", "Remote"))
	end,
})

core.register_node("lamp:lamp", {
	on_construct = function(pos)
		core.get_meta(pos):set_string("formspec", form("navy", "Node"))
	end,
})

core.register_chatcommand("lamp", {func = function(name)
	core.show_formspec(name, "lamp:form", form("navy", core.settings:get("lamp_title") or "Lamp"))
end})

core.register_on_player_receive_fields(function(player, formname, fields)
	if formname == "lamp:form" and fields.color and core.colorspec_to_colorstring(fields.color) then
		core.show_formspec(player:get_player_name(), formname, form(fields.color, "Changed"))
	end
end)

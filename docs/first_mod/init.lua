local function get_formspec(name)
	return "formspec_version[6]size[6,4]" ..
		"label[0.5,0.6;" .. core.formspec_escape("Hello, " .. name .. "!") .. "]" ..
		"field[0.5,1.6;5,0.8;who;Your name;]" ..
		"button[0.5,2.8;5,0.8;greet;Greet me]"
end

core.register_chatcommand("hello", {func = function(name)
	core.show_formspec(name, "hello:form", get_formspec(name))
end})

core.register_on_player_receive_fields(function(player, formname, fields)
	if formname == "hello:form" and fields.greet then
		core.show_formspec(player:get_player_name(), formname, get_formspec(fields.who or ""))
	end
end)

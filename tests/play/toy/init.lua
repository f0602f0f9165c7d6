local HEAD = "formspec_version[6]size[8,5]"
toy = {heard = {}, steps = 0, actions = 0}

local function show(text, name)
	core.show_formspec("player", name or "toy:form", HEAD .. text)
end

core.register_chatcommand("toy", {params = "<what>", func = function(_, what)
	if what == "late" then
		core.after(1.5, show, "label[1,1;Late]")
	elseif what == "quiet" then
		return true, "Nothing to show"
	else
		show("field[1,1;4,1;note;Note;]button[1,3;2,1;go;Go on]button[3,3;2,1;fail;Fail]"
			.. "button[5,3;2,1;slow;Slow]")
	end
end})

core.register_on_player_receive_fields(function(_, _, fields)
	toy.heard = fields
	if fields.fail then
		return toy.missing.field
	elseif fields.slow then
		core.after(1, show, "button[1,1;2,1;next;Next]", "toy:second")
	end
end)

core.register_globalstep(function(dtime)
	toy.steps = toy.steps + dtime
end)

core.register_node("toy:box", {
	on_construct = function(pos)
		core.get_meta(pos):get_inventory():set_size("main", 2)
		core.get_meta(pos):set_string("formspec",
			HEAD .. "list[context;main;1,1;2,1]list[current_player;main;1,3;4,1]")
		core.get_node_timer(pos):start(10)
	end,
	after_place_node = function(pos, placer)
		core.get_meta(pos):set_string("owner", placer:get_player_name())
	end,
	on_timer = function(pos)
		core.get_meta(pos):get_inventory():add_item("main", "toy:gem")
		return true
	end,
})

core.register_abm({nodenames = {"toy:box"}, interval = 5, chance = 1, action = function()
	toy.actions = toy.actions + 1
end})

core.register_craftitem("toy:gem", {
	on_use = function() show("label[1,1;Left]") end,
	on_secondary_use = function() show("label[1,1;Right]") end,
})

-- The one spot in the world where each node is placed and each item is used.
local need = ...
local guard = need("guard")

-- The middle of a map block, so that one block holds the whole stage.
local stage = {POS = vector.new(8, 8, 8), PLAYER_POS = vector.new(8, 7.5, 5)}
local FLOOR = core.get_current_modname() .. ":floor"
local LOW, HIGH = vector.subtract(stage.POS, 3), vector.add(stage.POS, 3)
local BELOW = vector.offset(stage.POS, 0, -1, 0)

core.register_node(FLOOR, {groups = {not_in_creative_inventory = 1, solid = 1, opaque = 1}})

local function pos()
	return vector.new(stage.POS)
end

local function at_floor()
	return {type = "node", under = vector.new(BELOW), above = pos()}
end

function stage.load()
	core.forceload_block(stage.POS, true)
	core.emerge_area(LOW, HIGH)
end

function stage.is_running()
	return core.compare_block_status(stage.POS, "active")
end

-- The node is removed as if dug, so that its mod forgets what it knew of this position.
local function dig(player)
	local node, data = core.get_node(stage.POS), core.get_meta(stage.POS):to_table()
	local def = core.registered_nodes[node.name]
	core.remove_node(pos())
	if def and def.after_dig_node then
		def.after_dig_node(pos(), node, data, player)
	end
end

function stage.clear(player)
	guard.hurry(dig, player)
	local map = core.get_voxel_manip(LOW, HIGH)
	local low, high = map:get_emerged_area()
	local area = VoxelArea:new({MinEdge = low, MaxEdge = high})
	local data, floor = {}, core.get_content_id(FLOOR)
	for index = 1, area:getVolume() do
		data[index] = core.CONTENT_AIR
	end
	for index in area:iter(LOW.x, BELOW.y, LOW.z, HIGH.x, BELOW.y, HIGH.z) do
		data[index] = floor
	end
	map:set_data(data)
	map:write_to_map(false)
	for _, spot in ipairs(core.find_nodes_with_meta(low, high)) do
		core.get_meta(spot):from_table(nil)
		core.get_node_timer(spot):stop()
	end
	for _, object in ipairs(core.get_objects_inside_radius(stage.POS, 50)) do
		guard.call(object.remove, object)
	end
end

-- As a player would; by force where the node refuses, as a plant does that wants soil.
function stage.place(player, name)
	local def, stack = core.registered_nodes[name], ItemStack(name)
	player:set_wielded_item(stack)
	if def.on_place then
		guard.call(def.on_place, ItemStack(stack), player, at_floor())
	end
	player:set_wielded_item("")
	if core.get_node(stage.POS).name == "air" then
		core.set_node(pos(), {name = name})
		if def.after_place_node then
			def.after_place_node(pos(), player, stack, at_floor())
		end
	end
end

-- Returns the reason if the items cannot go in.
function stage.put(player, list, item)
	local inventory, stack = core.get_meta(stage.POS):get_inventory(), ItemStack(item)
	local def = core.registered_nodes[core.get_node(stage.POS).name]
	for index, held in ipairs(inventory:get_list(list) or {}) do
		if held:is_empty() then
			inventory:set_stack(list, index, stack)
			if def.on_metadata_inventory_put then
				def.on_metadata_inventory_put(pos(), list, index, stack, player)
			end
			return nil
		end
	end
	local names = {}
	for name in pairs(inventory:get_lists()) do
		names[#names + 1] = name
	end
	table.sort(names)
	return ("no list `%s` with room for %s (its lists: %s)"):format(
		list, item, names[1] and table.concat(names, ", ") or "none")
end

function stage.right_click(player)
	local node = core.get_node(stage.POS)
	local def = core.registered_nodes[node.name]
	if def and def.on_rightclick then
		local pointed = {type = "node", under = pos(), above = vector.offset(stage.POS, 0, 0, -1)}
		def.on_rightclick(pos(), node, player, ItemStack(""), pointed)
	end
end

function stage.use(player, name)
	local def = core.registered_items[name]
	for _, callback in ipairs({"on_use", "on_secondary_use", "on_place"}) do
		if def[callback] then
			player:set_wielded_item(name)
			local pointed = callback == "on_place" and at_floor() or {type = "nothing"}
			guard.call(def[callback], ItemStack(name), player, pointed)
		end
	end
	player:set_wielded_item("")
end

return stage

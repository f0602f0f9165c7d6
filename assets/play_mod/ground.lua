-- The floor that the player stands on, and the places where nodes go.
local need = ...
local blocks = need("blocks")

local ground = {PLAYER_POS = vector.new(8, 7.5, 5)}
local FLOOR = core.get_current_modname() .. ":floor"
local REACH = 4

core.register_node(FLOOR, {groups = {not_in_creative_inventory = 1, solid = 1, opaque = 1}})

-- Calls `done` once the map around `pos` exists.
function ground.load(pos, done)
	local low, high = vector.subtract(pos, 16), vector.add(pos, 16)
	core.emerge_area(low, high, function(_, _, remaining)
		if remaining == 0 then
			done()
		end
	end)
end

-- One whole map block: air, with a floor across it.
function ground.build()
	local low, high = vector.new(0, 0, 0), vector.new(15, 15, 15)
	local map = core.get_voxel_manip(low, high)
	local data, floor, air = {}, core.get_content_id(FLOOR), core.CONTENT_AIR
	for row = 0, 16 * 16 - 1 do -- x changes quickest, and then y
		local content = row % 16 == 7 and floor or air
		for x = 1, 16 do
			data[row * 16 + x] = content
		end
	end
	map:set_data(data)
	map:write_to_map()
	core.forceload_block(low, true)
	blocks.note(low)
end

function ground.stand(player, pos)
	player:set_pos(pos)
	player:set_look_horizontal(0)
	player:set_look_vertical(0)
end

function ground.approach(player, pos)
	if vector.distance(vector.offset(player:get_pos(), 0, 1.5, 0), pos) > REACH + 2 then
		ground.stand(player, vector.offset(pos, 0, -0.5, -3))
	end
end

-- As if dug, so that its mod forgets what it knew of this position.
function ground.remove(player, pos)
	local node, data = core.get_node(pos), core.get_meta(pos):to_table()
	if node.name == "air" then
		return
	end
	core.remove_node(pos)
	core.get_node_timer(pos):stop()
	local def = core.registered_nodes[node.name]
	if def and def.after_dig_node then
		def.after_dig_node(vector.new(pos), node, data, player)
	end
end

-- What to point at so that a node goes to `pos`: the node below, unless it would take the click.
function ground.support(pos)
	local below = vector.offset(pos, 0, -1, 0)
	local def = core.registered_nodes[core.get_node(below).name]
	return def and not def.buildable_to and not def.on_rightclick and below or pos
end

-- For a node that wants a wall or a ceiling. Returns a function that takes it away again.
function ground.lend_support(pos)
	if core.get_node(pos).name ~= "air" then
		return function() end
	end
	core.set_node(pos, {name = FLOOR})
	return function() core.remove_node(pos) end
end

return ground

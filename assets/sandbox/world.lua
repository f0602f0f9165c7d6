-- A stand-in player and node, and the forms that the file shows to the one or sets on the other.
local need = ...
local answers, awkward, clock = need("player_answers"), need("awkward"), need("clock")
local host, json, mentions = need("host"), need("json"), need("mentions")
local new_inventory, new_meta, objects = need("inventories"), need("metadata"), need("objects")
local request, scene = need("request"), need("scene")

local world = {shots = {}, pos = vector.new(), node = {name = "air", param1 = 0, param2 = 0}}
world.name = awkward.mark("singleplayer", "the player's name")

local function nothing() end

local methods = answers.methods(function() return world.name end,
	new_inventory(answers.LISTS), new_meta({owner = "player metadata", fields = {}}))
function methods.get_pos() return vector.new(0, 0, -2) end
function methods.get_properties() return {hp_max = 20, breath_max = 10, eye_height = 1.625} end

local set_inventory_formspec = methods.set_inventory_formspec
function methods:set_inventory_formspec(formspec)
	set_inventory_formspec(self, formspec)
	world.show("inventory", formspec)
end

local player = objects.class("player", methods, {set_formspec_prepend = "string"})({})
world.player = player
-- Setters that have no bearing on a form.
local lacks = host.lacks("player:")
setmetatable(getmetatable(player), {__index = function(_, name)
	return (name:find("^set_") or name:find("^hud_")) and nothing or lacks(_, name)
end})

local unsettled = {}

-- `screen` tells apart forms that are not one form over time. `meta` makes it a node's form.
function world.show(screen, formspec, meta, line, file)
	if type(formspec) ~= "string" then
		error("a formspec must be a string, not " .. type(formspec), 0)
	elseif formspec ~= "" then
		if not line then
			line, file = host.place()
		end
		table.insert(unsettled, {
			screen = screen, formspec = formspec, meta = meta, time = clock.now,
			line = line, file = file,
		})
	end
end

local last_meta

-- With no items and no node's lists to show, a scene has no inventories, so that each list
-- draws all its slots. Otherwise, lists that the file never made are given as empty.
local function complete_inventories(formspec, inventories)
	local telling = false
	for location, lists in pairs(inventories) do
		for name, stacks in pairs(lists) do
			local as_new = location == "current_player" and #stacks == answers.LISTS[name]
			telling = telling or not as_new or table.concat(stacks) ~= ""
		end
	end
	local wanted = {}
	for _, list in ipairs((mentions.of(formspec))) do
		inventories[list.location] = inventories[list.location] or {}
		local stacks = inventories[list.location][list.name]
		if not stacks then
			stacks = json.array()
			inventories[list.location][list.name], wanted[stacks] = stacks, true
		end
		for index = #stacks + 1, wanted[stacks] and math.min(list.slots, request.slots) or 0 do
			stacks[index] = ""
		end
	end
	return telling and inventories or nil
end

-- Takes the scene of each form shown since last time: a file may fill an inventory afterwards.
function world.settle()
	for _, shot in ipairs(unsettled) do
		local data = scene.of(shot.formspec, player, shot.meta or last_meta)
		data.inventories = complete_inventories(shot.formspec, data.inventories)
		data.prepend = data.prepend ~= "" and data.prepend or nil
		data.items = next(data.items) and data.items
		data.metadata = (shot.meta or next(data.metadata or {})) and data.metadata
		shot.scene, shot.meta = data, nil
		table.insert(world.shots, json.encode(shot))
	end
	unsettled = {}
end

function core.show_formspec(_, formname, formspec)
	world.show("form " .. tostring(formname), formspec)
	return true
end

local function per_position(make)
	local made = {}
	return function(pos)
		local key = core.pos_to_string(vector.round(pos))
		made[key] = made[key] or make(key, pos)
		return made[key]
	end
end

local meta_at = per_position(function(key)
	local state = {owner = "node metadata", fields = {}, inventory = new_inventory()}
	local meta = new_meta(state)
	function state.on_formspec(formspec)
		world.show("node " .. key, formspec, meta)
	end
	return meta
end)

function core.get_meta(pos)
	last_meta = meta_at(pos)
	return last_meta
end

local node_at = per_position(function() return table.copy(world.node) end)

function core.get_node(pos) return table.copy(node_at(pos)) end
function core.swap_node(pos, node)
	local kept = node_at(pos)
	kept.name, kept.param1, kept.param2 = node.name, node.param1 or 0, node.param2 or 0
end
core.get_node_or_nil = core.get_node

local TIMER_INTERVAL = 0.2 -- the engine looks at node timers no more often

core.get_node_timer = per_position(function(_, pos)
	local timer, job = {}, nil
	function timer.stop()
		job = job and job.cancel()
	end
	function timer.start(_, seconds)
		timer.stop()
		local elapsed = math.max(math.ceil(seconds / TIMER_INTERVAL - 1e-6), 1) * TIMER_INTERVAL
		job = clock.schedule(elapsed, function()
			job = nil
			local def = core.registered_nodes[node_at(pos).name]
			if def and def.on_timer and def.on_timer(vector.new(pos), elapsed) then
				timer.start(nil, seconds)
			end
		end)
	end
	function timer.is_started() return job ~= nil end
	return objects.class("timer", timer, {start = "number"})({})
end)

local detached = {}

function core.create_detached_inventory(name)
	detached[name] = new_inventory()
	return detached[name]
end

function core.get_inventory(location)
	if location.type == "node" then
		return core.get_meta(location.pos):get_inventory()
	end
	return location.type == "player" and player:get_inventory() or detached[location.name]
end

local mod_storage = new_meta({owner = "mod storage key", fields = {}})

function core.get_player_by_name() return player end
function core.get_connected_players() return {player} end
function core.get_mod_storage() return mod_storage end
function core.is_player(object) return object == player end

return world

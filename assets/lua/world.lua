-- A stand-in player and node, and the forms that the file shows to the one or sets on the other.
local need = ...
local answers, awkward, clock = need("player_answers"), need("awkward"), need("clock")
local host, json, mentions = need("host"), need("json"), need("mentions")
local request, scene, storage = need("request"), need("scene"), need("storage")

local world = {shots = {}, pos = vector.new(), node = {name = "air", param1 = 0, param2 = 0}}
world.name = awkward.mark("singleplayer", "the player's name")

local function nothing() end

local player = answers.methods(function() return world.name end,
	storage.new_inventory(answers.LISTS), storage.new_meta("player metadata"))
function player.get_pos() return vector.new(0, 0, -2) end
function player.get_properties() return {hp_max = 20, breath_max = 10, eye_height = 1.625} end
-- Setters that have no bearing on a form.
world.player = setmetatable(player, {__index = function(_, name)
	return (name:find("^set_") or name:find("^hud_")) and nothing or host.lacks("player:", name)
end})

local unsettled = {}

-- `screen` tells apart forms that are not one form over time. `meta` makes it a node's form.
function world.show(screen, formspec, meta, origin)
	if type(formspec) ~= "string" then
		error("a formspec must be a string, not " .. type(formspec), 0)
	elseif formspec ~= "" then
		table.insert(unsettled, {
			screen = screen, formspec = formspec, meta = meta, time = clock.now,
			line = origin or host.line(),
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

local set_inventory_formspec = player.set_inventory_formspec
function player:set_inventory_formspec(formspec)
	set_inventory_formspec(self, formspec)
	world.show("inventory", formspec)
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
	local meta = storage.new_meta("node metadata", storage.new_inventory())
	function meta:on_formspec(formspec)
		world.show("node " .. key, formspec, self)
	end
	return meta
end)

function core.get_meta(pos)
	last_meta = meta_at(pos)
	return last_meta
end

local node_at = per_position(function() return table.copy(world.node) end)

function core.get_node(pos) return table.copy(node_at(pos)) end
function core.swap_node(pos, node) node_at(pos).name = node.name end
core.get_node_or_nil = core.get_node

core.get_node_timer = per_position(function(_, pos)
	local timer, job = {}, nil
	function timer.stop()
		job = job and job.cancel()
	end
	function timer.start(_, seconds)
		timer.stop()
		job = clock.schedule(seconds, function()
			job = nil
			local def = core.registered_nodes[node_at(pos).name]
			if def and def.on_timer and def.on_timer(vector.new(pos), seconds) then
				timer:start(seconds)
			end
		end)
	end
	function timer.is_started() return job ~= nil end
	return timer
end)

local detached = {}

function core.create_detached_inventory(name)
	detached[name] = storage.new_inventory()
	return detached[name]
end

function core.get_inventory(location)
	if location.type == "node" then
		return core.get_meta(location.pos):get_inventory()
	end
	return location.type == "player" and player:get_inventory() or detached[location.name]
end

local mod_storage = storage.new_meta("mod storage key")
local settings = {}

core.settings = {
	get = function(_, key) return settings[key] end,
	set = function(_, key, value) settings[key] = tostring(value) end,
	get_bool = function(_, key, default)
		if settings[key] then
			return core.is_yes(settings[key])
		end
		return default
	end,
}
core.settings.set_bool = core.settings.set

function core.get_player_by_name() return player end
function core.get_connected_players() return {player} end
function core.get_mod_storage() return mod_storage end
function core.get_current_modname() return request.mod end
function core.get_modpath(mod) return mod == request.mod and mod or nil end
function core.get_player_privs() return {interact = true, shout = true} end
function core.check_player_privs() return true, "" end
function core.is_player(object) return object == player end
function core.is_singleplayer() return true end
function core.is_creative_enabled() return core.settings:get_bool("creative_mode", false) end
function core.is_protected() return false end
core.get_player_information = answers.information
core.get_player_window_information = answers.window_information
core.features = setmetatable({}, {__index = function() return true end})
function core.has_feature() return true, {} end
for name in ("log close_formspec chat_send_player chat_send_all sound_play"):gmatch("%S+") do
	core[name] = nothing
end

setmetatable(core, {__index = function(_, name)
	return name:find("^register_") and nothing or host.lacks("core.", name)
end})

return world

-- Calls the mods as the engine would for a step, which is far quicker than a client is.
-- What it finds is only a guess, until a real client has done the same.
local need = ...
local clock, errors, plan = need("clock"), need("errors"), need("plan")
local ledger, scene, witness = need("ledger"), need("scene"), need("witness")
local origins, players = need("origins"), need("players")
local player = players.current

local scout = {acts = {}}
local acts, SPOT = scout.acts, ledger.SPOT
local UNTIL_TRUE = 5 -- the mode in which the engine runs the handlers of fields
local ways = {} -- by player, the calls that have led to their form

-- Keeps the calls that a real client causes. One that `opens` a form starts the way anew.
local function record(opens, action, ...)
	if not errors.is_in_mod() then
		local name = players.name
		ways[name] = not opens and ways[name] or {node = core.get_node(SPOT)}
		table.insert(ways[name], {action, select("#", ...), ...})
	end
	return action(...)
end

local function record_keys(def, keys)
	for key in keys:gmatch("%S+") do
		local action = rawget(def, key)
		if type(action) == "function" then
			rawset(def, key, function(...) return record(key ~= "on_receive_fields", action, ...) end)
		end
	end
end

function scout.begin()
	local clicks = "on_place on_use on_secondary_use on_punch on_receive_fields"
	for _, def in pairs(core.registered_items) do
		record_keys(def, clicks)
	end
	for _, kind in ipairs({"nodedef", "craftitemdef", "tooldef", "noneitemdef"}) do
		record_keys(core[kind .. "_default"], clicks)
	end
	for _, def in pairs(core.registered_entities) do
		record_keys(def, "on_rightclick on_punch")
	end
	local run_callbacks = core.run_callbacks
	function core.run_callbacks(callbacks, ...)
		local opens = callbacks == core.registered_on_chat_messages
		if opens or callbacks == core.registered_on_player_receive_fields then
			return record(opens, run_callbacks, callbacks, ...)
		end
		return run_callbacks(callbacks, ...)
	end
end

function scout.forget_ways()
	ways = {}
end

-- Leads the mod to believe again that the player has the form open.
function acts.again()
	local way = ways[players.name] or {}
	if way.node and way.node.name ~= core.get_node(SPOT).name then
		core.swap_node(SPOT, way.node) -- such as a chest that is shut
	end
	for _, call in ipairs(way) do
		call[1](unpack(call, 3, call[2] + 2))
	end
end

-- With `act.is_watched`, the names that the mod looks up are noted. It cannot list them then.
function acts.send(act)
	local fields, log = table.copy(act.fields or {}), witness.log
	if act.long then
		fields[act.long] = act.word:rep(act.times)
	end
	if act.is_watched then
		local real = fields
		log.read = {}
		fields = setmetatable({}, {__newindex = real, __index = function(_, name)
			log.read[tostring(name)] = log.read[tostring(name)] or origins.caller()
			return real[name]
		end})
	end
	if act.to_node then
		local def = core.registered_nodes[core.get_node(SPOT).name]
		return def and def.on_receive_fields and def.on_receive_fields(vector.new(SPOT), "", fields, player())
	end
	-- The engine drops the fields of a named form once another has been shown.
	if act.form == "" or log.shown == nil or log.shown == act.form then
		core.run_callbacks(core.registered_on_player_receive_fields, UNTIL_TRUE, player(), act.form, fields)
	end
end

local function put_callback(when, location, list, stack)
	local inventory, detached = scene.inventory_at(location, player()), location:match("^detached:(.*)")
	local def = detached and core.detached_inventories[detached]
		or location:find("^nodemeta:") and core.registered_nodes[core.get_node(SPOT).name] or {}
	local action = def[when .. (detached and "_put" or "_metadata_inventory_put")]
	if not action then
		return stack:get_count()
	end
	return action(detached and inventory or vector.new(SPOT), list, 1, ItemStack(stack), player())
end

-- How many of a stack the first slot of a list takes.
function scout.room(location, list, stack)
	local count = put_callback("allow", location, list, stack)
	return tonumber(count) or error("no count was returned", 0)
end

function acts.put(act)
	local stack = ItemStack(act.item)
	local count = scout.room(act.location, act.list, stack)
	if count ~= 0 then
		stack:set_count(count > 0 and math.min(count, stack:get_count()) or stack:get_count())
		scene.inventory_at(act.location, player()):set_stack(act.list, 1, stack)
		put_callback("on", act.location, act.list, stack)
	end
end

function acts.lua(act)
	setfenv(assert(loadstring(act.code)), setmetatable({player = player()}, {__index = _G}))()
end

function acts.wait()
	for _ = 1, 1000 / plan.tick do
		clock.tick()
	end
end

return scout

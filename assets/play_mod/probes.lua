-- The requests of the probes, which play a mod as players do whom its author did not think of.
local need = ...
local accounts, errors, json = need("accounts"), need("errors"), need("json")
local ledger, scene, scout, witness = need("ledger"), need("scene"), need("scout"), need("witness")
local player = need("players").current

local probes = {}
local MOST_ITEMS = 1500
local start, marked

local function mark()
	witness.clear()
	return ledger.take()
end

local function restore(moment)
	local undo = witness.log.undo
	witness.clear()
	for index = #undo, 1, -1 do
		core.swap_node(unpack(undo[index]))
	end
	ledger.restore(moment)
	witness.clear()
end

local function outcome(before, is_changed)
	local log, now = witness.log, is_changed and ledger.take()
	local changes = now and ledger.changes(before, now) or {}
	for _, change in ipairs(changes) do
		change[6], change[7] = log.writes[change[2]] or log.writes[""] or "", witness.private[change[2]] or false
	end
	local function listed(list)
		return list and list[1] and list or nil
	end
	return {
		changes = listed(changes), gains = listed(now and ledger.gains(before, now)),
		spills = listed(log.spills), violations = listed(log.violations),
		protection_at = log.protection_at,
		read = log.read, written_at = log.written_at, has_moved = now and ledger.has_moved(before, now) or nil,
		items_at = log.adds_at or log.items_at, node_at = log.node_at, later_at = log.later_at,
		asks_who = log.asks_who, has_answered = log.has_answered,
	}
end

function probes.begin(request)
	ledger.mods = request.mods
	witness.begin(request.mods)
	-- Luanti 5.6 ignores a new value for a global that was once nil, so one try would spoil the next.
	local globals = getmetatable(_G) or {}
	local declare = globals.__newindex
	globals.__newindex = declare and function(self, name, value)
		pcall(declare, self, name, value)
		rawset(self, name, value)
	end
	scout.begin()
end

-- `reset` comes back to this moment.
function probes.keep()
	start = ledger.take()
end

function probes.reset()
	witness.clear()
	ledger.restore(start)
	accounts.protect("")
	scout.forget_ways()
	witness.clear()
	witness.keys_used = {}
end

function probes.mark()
	marked = mark()
end

function probes.outcome(request)
	local result = outcome(marked, true)
	if request.rewind then
		restore(marked)
	end
	return result
end

function probes.state(request)
	local lists, fields = {}, (core.get_meta(ledger.SPOT):to_table() or {}).fields or {}
	for _, location in ipairs(request.locations) do
		local inventory = scene.inventory_at(location, player())
		lists[location] = {}
		for name, stacks in pairs(inventory and inventory:get_lists() or {}) do
			lists[location][name] = stacks[1] and {} or nil
			for index, stack in ipairs(stacks) do
				lists[location][name][index] = stack:to_string()
			end
		end
	end
	local owners, public = json.array(), json.array()
	for _, key in ipairs(json.keys(witness.keys_used)) do
		owners[#owners + 1] = key:lower():find("owner") and fields[key] or nil
		public[#public + 1] = not witness.private[key] and key or nil
	end
	return {
		lists = lists, owners = owners, public_keys = public, node = core.get_node(ledger.SPOT).name,
		asks_privileges = witness.log.asks_privileges or false,
	}
end

local function has_timed_out()
	local file = io.open(core.get_worldpath() .. "/timed_out", "rb")
	return file and file:close()
end

local function run(acts)
	for _, act in ipairs(acts or {}) do
		if not errors.any() then
			errors.call(scout.acts[act.kind], act)
		end
	end
end

-- Makes each try from this same moment. Only its `acts` count, and not what comes `before`.
function probes.scout(request)
	local results, moment = json.array(), mark()
	witness.is_muted = true
	for index, try in ipairs(request.tries) do
		run(try.before)
		errors.take()
		local before, undo = try.before and ledger.take() or moment, witness.log.undo
		witness.clear()
		witness.log.undo = undo
		run(try.acts)
		local log = witness.log
		if log.later_at then
			run({{kind = "wait"}})
		end
		local failure = errors.take()[1]
		results[index] = outcome(before, log.is_touched)
		results[index].error_at = failure and failure.place
		if failure and has_timed_out() then
			break
		end
		if log.is_touched or try.before then
			restore(moment)
		end
		if request.is_named and (log.shown ~= nil or try.closes) then
			run({{kind = "again"}})
			errors.take()
			if witness.log.is_touched then
				restore(moment)
			end
		end
	end
	witness.is_muted = false
	return results
end

-- What a player can come by, with the searched mods' own items first.
function probes.items()
	local own, others, is_own = json.array(), {}, {}
	for _, mod in ipairs(ledger.mods) do
		is_own[mod] = true
	end
	for _, name in ipairs(json.keys(core.registered_items)) do
		local def = core.registered_items[name]
		if name:find(":") and core.get_item_group(name, "not_in_creative_inventory") == 0 then
			local tiles, has_table = type(def.tiles) == "table" and def.tiles or {}, false
			for _, tile in ipairs(tiles) do
				has_table = has_table or type(tile) == "table"
			end
			local traits = {
				def.type, def.drawtype or "", math.min(#tiles, 2), tostring(has_table),
				tostring(def.inventory_image == ""), tostring(def.description == ""), def.stack_max,
				tostring(next(def.groups or {}) == nil), tostring(name:find(":.*_") == nil),
			}
			local is_plain = def.type == "node" and def.walkable
				and not (def.on_construct or def.on_rightclick or def.on_receive_fields or def.after_place_node)
			table.insert(is_own[def.mod_origin] and own or others, {
				name = name, is_tool = def.type == "tool", stack_max = def.stack_max,
				is_own = is_own[def.mod_origin] or false, is_plain_node = is_plain or false,
				traits = table.concat(traits, " "),
			})
		end
	end
	for index = 1, math.min(#others, MOST_ITEMS - #own) do
		own[#own + 1] = others[index]
	end
	return own
end

-- Whether the mod looks at who the player is, when they put something into a list.
function probes.asks_who(request)
	local moment = mark()
	errors.call(scout.room, request.location, request.list, ItemStack(request.item))
	errors.take()
	local asks_who = witness.log.asks_who or false
	restore(moment)
	return asks_who
end

-- Which of the stacks a list takes, and which make its code fail, by their numbers.
function probes.offer(request)
	local taken, failed, moment = json.array(), json.array(), mark()
	witness.is_muted = true
	for index, item in ipairs(request.items) do
		local count = errors.call(scout.room, request.location, request.list, ItemStack(item))
		local failure = errors.take()[1]
		taken[#taken + 1] = count and count ~= 0 and index or nil
		failed[#failed + 1] = failure and {index, failure.place}
		if failure and has_timed_out() then
			break
		end
	end
	witness.is_muted = false
	restore(moment)
	return {taken = taken, failed = failed}
end

return probes

-- All that the probes watch, at one moment: it can be compared with another, and put back.
local need = ...
local json, storages = need("json"), need("storages")

local ledger = {SPOT = vector.new(8, 8, 8), mods = {}}
local SPOT = ledger.SPOT
local NODE = "nodemeta:8,8,8"
local MOST_SLOTS = 100 -- a larger detached inventory is a catalogue, as the creative one is
local SHOWN = 200 -- characters of a value that are reported

local function metas()
	local found = {node = core.get_meta(SPOT)}
	for _, player in ipairs(core.get_connected_players()) do
		found["player:" .. player:get_player_name()] = player:get_meta()
	end
	for _, mod in ipairs(ledger.mods) do
		found["storage:" .. mod] = storages[mod]
	end
	return found
end

local catalogues = {}

local function inventories()
	local found = {[NODE] = core.get_meta(SPOT):get_inventory()}
	for _, player in ipairs(core.get_connected_players()) do
		found["player:" .. player:get_player_name()] = player:get_inventory()
	end
	for name in pairs(core.detached_inventories) do
		if not catalogues[name] then
			found["detached:" .. name] = core.get_inventory({type = "detached", name = name})
		end
	end
	return found
end

local function dropped()
	local found = {}
	for _, entity in pairs(core.luaentities) do
		if entity.name == "__builtin:item" and entity.object:get_pos() then
			found[entity.object] = ItemStack(entity.itemstring)
		end
	end
	return found
end

function ledger.take()
	local now = {node = core.get_node(SPOT), fields = {}, lists = {}, privs = {}, dropped = dropped()}
	for holder, meta in pairs(metas()) do
		now.fields[holder] = (meta:to_table() or {}).fields or {}
	end
	for location, inventory in pairs(inventories()) do
		now.lists[location] = inventory:get_lists()
		local detached = location:match("^detached:(.*)")
		for _, stacks in pairs(detached and now.lists[location] or {}) do
			if #stacks > MOST_SLOTS then
				catalogues[detached], now.lists[location] = true, nil
			end
		end
	end
	for _, player in ipairs(core.get_connected_players()) do
		local name = player:get_player_name()
		now.privs[name] = table.copy(core.get_player_privs(name))
	end
	return now
end

function ledger.restore(moment)
	core.swap_node(SPOT, moment.node)
	for holder, meta in pairs(metas()) do
		local wanted = moment.fields[holder]
		local fields = wanted and (meta:to_table() or {}).fields or {}
		for key in pairs(fields) do
			if not wanted[key] then
				meta:set_string(key, "")
			end
		end
		for key, value in pairs(wanted or {}) do
			if fields[key] ~= value then
				meta:set_string(key, value)
			end
		end
	end
	for location, inventory in pairs(inventories()) do
		local lists = moment.lists[location]
		for name in pairs(lists and inventory:get_lists() or {}) do
			if not lists[name] then
				inventory:set_size(name, 0)
			end
		end
		for name, stacks in pairs(lists or {}) do
			inventory:set_size(name, #stacks)
			inventory:set_list(name, stacks)
		end
	end
	for name, privs in pairs(moment.privs) do
		if core.privs_to_string(privs) ~= core.privs_to_string(core.get_player_privs(name)) then
			core.set_player_privs(name, table.copy(privs))
		end
	end
	for object in pairs(dropped()) do
		if not moment.dropped[object] then
			object:remove()
		end
	end
end

local function values_of(moment)
	local values = {["world\0node"] = moment.node.name}
	for holder, fields in pairs(moment.fields) do
		for key, value in pairs(fields) do
			values[holder .. "\0" .. key] = value
		end
	end
	for name, privs in pairs(moment.privs) do
		values["privileges\0" .. name] = table.concat(json.keys(privs), ", ")
	end
	return values
end

-- Each is {holder, key, old value, new value, the new value's length}.
function ledger.changes(old, new)
	local changes, before, after = json.array(), values_of(old), values_of(new)
	for key in pairs(before) do
		after[key] = after[key] or ""
	end
	for _, key in ipairs(json.keys(after)) do
		local was, is = before[key] or "", after[key]
		if was ~= is then
			local holder, name = key:match("^(%Z*)%z(.*)$")
			changes[#changes + 1] = {holder, name, was:sub(1, SHOWN), is:sub(1, SHOWN), #is}
		end
	end
	return changes
end

function ledger.has_moved(old, new)
	for name, stacks in pairs(new.lists[NODE]) do
		for index, stack in ipairs(stacks) do
			local was = (old.lists[NODE][name] or {})[index]
			if was and was:to_string() ~= stack:to_string() then
				return true
			end
		end
	end
end

-- Each is {location, list, name, wear, its metadata's length, by how many there are more}.
function ledger.gains(old, new)
	local rows = {}
	local function count(location, list, stacks, sign)
		for _, stack in pairs(stacks) do
			if not stack:is_empty() and list ~= "craftpreview" then
				local meta = stack:to_string():match('"(.*)"$') or ""
				local row = {location, list, stack:get_name(), stack:get_wear(), #meta, 0}
				local key = table.concat(row, " ") .. meta
				rows[key] = rows[key] or row
				rows[key][6] = rows[key][6] + sign * stack:get_count()
			end
		end
	end
	for sign, moment in pairs({[-1] = old, [1] = new}) do
		count("ground", "", moment.dropped, sign)
		for location, lists in pairs(moment.lists) do
			for list, stacks in pairs(old.lists[location] and new.lists[location] and lists or {}) do
				count(location, list, stacks, sign)
			end
		end
	end
	local gains = json.array()
	for _, key in ipairs(json.keys(rows)) do
		gains[#gains + 1] = rows[key][6] ~= 0 and rows[key] or nil
	end
	return gains
end

return ledger

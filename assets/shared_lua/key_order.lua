-- LuaJIT walks a table in another order on each run. With this `pairs` and `next`, numbers come
-- first, then strings, then all other keys.
local function replace_next(ours) next = ours end

-- A big game calls `pairs` millions of times, and LuaJIT is quickest on a function named `next`.
local next, rawget, sort, concat, type, tostring = next, rawget, table.sort, table.concat, type, tostring
local getinfo = debug and debug.getinfo

local RANKS = {number = 1, string = 2, boolean = 3}
local labels, labelled = setmetatable({}, {__mode = "k"}), 0

local function summary(key)
	if type(key) == "function" and getinfo then
		local info = getinfo(key, "S")
		return info.source .. info.linedefined
	elseif type(key) == "userdata" then
		local is_object, name = pcall(function() return key:get_player_name() end)
		return is_object and name or ""
	end
	local parts = {}
	for field, value in next, type(key) == "table" and key or {} do
		if RANKS[type(field)] and RANKS[type(value)] then
			parts[#parts + 1] = tostring(field) .. "=" .. tostring(value)
		end
	end
	sort(parts)
	return concat(parts, ",")
end

-- An address differs on each run, so such a key sorts by what it held when it was first seen.
local function label(key)
	if not labels[key] then
		labelled = labelled + 1
		labels[key] = summary(key) .. "\0" .. labelled
	end
	return labels[key]
end

local function before(one, other)
	local rank, other_rank = RANKS[type(one)] or 4, RANKS[type(other)] or 4
	if rank ~= other_rank then
		return rank < other_rank
	elseif rank == 4 then
		return label(one) < label(other)
	end
	return rank < 3 and one < other or rank == 3 and other and not one
end

local sorted = setmetatable({}, {__mode = "k"}) -- the keys that each long table had last time

local function with_set(keys)
	local has = {}
	for place = 1, #keys do
		has[keys[place]] = true
	end
	keys.has = has
	return keys
end

local function has_just(container, keys)
	local count = 0
	local has = keys.has
	for key in next, container do
		if not has[key] then
			return false
		end
		count = count + 1
	end
	return count == #keys
end

local function keys_of(container, gone)
	if gone == nil and sorted[container] and has_just(container, sorted[container]) then
		return sorted[container]
	end
	local keys, count = {gone}, gone == nil and 0 or 1
	local only_strings = gone == nil
	for key in next, container do
		count = count + 1
		keys[count] = key
		if type(key) ~= "string" then
			only_strings = false
		end
	end
	if only_strings then
		sort(keys) -- many times faster without a function
		sorted[container] = count > 50 and with_set(keys) or nil
	else
		sort(keys, before)
	end
	return keys
end

local function walker(container, keys, place)
	return function()
		while true do
			place = place + 1
			local key = keys[place]
			if key == nil then
				return nil
			end
			local value = rawget(container, key)
			if value ~= nil then
				return key, value
			end
		end
	end
end

local function must_be_table(value, name)
	if type(value) ~= "table" then
		error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 3)
	end
end

local walks = setmetatable({}, {__mode = "kv"})

replace_next(function(container, key)
	must_be_table(container, "next")
	if key == nil then
		walks[container] = nil
		for each in next, container do
			if key == nil or before(each, key) then
				key = each
			end
		end
		if key == nil then
			return nil
		end
		return key, rawget(container, key)
	end
	local walk = walks[container]
	if not walk or walk.key ~= key then
		local keys, place = keys_of(container, rawget(container, key) == nil and key or nil), 1
		while keys[place] ~= key and keys[place] ~= nil do
			place = place + 1
		end
		walk = {step = walker(container, keys, place)}
	end
	local following, value = walk.step()
	walk.key, walks[container] = following, walk
	return following, value
end)

function pairs(container)
	if type(container) ~= "table" then
		must_be_table(container, "pairs")
	end
	local last = 0
	for key in next, container do
		if key ~= last + 1 and (type(key) ~= "number" or key < last) then
			return walker(container, keys_of(container), 0), container, nil
		end
		last = key
	end
	return next, container, nil -- a list is in order already
end

return true

-- LuaJIT walks a table in another order on each run. With this `pairs` and `next`, numbers come
-- first, then strings, then all other keys.
local raw_next, rawget, sort, concat, type, tostring = next, rawget, table.sort, table.concat, type, tostring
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
	for field, value in raw_next, type(key) == "table" and key or {} do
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

local function keys_of(container, gone)
	local keys, count = {gone}, gone == nil and 0 or 1
	local kind, is_mixed, is_list = gone ~= nil and type(gone), false, gone == nil
	for key in raw_next, container do
		count = count + 1
		keys[count] = key
		if key ~= count then
			is_list = false
		end
		kind = kind or type(key)
		is_mixed = is_mixed or type(key) ~= kind
	end
	if count > 1 and not is_list then
		-- Sorting is many times faster without a function, and a big game does little else.
		if is_mixed or kind ~= "string" and kind ~= "number" then
			sort(keys, before)
		else
			sort(keys)
		end
	end
	return keys
end

local function walker(container, keys, place)
	return function()
		repeat
			place = place + 1
		until keys[place] == nil or rawget(container, keys[place]) ~= nil
		if keys[place] ~= nil then
			return keys[place], rawget(container, keys[place])
		end
		return nil
	end
end

local function must_be_table(value, name)
	if type(value) ~= "table" then
		error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 3)
	end
end

local walks = setmetatable({}, {__mode = "kv"})

function next(container, key)
	must_be_table(container, "next")
	if key == nil then
		walks[container] = nil
		for each in raw_next, container do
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
end

function pairs(container)
	must_be_table(container, "pairs")
	return walker(container, keys_of(container), 0), container, nil
end

return true

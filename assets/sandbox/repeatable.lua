-- The same values on every run and every system, so that pictures can be compared.
local raw_next, sort, type = next, table.sort, type

-- LuaJIT walks a table in another order on each run. Here numbers come first, then strings.
local RANKS = {number = 1, string = 2, boolean = 3}

local function before(one, other)
	local rank, other_rank = RANKS[type(one)] or 4, RANKS[type(other)] or 4
	if rank ~= other_rank then
		return rank < other_rank
	end
	return rank < 3 and one < other or rank == 3 and other and not one
end

local function keys_of(container, gone)
	local keys, sorted = {gone}, true
	for key in raw_next, container do
		sorted = sorted and (keys[1] == nil or before(keys[#keys], key))
		keys[#keys + 1] = key
	end
	if not sorted then
		sort(keys, before)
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
		error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 0)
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

local format, gmatch = string.format, string.gmatch

-- As in LuaJIT, `%s` takes any value. `%f` rounds a half away from zero, as most of its builds do.
function string.format(template, ...)
	local values, count, place = {...}, select("#", ...), 0
	for options, letter in gmatch(template, "%%([-+ #%d.]*)(.)") do
		place = place + (letter == "%" and 0 or 1)
		local value = values[place]
		if letter == "s" and place <= count then
			values[place] = tostring(value)
		elseif letter == "f" and type(value) == "number" then
			local decimals = tonumber("0" .. (options:match("%.(%d*)") or 6))
			values[place] = value * 2 ^ (decimals + 1) % 2 == 1 and value * (1 + 2 ^ -52) or value
		end
	end
	return format(template, unpack(values, 1, count))
end

local state = 1

function math.randomseed(seed)
	state = math.floor(math.abs(seed)) % 2147483646 + 1
end

function math.random(low, high)
	state = state * 1103515 % 2147483647
	local fraction = state * 48271 % 2147483647 / 2147483647
	if not low then
		return fraction
	elseif not high then
		low, high = 1, low
	end
	return low + math.floor(fraction * (high - low + 1))
end

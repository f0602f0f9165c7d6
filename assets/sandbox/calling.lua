-- Finding the function that `--call` names, and giving it what it asks for.
local need = ...
local awkward, clock, host, world = need("awkward"), need("clock"), need("host"), need("world")

local calling = {}

local STAND_INS = {
	player = function() return world.player end,
	name = function() return world.name end,
	pos = function() return vector.new(world.pos) end,
	meta = function() return core.get_meta(world.pos) end,
	inventory = function() return core.get_meta(world.pos):get_inventory() end,
	time = function() return clock.now end,
	seconds = function() return clock.now / 1000 end,
}

-- What a parameter gets, by its name, when the caller gives it no argument.
local BY_PARAMETER = {}
for stand_in, names in pairs({
	player = "player clicker placer sender user puncher", pos = "pos", meta = "meta",
	name = "name player_name playername pname", inventory = "inv inventory",
	time = "t time ms time_ms", seconds = "seconds",
}) do
	for name in names:gmatch("%S+") do
		BY_PARAMETER[name] = STAND_INS[stand_in]
	end
end

-- The function, and the table that holds it. `scopes` are searched in order.
function calling.find(path, scopes)
	for _, scope in ipairs(scopes) do
		local owner, value = nil, scope
		for key in path:gmatch("[^.:]+") do
			owner, value = value, type(value) == "table" and value[key] or nil
		end
		if type(value) == "function" then
			return value, owner
		end
	end
end

local DEEPEST = 3

-- The paths by which `find` reaches the file's own functions.
function calling.names(scopes)
	local names, seen = {}, {[core] = true}
	local function walk(scope, prefix, depth)
		if type(scope) ~= "table" or seen[scope] or depth > DEEPEST then
			return
		end
		seen[scope] = true
		for key, value in pairs(scope) do
			if type(key) == "string" and key:find("^[%a_][%w_]*$") then
				if type(value) == "function" and host.signature(value) > 0 then
					names[#names + 1] = prefix .. key
				end
				walk(value, prefix .. key .. ".", depth + 1)
			end
		end
	end
	for _, scope in ipairs(scopes) do
		walk(scope, "", 1)
	end
	table.sort(names)
	return names
end

local function constant(value)
	return function()
		return table.copy(value)
	end
end

-- Returns a function that makes the call at the clock's time, and whether time is an argument.
-- `given` holds its count as `n`, for JSON's null is nil.
function calling.bind(callee, owner, given, as_method)
	local line, file, parameters = host.signature(callee)
	local sources, timed = {}, false
	if as_method or parameters[1] == "self" then
		sources[1] = function() return owner end
	end
	for index = 1, given.n do
		local value, place = given[index], #sources + 1
		sources[place] = type(value) == "string" and STAND_INS[value:match("^%$(%a+)$")]
			or constant(awkward.argument(value, parameters[place] or "#" .. index))
	end
	for place = #sources + 1, #parameters do
		sources[place] = BY_PARAMETER[parameters[place]] or constant(nil)
	end
	for _, source in ipairs(sources) do
		timed = timed or source == STAND_INS.time or source == STAND_INS.seconds
	end

	return function()
		local values = {}
		for place, source in ipairs(sources) do
			values[place] = source()
		end
		local result = callee(unpack(values, 1, #sources))
		-- A chat command returns true, a node's callback an item stack; those show their forms.
		if type(result) == "string" then
			world.show("result", result, nil, line, file)
		end
	end, timed
end

return calling

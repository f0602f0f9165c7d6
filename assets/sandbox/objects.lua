-- The engine's objects are userdata, which `table.copy` shares and `type` tells from tables.
local need = ...
local arguments, host = need("arguments"), need("host")

local objects = {}
local states = setmetatable({}, {__mode = "k"})

-- The table behind an object.
function objects.state(object)
	return states[object]
end

-- Returns a function that makes an object of a table. `methods` get that table as `self`, and
-- `kinds` says which arguments they take (see arguments.lua).
function objects.class(name, methods, kinds)
	local first, offered = host.newproxy(true), {}
	for key, method in pairs(methods) do
		local read = arguments.reader(key, kinds[key] or "")
		offered[key] = function(object, ...)
			if getmetatable(object) ~= offered then
				error(("call `%s` with a colon, as in `%s:%s()`"):format(key, name, key), 0)
			end
			return method(states[object], read(...))
		end
	end
	local metatable = getmetatable(first)
	metatable.__eq, metatable.__tostring = offered.__eq, offered.__tostring
	metatable.__index = setmetatable(offered, {__index = host.lacks(name .. ":")})
	metatable.__metatable = offered
	return function(state)
		local object = host.newproxy(first)
		states[object] = state
		return object
	end
end

return objects

-- The arguments that the engine refuses, so that a call which would stop a server stops here too.
local arguments = {}

local function text(value)
	return (type(value) == "string" or type(value) == "number") and tostring(value) or nil
end

local function whole(value)
	return tonumber(value) and (math.modf(tonumber(value)))
end

-- Each gives the value as the engine reads it, or nil.
local READERS = {
	string = text,
	number = function(value) return tonumber(value) end,
	integer = function(value) return whole(value) and (whole(value) + 2 ^ 31) % 2 ^ 32 - 2 ^ 31 end,
	count = function(value) return value == whole(value) and value and value >= 0 and value or nil end,
	table = function(value) return type(value) == "table" and value or nil end,
}

-- `kinds` names a reader for each of the first arguments; with `?`, nil is allowed too.
function arguments.reader(name, kinds)
	kinds = kinds:split(" ")
	return function(...)
		local values = {...}
		for place, kind in ipairs(kinds) do
			local given, wanted = values[place], kind:match("%a+")
			if given ~= nil or wanted == kind then
				values[place] = READERS[wanted](given) or error(
					("bad argument #%d to '%s' (%s expected, got %s)"):format(
						place, name, wanted, type(given) == "number" and given or type(given)), 0)
			end
		end
		return unpack(values, 1, math.max(#kinds, select("#", ...)))
	end
end

function arguments.check_core()
	for name, kinds in pairs({
		show_formspec = "string string", close_formspec = "string string",
		chat_send_player = "string string", chat_send_all = "string",
		get_player_by_name = "string", get_player_privs = "string", get_modpath = "string",
		get_player_information = "string", get_player_window_information = "string",
		get_meta = "table", get_node = "table", get_node_or_nil = "table", get_node_timer = "table",
		swap_node = "table table", get_inventory = "table", create_detached_inventory = "string",
		translate_n = "string string? string? count", get_translated_string = "string string",
	}) do
		local call, read = core[name], arguments.reader(name, kinds)
		core[name] = function(...) return call(read(...)) end
	end
end

return arguments

-- Which keys of a node's metadata are private. A client never gets those, and the engine has no
-- way to ask for them.
local private = {}
local NONE = {}
local marked = {} -- by place, a set of keys
local places = setmetatable({}, {__mode = "k"}) -- by the reference to a node's metadata

local function place_of(pos)
	return core.hash_node_position(vector.round(vector.new(pos.x or 0, pos.y or 0, pos.z or 0)))
end

local function watch_methods(methods)
	local mark, from_table = methods.mark_as_private, methods.from_table
	function methods.mark_as_private(self, keys)
		mark(self, keys)
		local place = places[self]
		-- The engine drops metadata that holds nothing, and the mark with it.
		local data = place and self:to_table()
		if data and (next(data.fields or NONE) or next(data.inventory or NONE)) then
			marked[place] = marked[place] or {}
			for _, key in ipairs(type(keys) == "table" and keys or {keys}) do
				marked[place][tostring(key)] = true
			end
		end
	end
	function methods.from_table(self, ...)
		marked[places[self] or NONE] = nil
		return from_table(self, ...)
	end
end

function private.watch()
	local get_meta, is_watched = core.get_meta, false
	function core.get_meta(pos)
		local meta = get_meta(pos)
		if meta then
			places[meta] = place_of(pos)
			if not is_watched then
				is_watched = true
				watch_methods(getmetatable(meta))
			end
		end
		return meta
	end
	for _, name in ipairs({"set_node", "add_node", "remove_node"}) do
		local original = rawget(core, name)
		core[name] = original and function(pos, ...)
			if type(pos) == "table" then
				marked[place_of(pos)] = nil
			end
			return original(pos, ...)
		end
	end
end

-- The fields of a node's metadata that a client has.
function private.public_fields(meta)
	local fields = (meta:to_table() or NONE).fields or {}
	for key in pairs(marked[places[meta] or NONE] or NONE) do
		fields[key] = nil
	end
	return fields
end

-- A node's form, as a client has it.
function private.form_of(meta)
	return (marked[places[meta] or NONE] or NONE).formspec and "" or meta:get_string("formspec")
end

return private

-- The metadata of nodes, players, item stacks and mods.
local need = ...
local awkward, objects = need("awkward"), need("objects")

local Meta = {}

function Meta:get_string(key)
	return awkward.stored(self.fields[key] or "", self.owner, key)
end

function Meta:set_string(key, value)
	self.fields[key] = value ~= "" and value or nil
	if key == "formspec" and self.on_formspec then
		self.on_formspec(value or "")
	end
end

function Meta:from_table(data)
	self.fields = {}
	if self.inventory then
		self.inventory:set_lists(data and data.inventory or {})
	end
	for key, value in pairs(data and data.fields or {}) do
		Meta.set_string(self, tostring(key), tostring(value))
	end
	return true
end

function Meta:to_table()
	local lists = self.inventory and self.inventory:get_lists()
	return {fields = table.copy(self.fields), inventory = lists}
end

function Meta:get_keys()
	local keys = {}
	for key in pairs(self.fields) do
		keys[#keys + 1] = key
	end
	return keys
end

function Meta:equals(other)
	return core.serialize(self.fields) == core.serialize(objects.state(other).fields)
end

function Meta:contains(key) return self.fields[key] ~= nil end
function Meta:get(key) return self.fields[key] and Meta.get_string(self, key) end
function Meta:get_float(key) return tonumber(self.fields[key] or "") or 0 end
function Meta:get_int(key) return tonumber((self.fields[key] or ""):match("^%s*[-+]?%d+") or 0) end
function Meta:set_float(key, value) Meta.set_string(self, key, ("%.17g"):format(value)) end
function Meta:get_inventory() return self.inventory end
function Meta.mark_as_private() end
Meta.set_int = Meta.set_float

-- Takes {owner, fields, inventory, on_formspec}. `owner` names the metadata in messages.
return objects.class("meta", Meta, {
	get = "string", contains = "string", get_string = "string", get_int = "string",
	get_float = "string", set_string = "string string?", set_int = "string integer",
	set_float = "string number",
})

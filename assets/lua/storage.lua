-- Stand-ins for item stacks, inventories and metadata.
local need = ...
local awkward = need("awkward")

local storage = {}

local function class()
	local methods = {}
	methods.__index = methods
	return methods
end

local Meta, Stack, Inventory = class(), class(), class()

-- `owner` names the metadata in messages.
function storage.new_meta(owner, inventory)
	return setmetatable({owner = owner, fields = {}, inventory = inventory}, Meta)
end

function Meta:get_string(key)
	return awkward.stored(self.fields[key] or "", self.owner, key)
end

function Meta:set_string(key, value)
	value = tostring(value or "")
	self.fields[key] = value ~= "" and value or nil
	if key == "formspec" and self.on_formspec then
		self:on_formspec(value)
	end
end

function Meta:from_table(data)
	self.fields = {}
	if self.inventory then
		self.inventory:set_lists(data and data.inventory or {})
	end
	for key, value in pairs(data and data.fields or {}) do
		self:set_string(key, value)
	end
	return true
end

function Meta:to_table()
	local lists = self.inventory and self.inventory:get_lists()
	return {fields = table.copy(self.fields), inventory = lists}
end

function Meta:contains(key) return self.fields[key] ~= nil end
function Meta:get(key) return self.fields[key] and self:get_string(key) end
function Meta:get_float(key) return tonumber(self.fields[key] or "") or 0 end
function Meta:get_int(key) return (math.modf(self:get_float(key))) end
function Meta:set_int(key, value) self:set_string(key, (math.modf(value))) end
function Meta:get_inventory() return self.inventory end
function Meta.mark_as_private() end
Meta.set_float = Meta.set_string

function ItemStack(item)
	local stack = setmetatable({meta = storage.new_meta("item metadata")}, Stack)
	if type(item) == "table" then
		stack.name, stack.count, stack.wear = item.name or "", item.count or 1, item.wear or 0
		stack.meta.fields = table.copy(item.meta and item.meta.fields or item.meta or {})
	else
		local name, count, wear, meta = (item or ""):match("^%s*(%S*)%s*(%d*)%s*(%d*)%s*(.*)$")
		stack.name, stack.count, stack.wear = name, tonumber(count) or 1, tonumber(wear) or 0
		meta = meta:sub(2, -2):gsub("\\u00(%x%x)", function(code)
			return string.char(tonumber(code, 16))
		end)
		for key, value in meta:sub(2):gmatch("(.-)\2(.-)\3") do
			stack.meta.fields[key] = value:gsub("\\(.)", {n = "\n", ['"'] = '"', ["\\"] = "\\"})
		end
	end
	stack.name = core.registered_aliases[stack.name] or stack.name
	stack:set_count(stack.name == "" and 0 or stack.count)
	return stack
end

function Stack:set_count(count)
	self.count = math.max(count, 0)
	self.name = self.count > 0 and self.name or ""
	return self.count > 0
end

function Stack:to_string()
	local fields = {}
	for key, value in pairs(self.meta.fields) do
		fields[#fields + 1] = key .. "\2" .. value .. "\3"
	end
	table.sort(fields)
	local meta = ("\1" .. table.concat(fields)):gsub('[%c"\\\128-\255]', function(char)
		return ("\\u%04x"):format(char:byte())
	end)
	local words = self.count == 0 and 1 or fields[1] and 4 or self.wear > 0 and 3
		or self.count > 1 and 2 or 1
	return table.concat({self.name, self.count, self.wear, '"' .. meta .. '"'}, " ", 1, words)
end

function Stack:get_description()
	return self.meta:get("description") or self:get_definition().description or self.name
end

function Stack:get_short_description()
	return self.meta:get("short_description") or self:get_definition().short_description
		or self:get_description():match("[^\n]*")
end

function Stack:take_item(count)
	local taken = ItemStack(self)
	taken:set_count(math.min(count or 1, self.count))
	self:set_count(self.count - taken.count)
	return taken
end

function Stack:get_definition() return core.registered_items[self.name] or {} end
function Stack:get_stack_max() return self:get_definition().stack_max or 99 end
function Stack:is_known() return core.registered_items[self.name] ~= nil end
function Stack:is_empty() return self.count == 0 end
function Stack:get_name() return self.name end
function Stack:get_count() return self.count end
function Stack:get_wear() return self.wear end
function Stack:set_wear(wear) self.wear = wear end
function Stack:get_meta() return self.meta end

-- `defaults` are the sizes of the lists that are there from the start.
function storage.new_inventory(defaults)
	local inventory = setmetatable({lists = {}}, Inventory)
	for list, size in pairs(defaults or {}) do
		inventory:set_size(list, size)
	end
	return inventory
end

function Inventory:set_size(list, size)
	local old, new = self.lists[list] or {}, {}
	for index = 1, size do
		new[index] = old[index] or ItemStack()
	end
	self.lists[list] = size > 0 and new or nil
	return true
end

function Inventory:set_stack(list, index, item)
	local fits = index >= 1 and index <= self:get_size(list)
	if fits then
		self.lists[list][index] = ItemStack(item)
	end
	return fits
end

function Inventory:set_list(list, items)
	self:set_size(list, self.lists[list] and #self.lists[list] or table.maxn(items))
	for index = 1, self:get_size(list) do
		self:set_stack(list, index, items[index])
	end
end

function Inventory:set_lists(lists)
	self.lists = {}
	for list, items in pairs(lists) do
		self:set_list(list, items)
	end
end

-- Fills the stacks of the same item first, then the empty slots. Returns what is left.
function Inventory:add_item(list, item)
	local rest = ItemStack(item)
	for _, name in ipairs({rest.name, ""}) do
		for index, held in ipairs(self.lists[list] or {}) do
			if held.name == name and rest.count > 0 then
				local moved = rest:take_item(math.max(rest:get_stack_max() - held.count, 0))
				moved.count = moved.count + held.count
				self.lists[list][index] = moved.name ~= "" and moved or held
			end
		end
	end
	return rest
end

-- Takes from the last slots first. Returns what was taken.
function Inventory:remove_item(list, item)
	local wanted, taken = ItemStack(item), ItemStack()
	for index = self:get_size(list), 1, -1 do
		local held = self.lists[list][index]
		if held.name == wanted.name and taken.count < wanted.count then
			local part = held:take_item(wanted.count - taken.count)
			part.count = part.count + taken.count
			taken = part
		end
	end
	return taken
end

local function count_of(inventory, list, name)
	local count = 0
	for _, held in ipairs(inventory.lists[list] or {}) do
		count = count + ((name or held.name) == held.name and held.count or 0)
	end
	return count
end

function Inventory:contains_item(list, item)
	return count_of(self, list, ItemStack(item).name) >= ItemStack(item).count
end

function Inventory:room_for_item(list, item)
	return table.copy_with_metatables(self):add_item(list, item):is_empty()
end

function Inventory:is_empty(list) return count_of(self, list) == 0 end
function Inventory:get_size(list) return #(self.lists[list] or {}) end
function Inventory:get_stack(list, index) return ItemStack((self.lists[list] or {})[index]) end
function Inventory:get_list(list) return table.copy_with_metatables(self.lists[list]) end
function Inventory:get_lists() return table.copy_with_metatables(self.lists) end
function Inventory.set_width() end

return storage

-- `ItemStack`.
local need = ...
local new_meta, objects = need("metadata"), need("objects")

local Stack = {}

-- Also serves as the state of the stack's metadata.
local function read(item)
	local given = objects.state(item) or item or ""
	local stack = {owner = "item metadata", fields = {}}
	if type(given) == "table" then
		stack.name, stack.count, stack.wear = given.name or "", given.count, given.wear
		for key, value in pairs(given.fields or given.meta or {}) do
			stack.fields[key] = value ~= "" and tostring(value) or nil
		end
	else
		local quoted
		stack.name, stack.count, stack.wear, quoted =
			string.match(given, "^%s*(%S*)%s*(%d*)%s*(%d*)%s*(.*)$")
		for key, value in tostring(core.parse_json(quoted)):sub(2):gmatch("(.-)\2(.-)\3") do
			stack.fields[key] = value
		end
	end
	stack.name = core.registered_aliases[stack.name] or stack.name
	stack.wear = math.floor(tonumber(stack.wear) or 0) % 65536
	local count = math.floor(tonumber(stack.count) or 1) % 65536
	Stack.set_count(stack, core.registered_tools[stack.name] and math.min(count, 1) or count)
	return stack
end

function Stack:clear()
	self.name, self.count, self.wear, self.fields = "", 0, 0, {}
	return true
end

-- A value that the engine cannot keep empties the stack.
local function setter(field, least)
	return function(self, value)
		self[field] = value
		local kept = self.name ~= "" and (not least or value >= least and value <= 65535)
			and self.count > 0
		return kept or not Stack.clear(self)
	end
end

Stack.set_name, Stack.set_count, Stack.set_wear = setter("name"), setter("count", 1), setter("wear", 0)

function Stack:replace(item)
	for field, value in pairs(read(item)) do
		self[field] = value
	end
	return true
end

local function meta_text(stack)
	local text = ""
	for key, value in pairs(stack.fields) do
		text = text .. key .. "\2" .. value .. "\3"
	end
	return text
end

function Stack:to_string()
	local meta = meta_text(self)
	local words = self.count == 0 and 1 or meta ~= "" and 4 or self.wear > 0 and 3
		or self.count > 1 and 2 or 1
	return table.concat({self.name, self.count, self.wear, core.write_json("\1" .. meta)}, " ", 1, words)
end

function Stack:to_table()
	local meta = table.copy(self.fields)
	return self.count > 0
		and {name = self.name, count = self.count, wear = self.wear, meta = meta, metadata = ""} or nil
end

function Stack:get_description()
	local text = new_meta(self):get("description") or Stack.get_definition(self).description
	return text ~= "" and text or self.name
end

function Stack:get_short_description()
	local text = new_meta(self):get("short_description") or Stack.get_definition(self).short_description
	return text ~= "" and text or Stack.get_description(self):match("[^\n]*")
end

function Stack:peek_item(count)
	local part = ItemStack(self)
	part:set_count(math.min(count or 1, self.count))
	return part
end

function Stack:take_item(count)
	local part = Stack.peek_item(self, count)
	Stack.set_count(self, self.count - part:get_count())
	return part
end

-- Returns what is left. An empty stack takes everything, however much that is.
function Stack:add_item(item)
	local rest = read(item)
	if self.count == 0 then
		Stack.replace(self, rest)
		Stack.clear(rest)
	elseif self.name == rest.name and meta_text(self) == meta_text(rest) then
		self.count = self.count + Stack.take_item(rest, Stack.get_free_space(self)):get_count()
	end
	return ItemStack(rest)
end

function Stack:get_definition()
	return core.registered_items[self.name] or core.registered_items.unknown
end

function Stack:get_stack_max() return Stack.get_definition(self).stack_max end
function Stack:get_free_space() return math.max(Stack.get_stack_max(self) - self.count, 0) end
function Stack:is_known() return core.registered_items[self.name] ~= nil end
function Stack:is_empty() return self.count == 0 end
function Stack:get_name() return self.name end
function Stack:get_count() return self.count end
function Stack:get_wear() return self.wear end
function Stack:equals(other) return Stack.to_string(self) == other:to_string() end
function Stack:__tostring() return ('ItemStack("%s")'):format(Stack.to_string(self)) end
Stack.get_meta, Stack.__eq = new_meta, Stack.equals

local new_stack = objects.class("stack", Stack, {
	set_name = "string", set_count = "integer", set_wear = "integer",
	take_item = "integer?", peek_item = "integer?",
})

function ItemStack(item)
	return new_stack(read(item))
end

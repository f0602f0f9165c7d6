-- Inventories. They hand out copies of their stacks, as the engine's do.
local need = ...
local objects = need("objects")
need("stacks")

local Inventory = {}

local function copies(stacks)
	local copied = {}
	for index, stack in ipairs(stacks) do
		copied[index] = ItemStack(stack)
	end
	return copied
end

function Inventory:set_size(list, size)
	if size >= 0 then
		local old, new = self.lists[list] or {}, {}
		for index = 1, size do
			new[index] = old[index] or ItemStack()
		end
		new.width = old.width
		self.lists[list] = size > 0 and new or nil
	end
	return size >= 0
end

function Inventory:set_width(list, width)
	local fits = self.lists[list] ~= nil and width >= 0
	if fits then
		self.lists[list].width = width
	end
	return fits
end

function Inventory:set_stack(list, index, item)
	local held = (self.lists[list] or {})[index]
	return held ~= nil and held:replace(item)
end

function Inventory:set_list(list, items)
	Inventory.set_size(self, list, items and (self.lists[list] and #self.lists[list] or table.maxn(items)) or 0)
	for index, held in ipairs(self.lists[list] or {}) do
		held:replace(items[index])
	end
end

function Inventory:set_lists(lists)
	self.lists = {}
	for list, items in pairs(lists) do
		Inventory.set_list(self, list, items)
	end
end

function Inventory:get_lists()
	local lists = {}
	for list, stacks in pairs(self.lists) do
		lists[list] = copies(stacks)
	end
	return lists
end

-- Fills the stacks of the same item first, then an empty slot. Returns what is left.
local function add(stacks, item)
	local rest = ItemStack(item)
	for _, empty in ipairs({false, true}) do
		for _, held in ipairs(stacks) do
			rest = held:is_empty() == empty and held:add_item(rest) or rest
		end
	end
	return rest
end

-- Takes from the last slots first. Returns what was taken.
local function remove(stacks, item, same_meta)
	local wanted, taken = ItemStack(item), ItemStack()
	for index = #stacks, 1, -1 do
		local held, count = stacks[index], taken:get_count()
		if held:get_name() == wanted:get_name()
			and (not same_meta or held:get_meta():equals(wanted:get_meta())) then
			local part = held:take_item(wanted:get_count() - count)
			taken = count == 0 and part or taken
			taken:set_count(count + part:get_count())
		end
	end
	return taken
end

function Inventory:is_empty(list)
	for _, held in ipairs(self.lists[list] or {}) do
		if not held:is_empty() then
			return false
		end
	end
	return true
end

function Inventory:contains_item(list, item, same_meta)
	local found = remove(copies(self.lists[list] or {}), item, same_meta)
	return self.lists[list] ~= nil and found:get_count() == ItemStack(item):get_count()
end

function Inventory:room_for_item(list, item) return add(copies(self.lists[list] or {}), item):is_empty() end
function Inventory:add_item(list, item) return add(self.lists[list] or {}, item) end
function Inventory:remove_item(list, ...) return remove(self.lists[list] or {}, ...) end
function Inventory:get_size(list) return #(self.lists[list] or {}) end
function Inventory:get_width(list) return (self.lists[list] or {}).width or 0 end
function Inventory:get_stack(list, index) return ItemStack((self.lists[list] or {})[index]) end
function Inventory:get_list(list) return self.lists[list] and copies(self.lists[list]) end

local kinds = {get_lists = "", set_lists = "table"}
for name in ("get_stack set_stack set_size set_width"):gmatch("%S+") do
	kinds[name] = "string integer"
end
local new = objects.class("inventory", Inventory, setmetatable(kinds, {
	__index = function() return "string" end,
}))

-- `sizes` are those of the lists that are there from the start.
return function(sizes)
	local inventory = new({lists = {}})
	for list, size in pairs(sizes or {}) do
		inventory:set_size(list, size)
	end
	return inventory
end

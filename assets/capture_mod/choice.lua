-- Which nodes and items a plan asks for.
local need = ...
local json = need("json")

local choice = {}
local OWN_NAME = core.get_current_modname()

local function hidden(name)
	return core.get_item_group(name, "not_in_creative_inventory") ~= 0
end
choice.hidden = hidden

local function matches(name, glob)
	local pattern = glob:gsub("%p", function(char)
		return char == "*" and ".*" or "%" .. char
	end)
	return name == core.registered_aliases[glob] or name:find("^" .. pattern .. "$") ~= nil
end

-- The items that players can get come first: of two with the same form, the first is kept.
local function all_items()
	local names = json.array()
	for name in pairs(core.registered_items) do
		local mod = name:match("^(.+):")
		if mod and mod ~= OWN_NAME then
			names[#names + 1] = name
		end
	end
	table.sort(names, function(one, other)
		if hidden(one) ~= hidden(other) then
			return hidden(other)
		end
		return one < other
	end)
	return names
end

local function any(list, test)
	for _, element in ipairs(list) do
		if test(element) then
			return true
		end
	end
	return false
end

-- The first name in the plan that the game lacks, as {kind, name, choices}.
function choice.unknown(plan)
	local items = all_items()
	for _, mod in ipairs(plan.only) do
		if not core.get_modpath(mod) then
			return {kind = "mod", name = mod, choices = core.get_modnames()}
		end
	end
	for _, glob in ipairs(plan.nodes) do
		if not any(items, function(name) return matches(name, glob) end) then
			return {kind = "node or item", name = glob, choices = items}
		end
	end
	local stacks = table.copy(plan.give)
	for _, put in ipairs(plan.put) do
		stacks[#stacks + 1] = put[2]
	end
	for _, stack in ipairs(stacks) do
		if not ItemStack(stack):is_known() then
			return {kind = "item", name = ItemStack(stack):get_name(), choices = items}
		end
	end
end

-- Whether the plan wants a form that belongs to no item, going by the file that sent it.
function choice.wants_origin(plan, origin)
	return not (plan.only[1] or plan.nodes[1])
		or any(plan.only, function(mod) return origin:match("^[^/]*") == mod end)
end

function choice.items(plan)
	local chosen = {}
	for _, name in ipairs(all_items()) do
		local maker = core.registered_items[name].mod_origin
		if not (plan.only[1] or plan.nodes[1])
			or any(plan.only, function(mod) return maker == mod or matches(name, mod .. ":*") end)
			or any(plan.nodes, function(glob) return matches(name, glob) end)
		then
			chosen[#chosen + 1] = name
		end
	end
	return chosen
end

return choice

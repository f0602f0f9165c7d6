-- Finds a few stacks that a list takes: one that burns or cooks, one that the mod's Lua has
-- `named`, one of the mod's own, or else any of several kinds.
local need = ...
local json, scout = need("json"), need("scout")
local AMOUNT, MOST = 8, 5

return function(request, all)
	local found, method = json.array(), request.list:find("fuel") and "fuel" or "cooking"
	local function taken(name, def)
		local stack = ItemStack(name .. " " .. math.min(def.stack_max or 1, AMOUNT))
		local has_run, count = pcall(scout.room, request.location, request.list, stack)
		return has_run and count >= 1 and ("%s %d"):format(name, math.min(count, stack:get_count()))
	end
	local function add_first(names, is_fit)
		for _, name in ipairs(names) do
			local def = core.registered_items[name]
			local is_usual = def and core.get_item_group(name, "not_in_creative_inventory") == 0
			local stack = is_usual and (not is_fit or is_fit(name, def)) and taken(name, def)
			if stack and table.indexof(found, stack) < 0 then
				table.insert(found, stack)
				return true
			end
		end
	end
	add_first(all, function(name)
		return core.get_craft_result({method = method, width = 1, items = {ItemStack(name)}}).time > 0
	end)
	add_first(request.named or {})
	add_first(all, function(_, def) return def.mod_origin == request.mod end)
	-- A list that refuses most may treat each kind in its own way, as an axe and a sword.
	local kinds, is_picky = {}, not found[2]
	local function kind_of(name) return name:match(":(%a*)") end
	for _ = #found + 1, is_picky and MOST or 0 do
		for _, stack in ipairs(found) do
			kinds[kind_of(stack)] = true
		end
		if not add_first(all, function(name) return not kinds[kind_of(name)] end) then
			break
		end
	end
	return found
end

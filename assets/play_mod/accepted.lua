-- Finds what to put into a list of the open form.
local need = ...
local errors, json, scene, view = need("errors"), need("json"), need("scene"), need("view")
local player = need("players").current

-- A function that tells how many of a stack the first slot of a list takes.
local function gate_of(location, list)
	local inventory = scene.inventory_at(location, player(), (view.context()))
	local at = inventory and inventory:get_location() or {}
	local allow, first
	if at.type == "node" then
		local def = core.registered_nodes[core.get_node(at.pos).name] or {}
		allow, first = def.allow_metadata_inventory_put, at.pos
	elseif at.type == "detached" then
		allow, first = (core.detached_inventories[at.name] or {}).allow_put, inventory
	end
	local is_free = inventory and inventory:get_size(list) > 0 and inventory:get_stack(list, 1):is_empty()
	allow = errors.unguarded[allow or false] or allow
	return function(stack)
		if not is_free then
			return 0
		elseif not allow then
			return stack:get_count()
		end
		local has_run, count = pcall(allow, first, list, 1, ItemStack(stack), player())
		return has_run and type(count) == "number" and math.min(count, stack:get_count()) or 0
	end
end

-- A few stacks that a list takes: one that burns or cooks, one that the mod's Lua has `named`,
-- one of the mod's own, or else any.
return function(request, all)
	local gate, found = gate_of(request.location, request.list), json.array()
	local method = request.list:find("fuel") and "fuel" or "cooking"
	local function add_first(names, is_fit)
		for _, name in ipairs(names) do
			local def = core.registered_items[name]
			if def and core.get_item_group(name, "not_in_creative_inventory") == 0 and is_fit(name, def) then
				local count = math.floor(gate(ItemStack(name .. " " .. math.min(def.stack_max or 1, 8))))
				if count > 0 and table.indexof(found, name .. " " .. count) < 0 then
					return table.insert(found, name .. " " .. count)
				end
			end
		end
	end
	add_first(all, function(name)
		return core.get_craft_result({method = method, width = 1, items = {ItemStack(name)}}).time > 0
	end)
	add_first(request.named or {}, function() return true end)
	add_first(all, function(_, def) return def.mod_origin == request.mod end)
	add_first(found[1] and {} or all, function() return true end)
	return found
end

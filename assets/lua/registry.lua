-- `core.register_*`: items are kept for their icons, and some callbacks for the runner to call.
local registry = {nodes = {}, joinplayer = {}, mods_loaded = {}, globalsteps = {}}

core.registered_items, core.registered_aliases = {}, {}

for kind, item_type in pairs({node = "node", craftitem = "craft", tool = "tool"}) do
	local of_kind = {}
	core["registered_" .. kind .. "s"] = of_kind
	core["register_" .. kind] = function(name, def)
		name = name:gsub("^:", "")
		def.name, def.type, def.groups = name, item_type, def.groups or {}
		def.stack_max = def.stack_max or kind == "tool" and 1 or 99
		core.registered_items[name], of_kind[name] = def, def
		if kind == "node" then
			table.insert(registry.nodes, def)
		end
	end
end

function core.register_alias(alias, name)
	core.registered_aliases[alias] = name
end

-- An item's definition calls this as it loads. Nobody eats here.
function core.item_eat()
	return function() end
end

function core.get_item_group(name, group)
	local item = core.registered_items[name]
	return item and item.groups[group] or 0
end

for name, list in pairs({
	on_joinplayer = registry.joinplayer, on_mods_loaded = registry.mods_loaded,
	globalstep = registry.globalsteps,
}) do
	core["register_" .. name] = function(callback)
		table.insert(list, callback)
	end
end

return registry

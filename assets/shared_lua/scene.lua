-- All that decides a form's picture besides its text, as the data of a scene file.
local need = ...
local json, looks, mentions = need("json"), need("looks"), need("mentions")
local private = need("private")

local scene = {}

-- `context` is a node's metadata, a player, or nil.
local function inventory_at(location, player, context)
	if location == "current_player" then
		return player:get_inventory()
	elseif location == "context" or location == "current_name" then
		return context and context:get_inventory()
	end
	local kind, name = location:match("^(%a+):(.*)$")
	if kind == "nodemeta" then
		local pos = core.string_to_pos(name)
		return pos and core.get_meta(pos):get_inventory()
	elseif kind == "player" or kind == "detached" then
		return core.get_inventory({type = kind, name = name})
	end
end

scene.inventory_at = inventory_at

-- Only what `${key}` asks for: the rest may change on every tick.
local function add_metadata(wanted, text, fields)
	for key in text:gmatch("%${(.-)}") do
		if fields[key] and not wanted[key] then
			wanted[key] = fields[key]
			add_metadata(wanted, fields[key], fields)
		end
	end
	return wanted
end

-- `meta` is the metadata of the node whose form this is, if it is a node's.
function scene.of(formspec, player, meta, context)
	local lists, named = mentions.of(formspec)
	local inventories, items, names = {}, {}, table.copy(named)
	for _, list in ipairs(lists) do
		local inventory = inventory_at(list.location, player, context or meta)
		local stacks = inventory and inventory:get_list(list.name)
		if stacks then
			local strings = json.array()
			for index, stack in ipairs(stacks) do
				strings[index] = stack:to_string()
				names[stack:get_name()] = not stack:is_empty() or nil
			end
			inventories[list.location] = inventories[list.location] or {}
			inventories[list.location][list.name] = strings
		end
	end
	for name in pairs(names) do
		items[name] = looks.of(name)
	end
	return {
		prepend = player:get_formspec_prepend(),
		inventories = inventories,
		items = items,
		metadata = meta and add_metadata({}, formspec, private.public_fields(meta)),
	}
end

return scene

-- `core.register_*`: items are kept for their icons, and some callbacks for the runner to call.
local need = ...
local request = need("request")

local registry = {nodes = {}, joinplayer = {}, mods_loaded = {}, globalsteps = {}}

core.registered_aliases = {}

local function by_name()
	return setmetatable({}, {__index = function(items, alias)
		return rawget(items, core.registered_aliases[alias])
	end})
end

local function nothing() end

-- What a definition holds without saying so. It takes no new fields once it is registered.
local function defaults(own)
	for field, value in pairs({
		description = "", groups = {}, inventory_image = "", wield_image = "", stack_max = 99,
		wield_scale = vector.new(1, 1, 1), liquids_pointable = false,
	}) do
		own[field] = value
	end
	return {__index = own, __newindex = nothing}
end

local DEFAULTS = {
	none = defaults({}), craft = defaults({}), tool = defaults({}),
	node = defaults({
		drawtype = "normal", visual_scale = 1, paramtype = "none", paramtype2 = "none",
		liquidtype = "none", liquid_alternative_flowing = "", liquid_alternative_source = "",
		light_source = 0, damage_per_second = 0, drowning = 0, liquid_viscosity = 0,
		is_ground_content = true, walkable = true, pointable = true, diggable = true,
		climbable = false, buildable_to = false, floodable = false, sunlight_propagates = false,
	}),
}

local of_type = {none = {}}
core.registered_items = by_name()

function core.register_item(name, def)
	-- A file outside any mod could be meant for a mod of any name.
	local owner, rest = tostring(name):match("^([^:]*):(.*)$")
	if owner ~= "" and not (owner and rest:find("^[%w_]*$") and (owner == request.mod or request.loose)) then
		error(("the item name `%s` must be `%s:` and then letters, digits or `_`"):format(
			tostring(name), request.mod), 0)
	elseif not DEFAULTS[def.type] then
		error("an item's type must be node, craft, tool or none", 0)
	end
	name = owner == "" and rest or name
	setmetatable(def, nil)
	def.name, def.mod_origin = name, request.mod
	def.stack_max = def.type == "tool" and 1 or def.stack_max
	def.inventory_image = def.inventory_image or def.type ~= "node" and def.image or nil
	setmetatable(def, DEFAULTS[def.type])
	core.registered_items[name], of_type[def.type][name], core.registered_aliases[name] = def, def, nil
	if def.type == "node" then
		table.insert(registry.nodes, def)
	end
end

for kind, item_type in pairs({node = "node", craftitem = "craft", tool = "tool"}) do
	of_type[item_type] = by_name()
	core["registered_" .. kind .. "s"] = of_type[item_type]
	core["register_" .. kind] = function(name, def)
		def.type = item_type
		core.register_item(name, def)
	end
end

for name, description in pairs({air = "Air", ignore = "Ignore", unknown = "Unknown Item", [""] = ""}) do
	local def = {type = "none", groups = {not_in_creative_inventory = 1}}
	if name ~= "" then
		def.description = core.translate("__builtin", description)
		def.inventory_image = name:gsub("unknown", "%0_item") .. ".png"
	end
	if name == "air" or name == "ignore" then
		def.type, def.drawtype, def.walkable, def.buildable_to = "node", "airlike", false, true
	end
	core.register_item(":" .. name, def)
end
registry.nodes = {}

function core.override_item(name, changes, removed)
	local def = core.registered_items[name] or error(("there is no item `%s` to override"):format(name), 0)
	for field, value in pairs(changes) do
		rawset(def, field, value)
	end
	for _, field in ipairs(removed or {}) do
		rawset(def, field, nil)
	end
end

function core.register_alias(alias, name)
	if not core.registered_items[alias] then
		core.registered_aliases[alias] = name
	end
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

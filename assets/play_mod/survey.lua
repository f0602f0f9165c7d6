-- What the preview lists of the world. It is run as a `lua` step, and changes nothing.
local places = ... -- where the player has put something
local found = {nodes = {}, entities = {}, privileges = {}}

local function title(def)
	local text = core.get_translated_string("en", tostring(def and def.description or ""))
	return (core.strip_colors(text):match("[^\n]*"))
end

local seen = {}
for _, pos in ipairs(core.find_nodes_with_meta(vector.new(0, 0, 0), vector.new(15, 15, 15))) do
	places[#places + 1] = pos
end
for _, pos in ipairs(places) do
	local name, key = core.get_node(pos).name, core.pos_to_string(pos)
	if name ~= "air" and not seen[key] then
		seen[key] = true
		local about = title({description = core.get_meta(pos):get_string("infotext")})
		table.insert(found.nodes, {name = name, at = {pos.x, pos.y, pos.z}, about = about})
	end
end

for _, entity in pairs(core.luaentities) do
	local pos = entity.object:get_pos()
	if pos and (entity.on_rightclick or entity.on_punch) and not entity.name:find("^__builtin") then
		pos = vector.round(pos)
		table.insert(found.entities, {name = entity.name, at = {pos.x, pos.y, pos.z}, about = ""})
	end
end

local held = core.get_player_privs(player:get_player_name())
for name, def in pairs(core.registered_privileges) do
	table.insert(found.privileges, {name = name, about = title(def), held = held[name] or false})
end

found.hotbar = {}
for slot = 1, player:hud_get_hotbar_itemcount() do
	found.hotbar[slot] = player:get_inventory():get_stack("main", slot):get_name()
end
found.wielded = player:get_wield_index()
return found

-- The requests of the search for forms, which `capture` and `check --play` make.
local need = ...
local json, origins, players = need("json"), need("origins"), need("players")
local errors, ground, view = need("errors"), need("ground"), need("view")
local storages, player = need("storages"), players.current

local search = {}
local OWN_NAME = core.get_current_modname()
local SPOT = vector.new(8, 8, 8)
local searching, at_start, writers = false, nil, {}

-- By name and by function, since a mod may offer one under another name.
local engine_commands = {}
for name, def in pairs(core.registered_chatcommands) do
	engine_commands[name], engine_commands[def.func] = true, true
end

-- A search presses every button, and none may end it.
for name in ("request_shutdown kick_player disconnect_player ban_player clear_objects"):gmatch("%S+") do
	local original = core[name]
	core[name] = original and function(...)
		return searching or original(...)
	end
end

local function watch_writes(meta)
	local methods = getmetatable(meta)
	for _, name in ipairs({"set_string", "set_int", "set_float"}) do
		local original = methods[name]
		methods[name] = function(self, key, ...)
			writers[key or ""] = origins.caller()
			return original(self, key, ...)
		end
	end
end

function search.probe(request)
	return need("probes")[request.what](request)
end

function search.begin_search()
	local who = player()
	searching = true
	core.register_on_player_hpchange(function(_, change) return math.max(change, 0) end, true)
	at_start = {lists = who:get_inventory():get_lists(), privs = core.get_player_privs(players.name)}
	local _, storage = next(storages)
	for _, meta in ipairs({core.get_meta(SPOT), who:get_meta(), ItemStack(""):get_meta(), storage}) do
		watch_writes(meta)
	end
end

local function is_on_player(object)
	local parent = object:get_attach()
	return parent and (parent:is_player() or is_on_player(parent))
end

-- Undoes what can be undone. False if only a new server will do.
function search.tidy()
	local who = player()
	view.close()
	ground.remove(who, vector.new(SPOT))
	for _, pos in ipairs(core.find_nodes_with_meta(vector.new(0, 8, 0), vector.new(15, 15, 15))) do
		ground.remove(who, pos)
	end
	ground.build()
	for _, pos in ipairs(core.find_nodes_with_meta(vector.new(0, 0, 0), vector.new(15, 15, 15))) do
		core.get_meta(pos):from_table(nil)
		core.get_node_timer(pos):stop()
	end
	who:set_detach()
	for _, object in ipairs(core.get_objects_inside_radius(SPOT, 50)) do
		if not object:is_player() and not is_on_player(object) then
			object:remove()
		end
	end
	who:get_inventory():set_lists(at_start.lists)
	core.set_player_privs(players.name, table.copy(at_start.privs))
	ground.stand(who, ground.PLAYER_POS)
	view.close()
	return who:get_hp() > 0
end

-- Puts a stack in the first free slot of a node's list. Returns the reason if it cannot.
function search.stock(request)
	local inventory, stack = core.get_meta(SPOT):get_inventory(), ItemStack(request.item)
	if not stack:is_known() then
		return {unknown = stack:get_name(), kind = "item", choices = search.item_names()}
	end
	local def = core.registered_nodes[core.get_node(SPOT).name]
	for index, held in ipairs(inventory:get_list(request.list) or {}) do
		if held:is_empty() then
			inventory:set_stack(request.list, index, stack)
			if def.on_metadata_inventory_put then
				def.on_metadata_inventory_put(vector.new(SPOT), request.list, index, stack, player())
			end
			return nil
		end
	end
	local names = json.keys(inventory:get_lists())
	return ("no list `%s` with room for %s (its lists: %s)"):format(
		request.list, request.item, names[1] and table.concat(names, ", ") or "none")
end

-- The metadata of the node, the held item and the player, and the mods' storage.
function search.stored(request)
	local metas = {
		["the node's metadata"] = core.get_meta(SPOT), ["the player's metadata"] = player():get_meta(),
		["the item's metadata"] = player():get_wielded_item():get_meta(),
	}
	for _, mod in ipairs(request.mods or {}) do
		metas["the storage of " .. mod] = storages[mod]
	end
	local entries = json.array()
	for holder, meta in pairs(metas) do
		for key, value in pairs((meta:to_table() or {}).fields or {}) do
			entries[#entries + 1] = {holder, key, value}
		end
	end
	return entries
end

-- "mod/file.lua:line" of the last code that wrote a key of any metadata.
function search.writer(request)
	return writers[request.key] or ""
end

local function source_of(action)
	local info = debug.getinfo(action, "S")
	local file = origins.file_name(info.source)
	return file and {file = file, first = info.linedefined, last = info.lastlinedefined} or nil
end

-- By name, where each function of a definition was written. The engine's own are left out.
local function functions_of(def)
	local found = {}
	for key, value in pairs(def) do
		if type(value) == "function" then
			found[key] = source_of(errors.unguarded[value] or value)
		end
	end
	return found
end

function search.inventory_setters()
	return json.keys(origins.inventory_setters)
end

function search.item_names()
	local names = json.array()
	for _, name in ipairs(json.keys(core.registered_items)) do
		local mod = name:match("^(.+):")
		names[#names + 1] = mod and mod ~= OWN_NAME and name or nil
	end
	return names
end

-- By the name of a node: the quickest of its own mod's ABMs that always run on it.
local function abms_by_node()
	local found = {}
	for _, abm in ipairs(core.registered_abms) do
		for _, name in ipairs(type(abm.nodenames) == "table" and abm.nodenames or {abm.nodenames}) do
			local def, other = core.registered_nodes[name], found[name]
			local is_sure = def and def.mod_origin == abm.mod_origin and (abm.chance or 50) <= 1
			if is_sure and not (other and (other.interval or 10) <= (abm.interval or 10)) then
				found[name] = abm
			end
		end
	end
	return found
end

function search.registered()
	local entries, abms = json.array(), abms_by_node()
	for _, name in ipairs(search.item_names()) do
		local def = core.registered_items[name]
		local hidden = core.get_item_group(name, "not_in_creative_inventory") ~= 0
		local abm, functions = abms[name], functions_of(def)
		functions.abm = abm and source_of(abm.action)
		entries[#entries + 1] = {
			kind = def.type == "node" and "node" or "item", name = name, mod = def.mod_origin or "",
			hidden = hidden and not core.get_all_craft_recipes(name), functions = functions,
			interval = abm and (abm.interval or 10),
		}
	end
	for _, name in ipairs(json.keys(core.registered_chatcommands)) do
		local def = core.registered_chatcommands[name]
		entries[#entries + 1] = not (engine_commands[name] or engine_commands[def.func]) and {
			kind = "command", name = name, mod = def.mod_origin or "",
			params = core.get_translated_string("en", tostring(def.params or "")),
			functions = functions_of(def),
		} or nil
	end
	return {entries = entries, aliases = core.registered_aliases}
end

function search.entities()
	local entries = json.array()
	for _, name in ipairs(json.keys(core.registered_entities)) do
		local def = core.registered_entities[name]
		local functions = functions_of({on_rightclick = def.on_rightclick, on_punch = def.on_punch})
		entries[#entries + 1] = next(functions) and {
			kind = "entity", name = name, mod = def.mod_origin or "", functions = functions,
		} or nil
	end
	return entries
end

function search.entities_near()
	local names = {}
	for _, object in ipairs(core.get_objects_inside_radius(SPOT, 20)) do
		names[(object:get_luaentity() or {}).name or ""] = true
	end
	return json.keys(names)
end

function search.accepted(request)
	return need("accepted")(request, search.item_names())
end

return search

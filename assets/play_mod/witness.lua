-- Notes what the mods do and ask, each with its line, while the probes try something.
local need = ...
local accounts, json, origins = need("accounts"), need("json"), need("origins")
local players, storages = need("players"), need("storages")
local caller = origins.caller

local witness = {is_muted = false, private = {}, keys_used = {}}
local log, is_checked = nil, {}

-- Starts a new log.
function witness.clear()
	log = {writes = {}, spills = json.array(), violations = json.array(), undo = {}}
	witness.log = log
end

-- "mod/file.lua:line" of the checked mod's outermost code that is running, such as a handler.
local function checked_caller()
	local place
	for level = 2, 30 do
		local frame = debug.getinfo(level, "Sl")
		if not frame then
			break
		end
		local file = origins.file_name(frame.source)
		place = file and is_checked[file:match("^[^/]*")] and file .. ":" .. frame.currentline or place
	end
	return place
end

local function before(owner, name, notice)
	local original = owner[name]
	owner[name] = original and function(...)
		notice(...)
		return original(...)
	end
end

local function watch_metadata(meta, is_node)
	local methods = getmetatable(meta)
	for _, name in ipairs({"set_string", "set_int", "set_float", "from_table"}) do
		before(methods, name, function(_, key)
			key = type(key) == "string" and key or ""
			log.is_touched, log.written_at = true, caller()
			log.writes[key] = log.written_at
			witness.keys_used[key] = is_node or witness.keys_used[key]
		end)
	end
	for _, name in ipairs(is_node and {"get_string", "get"} or {}) do
		before(methods, name, function(_, key)
			key = tostring(key)
			witness.keys_used[key] = true
			log.asks_who = log.asks_who or key:lower():find("owner") ~= nil
		end)
	end
	before(methods, "mark_as_private", function(_, keys)
		for _, key in ipairs(type(keys) == "table" and keys or {keys}) do
			witness.private[key] = true
		end
	end)
end

local function note_items()
	local place = caller()
	log.is_touched, log.items_at = true, place ~= "" and place or log.items_at
end

local function watch_inventories(player)
	local methods = getmetatable(player:get_inventory())
	for _, name in ipairs({"remove_item", "set_stack", "set_list", "set_lists", "set_size"}) do
		before(methods, name, note_items)
	end
	before(getmetatable(player), "set_wielded_item", note_items)
	before(core, "add_item", note_items)
	local add_item = methods.add_item
	function methods.add_item(...)
		note_items()
		local left = add_item(...)
		log.adds_at = log.items_at
		if left and not left:is_empty() then
			table.insert(log.spills, {name = left:get_name(), place = caller()})
		end
		return left
	end
end

local function watch_nodes()
	for _, name in ipairs({"set_node", "add_node", "swap_node", "remove_node"}) do
		before(core, name, function(pos)
			local is_valid, node = pcall(core.get_node, pos)
			log.is_touched, log.node_at = true, caller()
			table.insert(log.undo, is_valid and {vector.new(pos.x, pos.y, pos.z), node} or nil)
		end)
	end
end

-- While it is muted, no form or chat line reaches the client.
local function watch_answers(player)
	local function answer(owner, name, notice)
		local original = owner[name]
		owner[name] = function(to, ...)
			log.has_answered = true
			notice(...)
			if not witness.is_muted then
				return original(to, ...)
			end
		end
	end
	answer(core, "show_formspec", function(form, text) log.shown = text ~= "" and form end)
	answer(getmetatable(player), "set_inventory_formspec", function() log.shown = log.shown or "" end)
	answer(core, "chat_send_player", function() end)
	answer(core, "chat_send_all", function() end)
end

function witness.begin(mods)
	for _, mod in ipairs(mods) do
		is_checked[mod] = true
	end
	local player = players.current()
	witness.clear()
	watch_metadata(core.get_meta(vector.new()), true)
	for _, meta in ipairs({player:get_meta(), ItemStack(""):get_meta(), (select(2, next(storages)))}) do
		watch_metadata(meta)
	end
	watch_inventories(player)
	watch_nodes()
	watch_answers(player)
	function accounts.on_asked()
		log.protection_at = log.protection_at or checked_caller()
		log.asks_who = true -- also where the mod leaves the check to a library
	end
	before(core, "get_player_privs", function()
		if checked_caller() then
			log.asks_who, log.asks_privileges = true, true
		end
	end)
	before(core, "set_player_privs", function() log.is_touched = true end)
	before(core, "after", function() log.later_at = caller() end)
	table.insert(core.registered_on_protection_violation, 1, function()
		table.insert(log.violations, checked_caller() or "")
	end)
end

return witness

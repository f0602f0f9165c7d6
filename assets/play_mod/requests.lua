-- What formspec-anim can ask for. Each function gets the request, and returns the result.
local need = ...
local clock, errors, json, plan = need("clock"), need("errors"), need("json"), need("plan")
local scene, ground, view = need("scene"), need("ground"), need("view")
local accounts, player = need("accounts"), need("players").current

local requests = setmetatable({}, {__index = need("search")})

-- All that the client needs to click on something.
local function pose()
	local who = player()
	return {
		pos = who:get_pos(), slot = who:get_wield_index(),
		pitch = math.deg(who:get_look_vertical()), yaw = math.deg(who:get_look_horizontal()),
	}
end

local function unknown(kind, name, registry)
	return not registry[name] and {unknown = name, kind = kind, choices = json.keys(registry)}
end

function requests.look()
end

function requests.pose()
	return {pose = pose()}
end

function requests.invite(request)
	local privs = request.privs and core.string_to_privs(request.privs)
	for _, name in ipairs(json.keys(privs or {})) do
		if not core.registered_privileges[name] then
			return unknown("privilege", name, core.registered_privileges)
		end
	end
	return accounts.invite(request.name, privs)
end

function requests.protect(request)
	accounts.protect(request.name)
end

function requests.hotbar_size()
	return player():hud_get_hotbar_itemcount()
end

function requests.begin()
	math.randomseed(1)
	-- Mods finish setting a player up a moment after the join, and some move the player.
	for _ = 1, 1000 / plan.tick do
		ground.stand(player(), ground.PLAYER_POS)
		clock.tick()
	end
	ground.stand(player(), ground.PLAYER_POS)
	local mods = {}
	for _, name in ipairs(core.get_modnames()) do
		mods[name] = core.get_modpath(name)
	end
	return {mods = mods, version = core.get_version().string}
end

-- Stops early when the form changes or a mod fails.
function requests.advance(request)
	while clock.now() + plan.tick <= request.time do
		clock.tick()
		if errors.any() or view.has_news() then
			return
		end
	end
end

requests.close = view.close

function requests.inventory()
	view.open_inventory()
end

function requests.give(request)
	local stack = ItemStack(request.item)
	local fault = unknown("item", stack:get_name(), core.registered_items)
	if fault then
		return fault
	end
	-- An older server would put it all into one slot, where no player could.
	local left = 0
	while not stack:is_empty() do
		local part = stack:take_item(math.max(stack:get_stack_max(), 1))
		left = left + player():get_inventory():add_item("main", part):get_count()
	end
	return {left = left}
end

function requests.put(request)
	local inventory = scene.inventory_at(request.location, player(), (view.context()))
	return inventory and inventory:set_stack(request.list, request.index, request.item)
end

local set_aside, take_support_away

-- `request.side` leads to the wall or the ceiling to put the node against.
function requests.start_placing(request)
	local pos, stack, who = vector.new(request.pos), ItemStack(request.item), player()
	local fault = unknown("node", stack:get_name(), core.registered_nodes)
	if fault or request.keep and core.get_node(pos).name == stack:get_name() then
		return fault or {}
	end
	ground.approach(who, pos)
	if core.get_node(pos).name ~= "air" and core.is_protected(pos, who:get_player_name()) then
		return {is_protected = true}
	end
	ground.remove(who, pos)
	local under = request.side and vector.add(pos, request.side) or ground.support(pos)
	take_support_away = request.side and ground.lend_support(under)
	set_aside = who:get_wielded_item()
	who:set_wielded_item(stack)
	return {pose = pose(), under = under}
end

-- A node that is used up but is not there has gone elsewhere, or has become an entity.
function requests.finish_placing(request)
	local pos, who = vector.new(request.pos), player()
	local is_used = who:get_wielded_item():get_count() < ItemStack(request.item):get_count()
	who:set_wielded_item(set_aside)
	if is_used or core.get_node(pos).name ~= "air" then
		return {is_placed = true}
	elseif take_support_away then
		take_support_away()
	end
	return {is_protected = core.is_protected(pos, who:get_player_name()) and true or false}
end

local function holds_usable()
	return player():get_wielded_item():get_definition().on_use ~= nil
end

function requests.face(request)
	local pos = vector.new(request.pos)
	local name = core.get_node(pos).name
	ground.approach(player(), pos)
	local def = core.registered_nodes[name] or {}
	return {node = name, pose = pose(), clickable = def.on_rightclick ~= nil, usable = holds_usable()}
end

-- The client opens a node's form by itself, and tells the server only of `on_rightclick`.
function requests.open(request)
	view.open_node(vector.new(request.pos))
	return requests.face(request)
end

local function nearest_entity(name, pos)
	local found, least = nil, math.huge
	for id, entity in pairs(core.luaentities) do
		local at = entity.name == name and entity.object:get_pos()
		local distance = at and vector.distance(at, pos)
		if at and (distance < least or distance == least and id < found) then
			found, least = id, distance
		end
	end
	return found
end

function requests.is_entity(request)
	local name = request.name
	return core.registered_entities[name] ~= nil
		and (not core.registered_nodes[name] or nearest_entity(name, vector.new()) ~= nil)
end

function requests.spawn(request)
	local pos = vector.new(request.pos)
	local fault = unknown("entity", request.name, core.registered_entities)
	if not fault and not (request.keep and nearest_entity(request.name, pos)) then
		ground.approach(player(), pos)
		core.forceload_block(pos, true) -- or the engine would put the entity away
		core.add_entity(pos, request.name)
	end
	return fault
end

function requests.face_entity(request)
	local id = nearest_entity(request.name, vector.new(request.pos))
	if id then
		ground.approach(player(), core.luaentities[id].object:get_pos())
		return {id = id, pose = pose(), usable = holds_usable()}
	end
end

-- The player's own stack is used if there is one, since it may hold what a form has saved.
function requests.wield(request)
	local stack, inventory = ItemStack(request.item), player():get_inventory()
	local fault = unknown("item", stack:get_name(), core.registered_items)
	if fault then
		return fault
	end
	local slot = player():get_wield_index()
	local held, found = inventory:get_stack("main", slot), nil
	for index, own in ipairs(not request.item:find(" ") and inventory:get_list("main") or {}) do
		found = found or own:get_name() == stack:get_name() and index
	end
	if found then
		inventory:set_stack("main", slot, inventory:get_stack("main", found))
		inventory:set_stack("main", found, held)
	else
		inventory:set_stack("main", slot, stack)
		inventory:add_item("main", held)
	end
	if request.pos then
		ground.approach(player(), vector.new(request.pos))
	end
	local def = stack:get_definition()
	local only_places = rawget(def, "on_place") ~= nil and not rawget(def, "on_secondary_use")
	return {pose = pose(), usable = def.on_use ~= nil, only_places = only_places}
end

function requests.lua(request)
	local code = loadstring("return (" .. request.code .. "\n)", "=lua")
	if not code then
		local problem
		code, problem = loadstring(request.code, "=lua")
		if not code then
			error(problem, 0)
		end
	end
	setfenv(code, setmetatable({player = player()}, {__index = _G, __newindex = _G}))
	local value = code()
	local is_data, text = pcall(json.encode, value) -- a table may hold itself
	return is_data and text or "null"
end

-- The size of each list of an inventory.
function requests.list_sizes(request)
	local inventory, sizes = scene.inventory_at(request.location, player()), {}
	for name, stacks in pairs(inventory and inventory:get_lists() or {}) do
		sizes[name] = #stacks
	end
	return {sizes = sizes}
end

function requests.lists()
	local lists = {}
	for name, stacks in pairs(player():get_inventory():get_lists()) do
		lists[name] = json.array()
		for index, stack in ipairs(stacks) do
			lists[name][index] = stack:to_string()
		end
	end
	return lists
end

return requests

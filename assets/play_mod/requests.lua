-- What formspec-anim can ask for. Each function gets the request, and returns the result.
local need = ...
local clock, errors, json, plan = need("clock"), need("errors"), need("json"), need("plan")
local scene, ground, view = need("scene"), need("ground"), need("view")
local player = need("players").current

local requests = setmetatable({}, {__index = need("search")})

-- All that the client needs to click on something.
local function pose()
	local who = player()
	return {
		pos = who:get_pos(),
		pitch = math.deg(who:get_look_vertical()), yaw = math.deg(who:get_look_horizontal()),
	}
end

local function unknown(kind, name, registry)
	return not registry[name] and {unknown = name, kind = kind, choices = json.keys(registry)}
end

function requests.look()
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
	return unknown("item", stack:get_name(), core.registered_items)
		or {left = player():get_inventory():add_item("main", stack):get_count()}
end

function requests.put(request)
	local inventory = scene.inventory_at(request.location, player(), (view.context()))
	return inventory and inventory:set_stack(request.list, request.index, request.item)
end

local set_aside

function requests.start_placing(request)
	local pos, stack, who = vector.new(request.pos), ItemStack(request.item), player()
	local fault = unknown("node", stack:get_name(), core.registered_nodes)
	if fault or request.keep and core.get_node(pos).name == stack:get_name() then
		return fault or {}
	end
	ground.approach(who, pos)
	ground.remove(who, pos)
	set_aside = who:get_inventory():get_stack("main", 1)
	who:get_inventory():set_stack("main", 1, stack)
	return {pose = pose(), under = ground.support(pos)}
end

function requests.finish_placing(request)
	local pos = vector.new(request.pos)
	player():get_inventory():set_stack("main", 1, set_aside)
	if core.get_node(pos).name == "air" and not errors.any() then
		ground.force(player(), pos, ItemStack(request.item))
	end
end

-- The client opens a node's form by itself, and tells the server only of `on_rightclick`.
function requests.open(request)
	local pos = vector.new(request.pos)
	local name = core.get_node(pos).name
	ground.approach(player(), pos)
	view.open_node(pos)
	local def = core.registered_nodes[name] or {}
	return {node = name, pose = pose(), clickable = def.on_rightclick ~= nil}
end

-- The player's own stack is used if there is one, since it may hold what a form has saved.
function requests.wield(request)
	local stack, inventory = ItemStack(request.item), player():get_inventory()
	local fault = unknown("item", stack:get_name(), core.registered_items)
	if fault then
		return fault
	end
	local held, found = inventory:get_stack("main", 1), nil
	for index, own in ipairs(not request.item:find(" ") and inventory:get_list("main") or {}) do
		found = found or own:get_name() == stack:get_name() and index
	end
	if found then
		inventory:set_stack("main", 1, inventory:get_stack("main", found))
		inventory:set_stack("main", found, held)
	else
		inventory:set_stack("main", 1, stack)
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

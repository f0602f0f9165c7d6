-- Turns a mod's error or endless loop into a report, and keeps the server running.
local need = ...
local json, origins, plan = need("json"), need("origins"), need("plan")

local errors = {unguarded = {}}
local caught, depth = json.array(), 0
local cpu_time = os.clock
local deadline, loading = math.huge, nil

function errors.start_watch()
	deadline = cpu_time() + plan.timeout
end

-- Compiled loops never call a hook.
if rawget(_G, "jit") then
	jit.off()
	jit.flush()
end

debug.sethook(function()
	local mod = core.get_current_modname()
	if mod ~= loading then
		loading = mod
		errors.start_watch()
	elseif cpu_time() > deadline then
		deadline = cpu_time() + 0.1 -- time to report it
		assert(io.open(core.get_worldpath() .. "/timed_out", "wb")):close()
		local place = origins.caller(true)
		error(("%sthis code still runs after %g s. Is it an endless loop? --timeout allows more")
			:format(place == "" and "" or place .. ": ", plan.timeout), 0)
	end
end, "", 100000)

local function note(problem)
	caught[#caught + 1] = {message = tostring(problem), place = origins.caller()}
end

local function finish(fallback, ok, ...)
	depth = depth - 1
	if ok then
		return ...
	end
	return fallback
end

local function attempt(fallback, action, ...)
	local count, arguments = select("#", ...), {...}
	errors.start_watch()
	depth = depth + 1
	return finish(fallback, xpcall(function()
		return action(unpack(arguments, 1, count))
	end, note))
end

-- Gives nil after an error.
function errors.call(action, ...)
	return attempt(nil, action, ...)
end

-- False in what the engine calls by itself.
function errors.is_in_mod()
	return depth > 0
end

function errors.any()
	return caught[1] ~= nil
end

function errors.take()
	local taken = caught
	caught = json.array()
	return taken
end

-- For what the engine calls. When a mod calls it, the error is that mod's to catch.
function errors.guarded(action, fallback)
	return function(...)
		if depth > 0 then
			return action(...)
		end
		return attempt(fallback, action, ...)
	end
end

-- The engine stops the server if an `allow_` callback gives no count.
local function giving_count(key, action)
	return function(...)
		local count = action(...)
		if depth == 1 and not tonumber(count) then
			local info = debug.getinfo(action, "S")
			error(("%s:%d: %s must return a number, and has returned %s")
				:format(info.source:sub(2), info.linedefined, key, tostring(count)), 0)
		end
		return count
	end
end

local function guard(owner, keys)
	for key in keys:gmatch("%S+") do
		local action = rawget(owner, key)
		if type(action) == "function" then
			local allows = key:find("^allow_")
			rawset(owner, key, errors.guarded(allows and giving_count(key, action) or action, allows and 0))
			errors.unguarded[owner[key]] = action
		end
	end
end

local ITEM_CALLBACKS = [[on_place on_use on_secondary_use on_drop on_receive_fields on_punch on_dig
	allow_metadata_inventory_move allow_metadata_inventory_put allow_metadata_inventory_take
	on_metadata_inventory_move on_metadata_inventory_put on_metadata_inventory_take]]

function errors.guard_definitions()
	for _, def in pairs(core.registered_items) do
		guard(def, ITEM_CALLBACKS)
	end
	for _, kind in ipairs({"nodedef", "craftitemdef", "tooldef", "noneitemdef"}) do
		guard(core[kind .. "_default"], ITEM_CALLBACKS)
	end
	for _, def in pairs(core.registered_entities) do
		guard(def, "on_rightclick on_punch on_death on_deactivate")
	end
end

local create_detached_inventory, after = core.create_detached_inventory, core.after

function core.create_detached_inventory(name, ...)
	local inventory = create_detached_inventory(name, ...)
	guard(core.detached_inventories[name], "allow_move allow_put allow_take on_move on_put on_take")
	return inventory
end

-- One job's error must not lose the jobs after it.
function core.after(delay, job, ...)
	if type(job) ~= "function" then
		return after(delay, job, ...)
	end
	return after(delay, errors.call, job, ...)
end

return errors

-- The story's clock. The engine's own steps run no mod's code: time passes only in `tick`.
local need = ...
local errors, plan, blocks = need("errors"), need("plan"), need("blocks")
local abms, timers, engine_time = need("abms"), need("timers"), need("engine_time")

local clock = {on_engine_step = function() end}
local EPOCH = 1704110400 -- noon on 1 January 2024, UTC
-- The engine's microseconds count from the start of the machine, so 0 is long ago.
local UP_FOR = 86400e6
local now, last_reading = 0, 0

-- In milliseconds.
function clock.now()
	return now
end

-- Each reading is a little later, or a loop that waits for the time would never end.
local function microseconds()
	last_reading = math.max(last_reading + 1, now * 1000)
	return last_reading
end

local time, date = os.time, os.date
local get_gametime, get_server_status = core.get_gametime, core.get_server_status

function core.get_us_time() return UP_FOR + microseconds() end
function core.get_server_uptime() return now / 1000 end
function core.get_server_max_lag() return plan.tick / 1000 end
function core.get_gametime() return get_gametime() and math.floor(now / 1000) end
function os.clock() return microseconds() / 1e6 end
function os.date(format, at) return date(format or "%c", at or os.time()) end

function os.time(fields)
	if fields then
		return time(fields)
	end
	return EPOCH + math.floor(now / 1000)
end

function core.get_server_status(...)
	local times = ("uptime: %ds | max lag: %gs "):format(now / 1000, plan.tick / 1000)
	return (get_server_status(...):gsub("uptime: [^|]*| max lag: [^|]*", times, 1))
end

math.randomseed(1)

local run_callbacks = errors.guarded(core.run_callbacks)

function core.run_callbacks(callbacks, ...)
	if callbacks == core.registered_globalsteps then
		return clock.on_engine_step()
	end
	return run_callbacks(callbacks, ...)
end

blocks.watch()

local entity_steps, moves = {}, setmetatable({}, {__mode = "k"})

function clock.take_over_world()
	for name, def in pairs(core.registered_entities) do
		local on_step = def.on_step
		if on_step then
			entity_steps[name] = true
			-- The engine still moves entities. Their code runs in a tick, or when a mod calls it.
			rawset(def, "on_step", function(self, dtime, move, ...)
				if errors.is_in_mod() then
					return on_step(self, dtime, move, ...)
				end
				moves[self] = move
			end)
		end
	end
end

local function step_entities(dtime)
	local ids = {}
	for id in pairs(core.luaentities) do
		ids[#ids + 1] = id
	end
	table.sort(ids)
	for _, id in ipairs(ids) do
		local entity = core.luaentities[id]
		if entity and entity_steps[entity.name] and entity.object:get_pos() then
			local move = moves[entity] or entity.object:get_properties().physical and {
				collisions = {}, collides = false, touching_ground = false, standing_on_object = false,
			} or nil
			errors.call(entity.on_step, entity, dtime, move)
		end
	end
end

function clock.tick()
	-- In single precision 0.05 is a little more, so two steps always reach `core.after(0.1)`.
	local dtime = engine_time.single(plan.tick / 1000)
	now = now + plan.tick
	timers.run(plan.tick)
	abms.run(plan.tick)
	for _, callback in ipairs(core.registered_globalsteps) do
		local origin = core.callback_origins[callback]
		core.set_last_run_mod(origin and origin.mod or "??")
		errors.call(callback, dtime)
	end
	step_entities(dtime)
end

return clock

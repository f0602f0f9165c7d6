-- The story's clock. The engine's own steps run no mod's code: time passes only in `tick`.
local need = ...
local errors, plan, blocks = need("errors"), need("plan"), need("blocks")
local abms, timers = need("abms"), need("timers")

local clock = {on_engine_step = function() end}
local EPOCH = 1704110400 -- noon on 1 January 2024, UTC
local now, reads = 0, 0

-- In milliseconds.
function clock.now()
	return now
end

-- Each reading is a little later, or a loop that waits for the time would never end.
local function microseconds()
	reads = reads + 1
	return now * 1000 + reads
end

local time, date = os.time, os.date

core.get_us_time = microseconds
function core.get_server_uptime() return now / 1000 end
function core.get_server_max_lag() return plan.tick / 1000 end
function core.get_gametime() return math.floor(now / 1000) end
function os.clock() return microseconds() / 1e6 end
function os.time(fields) return fields and time(fields) or EPOCH + math.floor(now / 1000) end
function os.date(format, at) return date(format or "%c", at or os.time()) end
math.randomseed(1)
timers.take_over(clock.now)

local run_callbacks = errors.guarded(core.run_callbacks)

function core.run_callbacks(callbacks, ...)
	if callbacks == core.registered_globalsteps then
		return clock.on_engine_step()
	end
	return run_callbacks(callbacks, ...)
end

local entity_steps, moves = {}, setmetatable({}, {__mode = "k"})

function clock.take_over_world()
	blocks.watch()
	for name, def in pairs(core.registered_entities) do
		local on_step = def.on_step
		if on_step then
			entity_steps[name] = true
			-- The engine still moves entities. Their code runs in a tick, or when a mod calls it.
			rawset(def, "on_step", function(self, dtime, move, ...)
				if clock.ticking then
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
			errors.call(entity.on_step, entity, dtime, moves[entity] or {collisions = {}})
		end
	end
end

function clock.tick()
	local dtime = plan.tick / 1000
	now, clock.ticking = now + plan.tick, true
	timers.run()
	abms.run(now, plan.tick)
	for _, callback in ipairs(core.registered_globalsteps) do
		local origin = core.callback_origins[callback]
		core.set_last_run_mod(origin and origin.mod or "??")
		errors.call(callback, dtime)
	end
	step_entities(dtime)
	clock.ticking = false
end

return clock

-- Node timers, on the story's clock. Their time moves in steps of `nodetimer_interval`.
local need = ...
local errors, engine_time = need("errors"), need("engine_time")
local single = engine_time.single

local timers = {}
local running = {} -- by the hash of the position: {pos, timeout, due, number}
local time, started = 0, 0
local interval_over = engine_time.every("nodetimer_interval")

local Timer = {}
Timer.__index = Timer

local function seconds(value, method)
	return single(tonumber(value) or error(("bad argument to '%s' (number expected, got %s)")
		:format(method, type(value)), 3))
end

local function set(timer, timeout, elapsed)
	started = started + 1
	running[timer.key] = {
		key = timer.key, pos = timer.pos, timeout = timeout,
		due = time + single(timeout - elapsed), number = started,
	}
end

local function elapsed_of(timer)
	return single(timer.timeout + single(time - timer.due))
end

function Timer:set(timeout, elapsed)
	set(self, seconds(timeout, "set"), seconds(elapsed, "set"))
end

function Timer:start(timeout)
	set(self, seconds(timeout, "start"), 0)
end

function Timer:stop()
	running[self.key] = nil
end

function Timer:get_timeout()
	return running[self.key] and running[self.key].timeout or 0
end

function Timer:get_elapsed()
	return running[self.key] and elapsed_of(running[self.key]) or 0
end

function Timer:is_started()
	return self:get_timeout() ~= 0
end

local get_node_timer = core.get_node_timer

function core.get_node_timer(pos)
	if get_node_timer(pos) then -- there is none while mods load
		pos = vector.round(vector.new(pos.x or 0, pos.y or 0, pos.z or 0))
		return setmetatable({pos = pos, key = core.hash_node_position(pos)}, Timer)
	end
end

local function fire(timer)
	local node = core.get_node(timer.pos)
	local def = core.registered_nodes[node.name]
	if not (def and def.on_timer) then
		return false
	end
	local more = core.features.on_timer_four_args and {node, timer.timeout} or {}
	core.set_last_run_mod(def.mod_origin or "??")
	return errors.call(def.on_timer, vector.new(timer.pos), elapsed_of(timer), unpack(more))
end

function timers.run(step)
	local passed = interval_over(step)
	if not passed then
		return
	end
	time = time + passed
	local due = {}
	for key, timer in pairs(running) do
		if timer.due <= time then
			due[#due + 1], running[key] = timer, nil
		end
	end
	table.sort(due, function(a, b) return a.due < b.due or a.due == b.due and a.number < b.number end)
	for _, timer in ipairs(due) do
		if fire(timer) then
			set(timer, timer.timeout, 0)
		end
	end
end

return timers

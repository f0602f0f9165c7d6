-- Node timers, on the story's clock.
local need = ...
local errors = need("errors")

local timers = {}
local running = {} -- by the hash of the position: {pos, timeout, start}
local now

local Timer = {}
Timer.__index = Timer

local function seconds(value, method)
	return tonumber(value) or error(("bad argument to '%s' (number expected, got %s)")
		:format(method, type(value)), 3)
end

local function set(timer, timeout, elapsed)
	running[timer.key] = {pos = timer.pos, timeout = timeout, start = now() - elapsed * 1000}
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
	return running[self.key] and (now() - running[self.key].start) / 1000 or 0
end

function Timer:is_started()
	return self:get_timeout() ~= 0
end

function timers.take_over(clock)
	now = clock
	function core.get_node_timer(pos)
		pos = vector.round(pos)
		return setmetatable({pos = pos, key = core.hash_node_position(pos)}, Timer)
	end
end

function timers.run()
	local due = {}
	for key, timer in pairs(running) do
		if now() - timer.start >= timer.timeout * 1000 - 0.001 then
			due[#due + 1], timer.key, running[key] = timer, key, nil
		end
	end
	table.sort(due, function(a, b) return a.key < b.key end)
	for _, timer in ipairs(due) do
		local node = core.get_node(timer.pos)
		local def = core.registered_nodes[node.name]
		local elapsed = (now() - timer.start) / 1000
		if def and def.on_timer
			and errors.call(def.on_timer, vector.new(timer.pos), elapsed, node, timer.timeout) then
			set(timer, timer.timeout, 0)
		end
	end
end

return timers

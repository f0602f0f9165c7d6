-- Keeps one mod's error from stopping the server, and runs `core.after` jobs without the wait.
local guard = {on_error = function(_) end}

local HURRIED_SECONDS, HURRIED_JOBS = 2, 200

local function finish(ok, ...)
	if ok then
		return ...
	end
	guard.on_error(tostring((...)))
end

function guard.call(action, ...)
	return finish(pcall(action, ...))
end

local function wrap(owner, key)
	local action = rawget(owner, key)
	if type(action) == "function" then
		local function guarded(...)
			return guard.call(action, ...)
		end
		core.callback_origins[guarded] = core.callback_origins[action]
		rawset(owner, key, guarded)
	end
end

-- Guards the callbacks that the engine calls by itself, all but `own_step`.
function guard.wrap_callbacks(own_step)
	for _, list in ipairs({core.registered_globalsteps, core.registered_on_generateds}) do
		for index, callback in ipairs(list) do
			if callback ~= own_step then
				wrap(list, index)
			end
		end
	end
	for registry, key in pairs({
		[core.registered_nodes] = "on_timer", [core.registered_entities] = "on_step",
		[core.registered_abms] = "action", [core.registered_lbms] = "action",
	}) do
		for _, def in pairs(registry) do
			wrap(def, key)
		end
	end
end

local after = core.after
local hurried, now

function core.after(delay, action, ...)
	if not hurried then
		return after(delay, guard.call, action, ...)
	end
	local job = {due = now + delay, action = action, count = select("#", ...), ...}
	local index = #hurried + 1
	while index > 1 and hurried[index - 1].due > job.due do
		index = index - 1
	end
	table.insert(hurried, index, job)
	return {cancel = function() job.action = nil end}
end

-- Runs `action`, then at once what it put off for a moment. Later jobs are dropped.
function guard.hurry(action, ...)
	hurried, now = {}, 0
	guard.call(action, ...)
	for _ = 1, HURRIED_JOBS do
		local job = table.remove(hurried, 1)
		if not job or job.due > HURRIED_SECONDS then
			break
		end
		now = job.due
		if job.action then
			guard.call(job.action, unpack(job, 1, job.count))
		end
	end
	hurried = nil
end

return guard

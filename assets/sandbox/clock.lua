-- Time, in milliseconds, that passes only when the runner says so.
local clock = {now = 0}

local EPOCH = 1700000000
local UP_FOR = 86400e6 -- the engine's microseconds count from the start of the machine
local jobs = {} -- the next one due is the last

function clock.schedule(seconds, action, ...)
	seconds = tonumber(seconds)
	assert(seconds and type(action) == "function", "core.after needs seconds and a function")
	-- A job with no delay waits for the next server step.
	local delay = seconds > 0 and math.max(math.round(seconds * 1000), 1) or clock.step
	local job = {due = clock.now + delay, action = action, count = select("#", ...), ...}
	local index = #jobs + 1
	while index > 1 and jobs[index - 1].due <= job.due do
		index = index - 1
	end
	table.insert(jobs, index, job)
	return {cancel = function() job.action = nil end}
end

-- Runs the jobs that are due before `limit`, calling `settle` after each. True if any is left.
function clock.run(limit, settle)
	while jobs[1] and jobs[#jobs].due < limit do
		local job = table.remove(jobs)
		clock.now = job.due
		if job.action then
			job.action(unpack(job, 1, job.count))
			settle()
		end
	end
	return jobs[1] ~= nil
end

core.after = clock.schedule
function core.get_us_time() return UP_FOR + clock.now * 1000 end
function core.get_gametime() return math.floor(clock.now / 1000) end
function core.get_server_uptime() return clock.now / 1000 end
os.clock = core.get_server_uptime

local date, time = os.date, os.time

function os.time(fields)
	return fields and time(fields) or EPOCH + core.get_gametime()
end

function os.date(format, when)
	return date("!" .. (format or "%c"):gsub("^!", ""), when or os.time())
end

return clock

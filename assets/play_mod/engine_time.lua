-- How the engine counts time.
local engine_time = {}

-- Rounds to single precision. It decides in which step a sum of steps reaches a limit.
function engine_time.single(value)
	local fraction, exponent = math.frexp(value)
	return math.ldexp(math.floor(fraction * 2 ^ 24 + 0.5), exponent - 24)
end

-- For work that the engine does once in the seconds that a setting gives. The function that this
-- returns takes a step's milliseconds, and gives those seconds when the work is due.
function engine_time.every(setting)
	local seconds, waited = nil, 0
	return function(step)
		seconds = seconds or tonumber(core.settings:get(setting)) or 0
		waited = waited + step
		if waited >= seconds * 1000 - 0.001 then
			waited = waited - seconds * 1000
			return engine_time.single(seconds)
		end
	end
end

return engine_time

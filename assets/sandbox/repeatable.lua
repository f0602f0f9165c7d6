-- The same values on every run and every system, so that pictures can be compared.
local need = ...
need("key_order")

local format, gmatch = string.format, string.gmatch

-- As in LuaJIT, `%s` takes any value. `%f` rounds a half away from zero, as most of its builds do.
function string.format(template, ...)
	local values, count, place = {...}, select("#", ...), 0
	for options, letter in gmatch(template, "%%([-+ #%d.]*)(.)") do
		place = place + (letter == "%" and 0 or 1)
		local value = values[place]
		if letter == "s" and place <= count then
			values[place] = tostring(value)
		elseif letter == "f" and type(value) == "number" then
			local decimals = tonumber("0" .. (options:match("%.(%d*)") or 6))
			values[place] = value * 2 ^ (decimals + 1) % 2 == 1 and value * (1 + 2 ^ -52) or value
		end
	end
	return format(template, unpack(values, 1, count))
end

local state = 1

function math.randomseed(seed)
	state = math.floor(math.abs(seed)) % 2147483646 + 1
end

function math.random(low, high)
	state = state * 1103515 % 2147483647
	local fraction = state * 48271 % 2147483647 / 2147483647
	if not low then
		return fraction
	elseif not high then
		low, high = 1, low
	end
	return low + math.floor(fraction * (high - low + 1))
end

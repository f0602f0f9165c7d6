-- What LuaJIT has and Lua 5.1 lacks, for systems where lupa comes without LuaJIT.
local log, rep = math.log, string.rep

function string.rep(text, count, separator)
	return separator and count >= 1 and rep(text .. separator, count - 1) .. text or rep(text, count)
end

function math.log(number, base)
	return base and log(number) / log(base) or log(number)
end

local function signed(number)
	return (math.floor(number) + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

-- `ones` says, for each count of set bits in a pair, whether the result's bit is set.
local function bitwise(ones)
	local function combine(left, right, ...)
		if not right then
			return signed(left)
		end
		local result = 0
		for place = 0, 31 do
			local count = math.floor(left / 2 ^ place) % 2 + math.floor(right / 2 ^ place) % 2
			result = result + (ones[count] and 2 ^ place or 0)
		end
		return combine(result, ...)
	end
	return combine
end

bit = {
	tobit = signed,
	band = bitwise({false, true}), bor = bitwise({true, true}), bxor = bitwise({true, false}),
	bnot = function(number) return signed(-1 - number) end,
	lshift = function(number, by) return signed(number % 2 ^ 32 * 2 ^ (by % 32)) end,
	rshift = function(number, by) return signed(number % 2 ^ 32 / 2 ^ (by % 32)) end,
	arshift = function(number, by) return signed(signed(number) / 2 ^ (by % 32)) end,
	tohex = function(number, digits)
		local hex = ("%04x%04x"):format(math.floor(number / 65536) % 65536, number % 65536)
		return (digits and digits < 0 and hex:upper() or hex):sub(-math.abs(digits or 8))
	end,
}

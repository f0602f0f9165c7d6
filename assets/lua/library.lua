-- What Luanti adds to Lua's own libraries and globals.

function string.split(text, separator, keep_empty, most_splits, is_pattern)
	separator = separator or ","
	assert(separator ~= "", "the separator of string.split is empty")
	local parts, rest = {}, 1
	local function add(part)
		parts[#parts + 1] = (keep_empty or part ~= "") and part or nil
	end
	while #parts ~= most_splits do
		local first, last = string.find(text, separator, rest, not is_pattern)
		if not first then
			break
		end
		add(string.sub(text, rest, first - 1))
		rest = last + 1
	end
	add(string.sub(text, rest))
	return parts
end

function string.trim(text)
	return string.match(text, "^.*%S", string.find(text, "%S")) or ""
end

local function copier(metatable_of)
	return function(original)
		local copies = {}
		local function copy(value)
			if type(value) == "table" and not copies[value] then
				copies[value] = {}
				for key, element in pairs(value) do
					copies[value][copy(key)] = copy(element)
				end
				setmetatable(copies[value], metatable_of(value) or nil)
			end
			return copies[value] or value
		end
		return copy(original)
	end
end

table.copy, table.copy_with_metatables = copier(function() end), copier(getmetatable)

local function finder(walk, missing)
	return function(container, wanted)
		for key, value in walk(container) do
			if value == wanted then
				return key
			end
		end
		return missing
	end
end

table.indexof, table.keyof = finder(ipairs, -1), finder(pairs, nil)

function table.insert_all(list, more)
	local length = #list
	for index = 1, #more do
		list[length + index] = more[index]
	end
	return list
end

function table.key_value_swap(map)
	local keys = {}
	for key, value in pairs(map) do
		keys[value] = key
	end
	return keys
end

function math.sign(number, tolerance)
	return math.abs(number) <= (tolerance or 0) and 0 or number > 0 and 1 or -1
end

function math.round(number)
	local whole, fraction = math.modf(number)
	return whole + (math.abs(fraction) >= 0.5 and math.sign(fraction) or 0)
end

function math.hypot(x, y)
	return math.sqrt(x * x + y * y)
end

-- The same numbers on every run and every system, so that pictures can be compared.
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

function dump(value)
	if type(value) == "string" then
		return ("%q"):format(value)
	elseif type(value) ~= "table" then
		return tostring(value)
	end
	local parts = {}
	for key, element in pairs(value) do
		parts[#parts + 1] = ("[%s]=%s"):format(dump(key), dump(element))
	end
	table.sort(parts)
	return "{" .. table.concat(parts, ",") .. "}"
end

vector = {}
local Vector = {__index = vector}

function vector.new(x, y, z)
	if type(x) == "table" then
		x, y, z = x.x, x.y, x.z
	end
	return setmetatable({x = x or 0, y = y or 0, z = z or 0}, Vector)
end

function vector.combine(one, other, operate)
	other = type(other) == "table" and other or vector.new(other, other, other)
	return vector.new(operate(one.x, other.x), operate(one.y, other.y), operate(one.z, other.z))
end

for name, operation in pairs({
	add = {"__add", function(one, other) return one + other end},
	subtract = {"__sub", function(one, other) return one - other end},
	multiply = {"__mul", function(one, other) return one * other end},
	divide = {"__div", function(one, other) return one / other end},
}) do
	vector[name] = function(one, other)
		one = type(one) == "table" and one or vector.new(one, one, one)
		return vector.combine(one, other, operation[2])
	end
	Vector[operation[1]] = vector[name]
end

function vector.apply(v, change) return vector.new(change(v.x), change(v.y), change(v.z)) end
function vector.round(v) return vector.apply(v, math.round) end
function vector.floor(v) return vector.apply(v, math.floor) end
function vector.offset(v, x, y, z) return vector.add(v, vector.new(x, y, z)) end
function vector.length(v) return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2) end
function vector.distance(one, other) return vector.length(vector.subtract(one, other)) end
function vector.equals(one, other) return vector.distance(one, other) == 0 end
function vector.to_string(v) return ("(%g, %g, %g)"):format(v.x, v.y, v.z) end
vector.copy, vector.zero = vector.new, vector.new
Vector.__eq, Vector.__tostring = vector.equals, vector.to_string

-- The engine's vectors, as far as forms need them.
vector = {}

local AXES, Vector = {"x", "y", "z"}, {}

function Vector.__index(v, key) return AXES[key] and rawget(v, AXES[key]) or vector[key] end
function Vector.__newindex(v, key, value) rawset(v, AXES[key] or key, value) end

function vector.new(x, y, z)
	if type(x) == "table" then
		x, y, z = x.x, x.y, x.z
	elseif x == nil then
		x, y, z = 0, 0, 0
	end
	assert(x and y and z, "a vector needs x, y and z")
	return setmetatable({x = x, y = y, z = z}, Vector)
end

function vector.combine(one, other, operate)
	return vector.new(operate(one.x, other.x), operate(one.y, other.y), operate(one.z, other.z))
end

for name, operate in pairs({
	add = function(one, other) return one + other end,
	subtract = function(one, other) return one - other end,
	multiply = function(one, other) return one * other end,
	divide = function(one, other) return one / other end,
}) do
	vector[name] = function(v, by)
		return vector.combine(v, type(by) == "table" and by or {x = by, y = by, z = by}, operate)
	end
end

function vector.apply(v, change, ...)
	return vector.new(change(v.x, ...), change(v.y, ...), (change(v.z, ...)))
end

function vector.round(v) return vector.apply(v, math.round) end
function vector.floor(v) return vector.apply(v, math.floor) end
function vector.offset(v, x, y, z) return vector.add(v, vector.new(x, y, z)) end
function vector.length(v) return math.sqrt(v.x ^ 2 + v.y ^ 2 + v.z ^ 2) end
function vector.distance(one, other) return vector.length(vector.subtract(one, other)) end
function vector.equals(a, b) return a.x == b.x and a.y == b.y and a.z == b.z end
function vector.to_string(v) return ("(%g, %g, %g)"):format(v.x, v.y, v.z) end
vector.copy, vector.zero = vector.new, vector.new

-- Unlike the functions, `+` and `-` take two vectors, and `*` and `/` a vector and a number.
function Vector.__add(one, other) return vector.add(vector.new(one), vector.new(other)) end
function Vector.__sub(one, other) return vector.subtract(vector.new(one), vector.new(other)) end
function Vector.__div(v, by) return vector.divide(v, tonumber(by)) end
function Vector.__unm(v) return vector.multiply(v, -1) end
function Vector.__mul(one, other)
	return vector.multiply(tonumber(one) and other or one, tonumber(one) or tonumber(other))
end
Vector.__eq, Vector.__tostring = vector.equals, vector.to_string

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

-- JSON with sorted keys. The engine's writer turns an empty table into null.
local json = {}

local ARRAY = {}

-- Marks a table as a list, which matters only when it is empty.
function json.array(list)
	return setmetatable(list or {}, ARRAY)
end

function json.keys(map)
	local keys = json.array()
	for key in pairs(map) do
		keys[#keys + 1] = key
	end
	table.sort(keys)
	return keys
end

local ESCAPES = {['"'] = '\\"', ["\\"] = "\\\\"}
for byte = 0, 31 do
	ESCAPES[string.char(byte)] = ("\\u%04x"):format(byte)
end

local function quote(text)
	return '"' .. text:gsub('[%z\1-\31"\\]', ESCAPES) .. '"'
end

function json.encode(value)
	local kind = type(value)
	if kind == "string" then
		return quote(value)
	elseif kind == "boolean" then
		return tostring(value)
	elseif kind == "number" and math.abs(value) < math.huge then
		return ("%.14g"):format(value)
	elseif kind ~= "table" then
		return "null"
	end
	local parts = {}
	if getmetatable(value) == ARRAY or rawget(value, 1) ~= nil then
		for index, element in ipairs(value) do
			parts[index] = json.encode(element)
		end
		return "[" .. table.concat(parts, ",") .. "]"
	end
	for key, element in pairs(value) do
		parts[#parts + 1] = quote(tostring(key)) .. ":" .. json.encode(element)
	end
	table.sort(parts)
	return "{" .. table.concat(parts, ",") .. "}"
end

return json

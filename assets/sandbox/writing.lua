-- Values as text: `dump`, `core.serialize` and `core.write_json`.
local KEYWORDS = table.key_value_swap(("and break do else elseif end false for function goto if "
	.. "in local nil not or repeat return then true until while"):split(" "))

local function is_name(key)
	return type(key) == "string" and key:find("^[%a_][%w_]*$") and not KEYWORDS[key]
end

local function exact(number)
	return number ~= number and "0/0" or math.abs(number) == math.huge and math.sign(number) .. "/0"
		or ("%.17g"):format(number)
end

-- A table's list part and its other fields, each written by `write`.
local function fields_of(container, write, equals)
	local list, named = {}, {}
	for index, element in ipairs(container) do
		list[index] = write(element)
	end
	for key, element in pairs(container) do
		if not list[key] then
			named[#named + 1] = (is_name(key) and key or "[" .. write(key) .. "]") .. equals .. write(element)
		end
	end
	return list, named
end

function dump(root, indent)
	indent = indent or "\t"
	local open = {}
	local function write(value, margin)
		if type(value) == "string" then
			return ("%q"):format(value)
		elseif type(value) == "number" and tonumber(tostring(value)) ~= value then
			return ("%.17g"):format(value)
		elseif type(value) ~= "table" or open[value] then
			return open[value] and "<table>" or tostring(value)
		end
		open[value] = true
		local inner = margin .. indent
		local list, named = fields_of(value, function(each) return write(each, inner) end, " = ")
		open[value] = nil
		local body = table.concat(table.insert_all(named, list), "," .. inner)
		return body == "" and "{}" or "{" .. inner .. body .. "," .. margin .. "}"
	end
	return write(root, indent == "" and "" or "\n")
end

local function serialized(value)
	local kind = type(value)
	if kind == "table" then
		return "{" .. table.concat(table.insert_all(fields_of(value, serialized, "=")), ",") .. "}"
	end
	assert(kind ~= "userdata" and kind ~= "function", "core.serialize cannot store a " .. kind)
	return kind == "string" and ("%q"):format(value) or kind == "number" and exact(value)
		or tostring(value)
end

function core.serialize(value)
	return "return " .. serialized(value)
end

function core.deserialize(text)
	if text == nil then
		return nil, "there is no text to deserialize"
	end
	local chunk, problem = loadstring(text)
	if not chunk then
		return nil, problem
	end
	local ok, value = pcall(setfenv(chunk, {}))
	if ok then
		return value
	end
	return nil, value
end

local JSON_ESCAPES = {
	['"'] = '\\"', ["\\"] = "\\\\", ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r",
	["\t"] = "\\t",
}

local function json(value)
	local kind = type(value)
	if kind == "string" then
		return '"' .. value:gsub('[%z\1-\31"\\]', function(char)
			return JSON_ESCAPES[char] or ("\\u%04x"):format(char:byte())
		end) .. '"'
	elseif kind == "number" or kind == "boolean" then
		return kind == "number" and exact(value) or tostring(value)
	elseif value == nil or next(value) == nil then
		return "null"
	end
	local parts, first = {}, type((next(value)))
	for key, element in pairs(value) do
		assert(type(key) == first, "JSON cannot mix a list and an object")
		parts[#parts + 1] = first == "string" and json(key) .. ":" .. json(element) or nil
	end
	for index = 1, table.maxn(value) do
		parts[index] = json(value[index])
	end
	return (first == "string" and "{%s}" or "[%s]"):format(table.concat(parts, ","))
end

function core.write_json(value)
	local ok, text = pcall(json, value)
	if ok then
		return text
	end
	return nil, text
end

-- The engine's helpers that read events, colours and JSON.
local need = ...
local request = need("request")

for element, keys in pairs({textlist = {"index"}, scrollbar = {"value"}, table = {"row", "column"}}) do
	core["explode_" .. element .. "_event"] = function(text)
		local parts, invalid = (text or ""):split(":"), {type = "INV"}
		local event = {type = (parts[1] or ""):trim()}
		local valid = #parts == #keys + 1 and event.type ~= "INV"
		for place, key in ipairs(keys) do
			event[key], invalid[key] = tonumber(parts[place + 1] or ""), 0
			valid = valid and event[key]
		end
		return valid and event or invalid
	end
end

function core.colorspec_to_colorstring(spec)
	if type(spec) == "table" then
		local function byte(level) return math.floor(math.max(0, math.min(255, level))) end
		return core.rgba(byte(spec.r or 0), byte(spec.g or 0), byte(spec.b or 0), byte(spec.a or 255))
	elseif tonumber(spec or "") then
		local argb = bit.tohex(tonumber(spec), -8)
		return "#" .. argb:sub(3) .. argb:sub(1, 2)
	end
	local name, digits = tostring(spec):lower():match("^(%a*)#?(%x*)$")
	local lengths = name == "" and "[3468]" or request.colors[name or ""] and "[012]"
	if not (lengths and tostring(#digits):find("^" .. lengths .. "$")) then
		return
	end
	digits = (#digits % 2 == 1 or #digits == 4) and digits:gsub(".", "%0%0") or digits
	return ("#" .. (request.colors[name] or "") .. digits .. "ff"):sub(1, 9):upper()
end

local LETTERS = {b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/"}

local function utf8(point)
	local bytes, room = "", 128
	while point >= room do
		bytes, point = string.char(128 + point % 64) .. bytes, math.floor(point / 64)
		room = 2 ^ (6 - #bytes)
	end
	return string.char((bytes == "" and 0 or 256 - room * 2) + point) .. bytes
end

function core.parse_json(text, null, return_error)
	local at = 1
	local function take(pattern)
		local found, after = text:match("^(" .. pattern .. ")()", at)
		at = after or at
		return found
	end
	local function sign(pattern) return take("%s*" .. pattern) end
	local function must(found) return found or error("bad JSON at byte " .. at, 0) end
	local function rest_of_string()
		local parts = {take('[^"\\]*')}
		while not take('"') do
			local units = take("\\u[dD][89abAB]%x%x\\u%x%x%x%x") or take("\\u%x%x%x%x")
			local point, low = units and tonumber(units:sub(3, 6), 16), units and tonumber(units:sub(9), 16)
			point = low and 65536 + point % 1024 * 1024 + low % 1024 or point
			parts[#parts + 1] = point and utf8(point) or must(LETTERS[must(take("\\.")):sub(2)])
			parts[#parts + 1] = take('[^"\\]*')
		end
		return table.concat(parts)
	end
	local function value()
		local close = sign("%[") and "%]" or sign("{") and "}"
		if close then
			local result, count = {}, 0
			while not sign(close) do
				must(count == 0 or sign(","))
				count = count + 1
				local key = close == "}" and must(sign('"')) and rest_of_string() or count
				must(close ~= "}" or sign(":"))
				result[key] = value()
			end
			return result
		elseif sign('"') then
			return rest_of_string()
		elseif sign("null") then
			return null
		elseif sign("false") then
			return false
		end
		return sign("true") and true or must(tonumber(sign("[-%d][-+.%deE]*") or ""))
	end
	local ok, result = pcall(value)
	if ok then
		return result
	end
	return nil, return_error and result or nil
end

-- The engine's helpers that turn values into text and back.
local need = ...
local host = need("host")

local ESCAPE = "\27"

local function replacer(pattern, replacement)
	return function(text)
		return text and (string.gsub(text, pattern, replacement))
	end
end

core.formspec_escape = replacer("[][\\;,$]", "\\%0")
core.hypertext_escape = replacer("[\\<>]", "\\%0")

function core.get_color_escape_sequence(color)
	return ESCAPE .. "(c@" .. color .. ")"
end

function core.get_background_escape_sequence(color)
	return ESCAPE .. "(b@" .. color .. ")"
end

function core.colorize(color, value)
	local start = core.get_color_escape_sequence(color)
	local lines = tostring(value):gsub("\n", {["\n"] = "\n" .. start})
	return start .. lines .. core.get_color_escape_sequence("#fff")
end

for name, letters in pairs({colors = "[bc]", foreground_colors = "c", background_colors = "b"}) do
	core["strip_" .. name] = replacer(ESCAPE .. "%(" .. letters .. "@[^)]+%)", "")
end

function core.strip_escapes(text)
	return (text:gsub(ESCAPE .. "%b()", ""):gsub(ESCAPE .. ".", ""))
end

local function marked(opening, text, ...)
	local arguments, used = {...}, 0
	local function refuse(problem)
		error(('%s the translated text "%s"'):format(problem, core.strip_escapes(text)), 0)
	end
	local filled = string.gsub(text, "@(.)", function(sign)
		if not sign:find("[1-9]") then
			return sign == "n" and "\n" or sign
		end
		used = used + 1
		local kind = type(arguments[used])
		if tonumber(sign) ~= used or kind ~= "string" and kind ~= "number" then
			refuse("no argument for @" .. sign .. " in")
		end
		return ESCAPE .. "F" .. arguments[used] .. ESCAPE .. "E"
	end)
	if used < select("#", ...) then
		refuse("too many arguments for")
	end
	return ESCAPE .. opening .. filled .. ESCAPE .. "E"
end

function core.translate(domain, text, ...)
	return marked(domain == "" and "T" or "(T@" .. domain .. ")", text, ...)
end

function core.translate_n(domain, singular, plural, count, ...)
	return marked("(T@" .. domain .. "@" .. count .. ")", count == 1 and singular or plural, ...)
end

function core.get_translator(domain)
	local function in_domain(name)
		return function(...) return core[name](domain or "", ...) end
	end
	return in_domain("translate"), in_domain("translate_n")
end

function core.get_translated_string(language, text)
	return host.ask("translate", tostring(language), tostring(text))
end

function core.wrap_text(text, width, as_table)
	local lines = {#text <= width and text or nil}
	for word in (lines[1] and "" or text):gmatch("%S+") do
		-- The engine keeps lines under the width, and the first line one shorter still.
		if lines[1] and #lines[#lines] + 1 + #word < width - (lines[2] and 0 or 1) then
			lines[#lines] = lines[#lines] .. " " .. word
		else
			lines[#lines + 1] = word
		end
	end
	return as_table and lines or table.concat(lines, "\n")
end

function core.rgba(red, green, blue, alpha)
	return ("#%02X%02X%02X"):format(red, green, blue) .. (alpha and ("%02X"):format(alpha) or "")
end

function core.inventorycube(top, left, right)
	return "[inventorycube{" .. table.concat({top, left or top, right or top}, "{"):gsub("%^", "&")
end

function core.is_yes(value)
	local word = tostring(value):trim():lower()
	return word == "y" or word == "yes" or word == "true" or (tonumber(word) or 0) ~= 0
end

function core.is_nan(number)
	return number ~= number
end

function core.pos_to_string(pos, decimals)
	local format = decimals and "%." .. decimals .. "f" or "%.14g"
	return ("(" .. format .. "," .. format .. "," .. format .. ")"):format(pos.x, pos.y, pos.z)
end

function core.string_to_pos(text)
	local bare, number = (text or ""):trim():gsub("^%((.*)%)$", "%1"), "([%d.-]+)"
	local x, y, z = bare:match("^" .. (number .. "[, ]%s*"):rep(2) .. number .. "$")
	x, y, z = tonumber(x or ""), tonumber(y or ""), tonumber(z or "")
	return x and y and z and vector.new(x, y, z)
end

function core.hash_node_position(pos)
	return (pos.z * 65536 + pos.y) * 65536 + pos.x + 32768 * (2 ^ 32 + 2 ^ 16 + 1)
end

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

function core.encode_base64(data)
	return (data:gsub("..?.?", function(group)
		local first, second, third = group:byte(1, 3)
		local bits, digits = first * 65536 + (second or 0) * 256 + (third or 0), ""
		for place = 3, 3 - #group, -1 do
			local index = math.floor(bits / 64 ^ place) % 64 + 1
			digits = digits .. DIGITS:sub(index, index)
		end
		return digits
	end))
end

-- The engine's helpers that turn values into text and back.

local ESCAPE = "\27"

function core.formspec_escape(text)
	return text and (tostring(text):gsub("[\\%[%];,$]", "\\%0"))
end

function core.hypertext_escape(text)
	return text and (tostring(text):gsub("[\\<>]", "\\%0"))
end

function core.get_color_escape_sequence(color)
	return ESCAPE .. "(c@" .. color .. ")"
end

function core.get_background_escape_sequence(color)
	return ESCAPE .. "(b@" .. color .. ")"
end

function core.colorize(color, text)
	local start = core.get_color_escape_sequence(color)
	local lines = tostring(text):split("\n", true)
	return start .. table.concat(lines, "\n" .. start) .. core.get_color_escape_sequence("#fff")
end

for name, kinds in pairs({colors = "[bc]", foreground_colors = "c", background_colors = "b"}) do
	core["strip_" .. name] = function(text)
		return (text:gsub(ESCAPE .. "%(" .. kinds .. "@[^)]+%)", ""))
	end
end

function core.strip_escapes(text)
	return (text:gsub(ESCAPE .. "%b()", ""):gsub(ESCAPE .. ".", ""))
end

-- The client finds a translation by these marks; with none to find, it shows the text itself.
local function translatable(context, text, ...)
	local arguments, used = {...}, 0
	text = text:gsub("@(.)", function(char)
		if not char:find("[1-9]") then
			return char == "n" and "\n" or char
		end
		used = used + 1
		if tonumber(char) ~= used or arguments[used] == nil then
			error(("no argument for @%s in the translated text %q"):format(char, text), 0)
		end
		return ESCAPE .. "F" .. arguments[used] .. ESCAPE .. "E"
	end)
	if used < select("#", ...) then
		error(("too many arguments for the translated text %q"):format(core.strip_escapes(text)), 0)
	end
	return ESCAPE .. (context == "" and "T" or "(T@" .. context .. ")") .. text .. ESCAPE .. "E"
end

core.translate = translatable

function core.translate_n(domain, singular, plural, count, ...)
	return translatable(domain .. "@" .. count, count == 1 and singular or plural, ...)
end

function core.get_translator(domain)
	domain = domain or ""
	return function(...) return core.translate(domain, ...) end,
		function(...) return core.translate_n(domain, ...) end
end

function core.get_translated_string(_, text)
	return (text:gsub(ESCAPE .. "%(T@[^)]*%)", ""):gsub(ESCAPE .. "[TFE]", ""))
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
	local x, y, z = (text or ""):match("^%s*%(?([%d.-]+)[, ]%s*([%d.-]+)[, ]%s*([%d.-]+)%)?%s*$")
	return x and vector.new(tonumber(x), tonumber(y), tonumber(z))
end

function core.hash_node_position(pos)
	return (pos.z + 32768) * 2 ^ 32 + (pos.y + 32768) * 2 ^ 16 + pos.x + 32768
end

function core.serialize(value)
	return "return " .. dump(value)
end

function core.deserialize(text)
	local chunk = loadstring(text or "")
	local ok, value = pcall(chunk and setfenv(chunk, {}))
	if ok then
		return value
	end
	return nil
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

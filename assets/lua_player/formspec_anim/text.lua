-- A formspec's text, cut up as the client cuts it.

local text = {}

-- The pieces keep their backslashes. With `groups`, nothing in ( ) is cut.
function text.split(whole, separator, groups)
	local pieces, start, depth = {}, 1, 0
	local wanted = "[\\%" .. separator .. (groups and "()]" or "]")
	local at = whole:find(wanted)
	while at do
		local mark = whole:sub(at, at)
		if mark == "\\" then
			at = at + 1
		elseif mark ~= separator then
			depth = depth + (mark == "(" and 1 or -1)
		elseif depth == 0 then
			pieces[#pieces + 1], start = whole:sub(start, at - 1), at + 1
		end
		at = whole:find(wanted, at + 1)
	end
	pieces[#pieces + 1] = whole:sub(start)
	return pieces
end

function text.unescape(raw)
	return (raw:gsub("\\(.?)", "%1"))
end

function text.is_yes(raw)
	local word = (raw or ""):lower():trim()
	return word == "true" or word == "yes" or word == "y" or word:match("^[-+]?0*[1-9]") ~= nil
end

-- Each has its `source` without the `]`, its `name` and its `parameters`.
function text.elements(formspec)
	local elements = {}
	for index, source in ipairs(text.split(formspec, "]")) do
		local name, body = source:match("^([^[]*)%[(.*)$")
		elements[index] = {
			source = source,
			name = (name or ""):trim(),
			parameters = text.split(body or "", ";"),
		}
	end
	return elements
end

return text

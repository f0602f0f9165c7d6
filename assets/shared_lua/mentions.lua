-- The inventory lists and the items that a form names.
local mentions = {}

-- Calls `visit(name, parameters)` for each element; the parameters come unescaped.
local function each_element(formspec, visit)
	local parts, pieces, at = {}, {}, 1
	for found, char in formspec:gmatch("()([\\;%]])") do
		if found >= at then
			pieces[#pieces + 1] = formspec:sub(at, found - 1)
			at = found + 1
			if char == "\\" then
				pieces[#pieces + 1] = formspec:sub(at, at)
				at = at + 1
			else
				parts[#parts + 1], pieces = table.concat(pieces), {}
			end
			if char == "]" then
				local name, first = parts[1]:match("^%s*([%w_:]+)%s*%[(.*)$")
				if name then
					parts[1] = first
					visit(name, parts)
				end
				parts = {}
			end
		end
	end
end

local function scan(formspec)
	local lists, items = {}, {}
	each_element(formspec, function(element, parts)
		if element == "list" and parts[4] then
			local width, height = parts[4]:match("(%d+)[^,]*,%s*(%d+)")
			local slots = (width or 0) * (height or 0) + (tonumber(parts[5] or "") or 0)
			lists[#lists + 1] = {location = parts[1], name = parts[2], slots = slots}
		elseif element == "item_image" or element == "item_image_button" then
			items[(parts[3] or ""):match('^"?([^ "]*)')] = true
		elseif element == "hypertext" or element == "hypertip" then
			for name in table.concat(parts, ";"):gmatch("<item%s[^>]-name=[\"']?([^%s\"'>]+)") do
				items[name] = true
			end
		end
	end)
	items[""] = nil
	return {lists = lists, items = items}
end

local REMEMBERED = 100
local scanned, count = {}, 0

-- Returns the lists, as {location, name, slots}, and the set of item names. Change neither.
function mentions.of(formspec)
	if not scanned[formspec] then
		if count == REMEMBERED then
			scanned, count = {}, 0
		end
		scanned[formspec], count = scan(formspec), count + 1
	end
	return scanned[formspec].lists, scanned[formspec].items
end

return mentions

-- Below formspec version 3 the client draws by kind: every image[] lies over the buttons, labels
-- and fields, and the engine's animated_image[] lies among them. This tells where that could show.

local text = ...

local OTHER_LAYERS = {
	background = true, background9 = true, box = true, item_image = true, list = true,
	size = true, position = true, anchor = true, padding = true, tooltip = true,
}
local PICTURES = {image = true, animated_image = true}
local LABELLED = {field = true, pwdfield = true, textarea = true, tabheader = true}
local ONE_LINE = {label = true, checkbox = true}

local function pair(raw)
	local x, y = (raw or ""):match("^%s*([-+.%d]+)%s*,%s*([-+.%d]+)%s*$")
	return tonumber(x or ""), tonumber(y or "")
end

-- In slots, and sooner too large than too small.
local function box_of(element, x, y, real)
	local across, down, edge = real and 1 or 5 / 4, real and 1 or 15 / 13, real and 0 or 3 / 8
	local left, top = x * across + edge, y * down + edge
	local width, height = pair(element.parameters[2])
	local sized = width and height
	if PICTURES[element.name] and sized then
		return {left, top, left + width, top + height}
	elseif sized then
		local above = LABELLED[element.name] and (height < 1 and 1.3 or 0.9) or height < 1 and 0.5 or 0
		local before = LABELLED[element.name] and edge or 0
		return {left - before, top - above, left + width * across, top + math.max(height * down, 1)}
	end
	local one_line = ONE_LINE[element.name] and not element.source:find("%S.*\n")
	local above = LABELLED[element.name] and 1 or 0.5
	return {left - 0.5, top - above, math.huge, one_line and top + 1 or math.huge}
end

local function overlap(a, b)
	return a and b and a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]
end

local function boxes_of(elements, real)
	local boxes, offsets = {}, {{0, 0}}
	for index, element in ipairs(elements) do
		local name, offset = element.name, offsets[#offsets]
		local x, y = pair(element.parameters[1])
		if name == "real_coordinates" then
			real = text.is_yes(element.parameters[1])
		elseif name == "container_end" and #offsets > 1 then
			offsets[#offsets] = nil
		elseif name == "container" and x and y then
			offsets[#offsets + 1] = {offset[1] + x, offset[2] + y}
		elseif name == "scroll_container" then
			return {}
		elseif x and y and not OTHER_LAYERS[name] then
			boxes[index] = box_of(element, offset[1] + x, offset[2] + y, real)
		end
	end
	return boxes
end

-- Whether the engine's element would cover the same things as an image[] at this index.
return function(elements, index, version)
	if version >= 3 then
		return true
	end
	local boxes = boxes_of(elements, version >= 2)
	for other, box in pairs(boxes) do
		local is_image = elements[other].name == "image" or elements[other].clip ~= nil
		if other ~= index and is_image == (other < index) and overlap(box, boxes[index]) then
			return false
		end
	end
	return boxes[index] ~= nil
end

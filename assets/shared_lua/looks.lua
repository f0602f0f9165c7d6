-- The part of an item's definition that decides its icon and its tooltip.
local need = ...
local json = need("json")

local looks = {}

local function only(kind)
	return function(value)
		if type(value) == kind and value ~= "" then
			return value
		end
	end
end

local text, number, flag = only("string"), only("number"), only("boolean")

local function pick(source, readers, into)
	into = into or {}
	for field, read in pairs(readers) do
		into[field] = read(source[field])
	end
	return into
end

local function record(readers)
	return function(value)
		return type(value) == "table" and pick(value, readers) or nil
	end
end

local function color(spec)
	if type(spec) == "number" then
		return ("#%06x%02x"):format(spec % 2 ^ 24, math.floor(spec / 2 ^ 24) % 256)
	elseif type(spec) == "table" then
		local function level(value)
			return math.floor(math.max(0, math.min(255, tonumber(value) or 0)))
		end
		return ("#%02x%02x%02x%02x"):format(
			level(spec.r), level(spec.g), level(spec.b), level(spec.a or 255))
	end
	return text(spec)
end

local tile_details = record({
	color = color, backface_culling = flag, align_style = text, scale = number,
	animation = record({
		type = text, aspect_w = number, aspect_h = number, length = number,
		frames_w = number, frames_h = number, frame_length = number,
	}),
})

local function image(value)
	local tile = tile_details(value)
	if not tile then
		return text(value)
	end
	tile.name = text(value.name) or text(value.image) or ""
	return tile
end

local function tiles(list)
	if type(list) ~= "table" or next(list) == nil then
		return nil
	end
	local result = json.array()
	for _, tile in pairs(list) do -- the engine, too, closes the gaps in a list
		result[#result + 1] = image(tile) or ""
	end
	return result
end

local function boxes(list)
	local result = json.array()
	for index, element in ipairs(list) do
		result[index] = type(element) == "table" and boxes(element) or tonumber(element)
	end
	return result
end

local function node_box(value)
	if type(value) ~= "table" then
		return nil
	end
	local result = {type = text(value.type)}
	for side, list in pairs(value) do
		if type(side) == "string" and type(list) == "table" then
			result[side] = boxes(list)
		end
	end
	return result
end

local function wear_color(value)
	if type(value) ~= "table" or type(value.color_stops) ~= "table" then
		return color(value)
	end
	local stops = {}
	for durability, spec in pairs(value.color_stops) do
		stops[tostring(durability)] = color(spec)
	end
	return {blend = text(value.blend), color_stops = stops}
end

local ITEM = {
	type = text, description = text, short_description = text,
	inventory_image = image, inventory_overlay = image, wield_image = image,
	color = color, palette = text, wear_color = wear_color, stack_max = number,
}
local NODE = {
	drawtype = text, mesh = text, node_box = node_box, visual_scale = number,
	tiles = tiles, overlay_tiles = tiles, special_tiles = tiles,
	paramtype2 = text, place_param2 = number,
	use_texture_alpha = function(value)
		return text(value) or flag(value)
	end,
}

-- Nil for an item that is not registered.
function looks.of(name)
	local def = core.registered_items[name] or core.registered_items[core.registered_aliases[name]]
	if not def then
		return nil
	end
	local look = pick(def, ITEM)
	return def.type == "node" and pick(def, NODE, look) or look
end

return looks

-- What the server can tell of a texture from the mods' PNG files.
--
-- A picture has a `width`, a `height` and `cover(x, y)`: whether that pixel is CLEAR, PARTLY or
-- SOLID. A pixel that is not sure counts as PARTLY.

local text, png = ...
local CLEAR, PARTLY, SOLID = png.CLEAR, png.PARTLY, png.SOLID
local floor, min, max = math.floor, math.min, math.max

local pictures = {}

local function picture(width, height, cover)
	width, height = tonumber(width), tonumber(height)
	return width and height and width * height > 0 and {width = width, height = height, cover = cover}
end

local function same_size(a, b)
	return a and b and a.width == b.width and a.height == b.height
end

local function unsure()
	return PARTLY
end

local paths

local function list(folder)
	for _, name in ipairs(core.get_dir_list(folder, false)) do
		paths[name] = paths[name] or {}
		table.insert(paths[name], folder .. "/" .. name)
	end
	for _, name in ipairs(core.get_dir_list(folder, true)) do
		if not name:match("^[._]") then
			list(folder .. "/" .. name)
		end
	end
end

local function read_file(path)
	local width, height = png.size(path)
	local cover
	return picture(width, height, function(x, y)
		cover = cover or png.cover(path) or unsure
		return cover(x, y)
	end)
end

local files = {}

local function of_file(name)
	if not paths then
		paths = {}
		for _, mod in ipairs(core.get_modnames()) do
			pcall(list, core.get_modpath(mod) .. "/textures")
		end
	end
	if files[name] == nil and paths[name] then
		local found = read_file(paths[name][1])
		for index = 2, #paths[name] do -- one mod replaces another's file
			local a, b = found, read_file(paths[name][index])
			found = same_size(a, b) and picture(a.width, a.height, function(x, y)
				return a.cover(x, y) == b.cover(x, y) and a.cover(x, y) or PARTLY
			end)
		end
		files[name] = found or false
	end
	return files[name]
end

local function changed(base, cover)
	return picture(base.width, base.height, cover)
end

-- `top` drawn on `base` at a place, from a row downwards.
local function with(base, top, left, above, first_row)
	return changed(base, function(x, y)
		local across, down = x - left, y - above
		local inside = across >= 0 and across < top.width and down >= first_row and down < top.height
		return max(base.cover(x, y), inside and top.cover(across, down) or CLEAR)
	end)
end

local function faded(base)
	return changed(base, function(x, y) return min(base.cover(x, y), PARTLY) end)
end

local function cut(base, columns, rows, column, row)
	local width, height = floor(base.width / columns), floor(base.height / rows)
	column, row = min(column, columns - 1), min(row, rows - 1)
	return picture(width, height, function(x, y)
		return base.cover(x + column * width, y + row * height)
	end)
end

-- Counterclockwise.
local function turned(base)
	return picture(base.height, base.width, function(x, y) return base.cover(base.width - 1 - y, x) end)
end

local TRANSFORMS = {i = 0, r90 = 1, r180 = 2, r270 = 3, fx = 4, fy = 6}

local function transformed(base, names)
	for name in names:lower():gsub("r%d%d+", " %0 "):gsub("f.", " %0 "):gmatch("%S+") do
		local number, plain = TRANSFORMS[name] or tonumber(name:match("^[0-7]$") or ""), base
		if not number then
			return nil
		elseif number >= 4 then
			base = changed(plain, function(x, y) return plain.cover(plain.width - 1 - x, y) end)
		end
		for _ = 1, number % 4 do
			base = turned(base)
		end
	end
	return base
end

local function argument(raw)
	return pictures.of(text.unescape(raw or ""))
end

local function size_in(raw)
	return (raw or ""):match("^([1-9]%d*)x([1-9]%d*)$")
end

local function is_solid(color)
	return color:match("^%a+$") or color:match("^#%x%x%x$") or color:match("^#%x%x%x%x%x%x$")
end

-- Each takes the picture so far and the modifier's arguments.
local MODIFIERS = {}

for kind in ("brighten colorizehsl contrast hsl multiply screen"):gmatch("%a+") do
	MODIFIERS[kind] = function(base) return base end
end

MODIFIERS.makealpha = faded

function MODIFIERS.opacity(base, ratio)
	ratio = tonumber(ratio or "") or 0
	return ratio >= 255 and base or faded(base)
end

function MODIFIERS.colorize(base, color)
	return is_solid(color or "") and base or faded(base)
end

function MODIFIERS.invert(base, channels)
	return (channels or ""):find("a") and changed(base, unsure) or base
end

function MODIFIERS.noalpha(base)
	return changed(base, function() return SOLID end)
end

function MODIFIERS.overlay(base, texture)
	return same_size(base, argument(texture)) and base
end

MODIFIERS.hardlight = MODIFIERS.overlay

function MODIFIERS.mask(base, texture)
	local mask = argument(texture)
	return same_size(base, mask)
		and changed(base, function(x, y) return min(base.cover(x, y), mask.cover(x, y)) end)
end

function MODIFIERS.lowpart(base, percent, texture)
	local top = argument(texture)
	percent = min(tonumber(percent or "") or 0, 100)
	return same_size(base, top) and with(base, top, 0, 0, floor(top.height * (100 - percent) / 100))
end

function MODIFIERS.resize(base, size)
	local width, height = size_in(size)
	return picture(width, height, function(x, y)
		return base.cover(floor(x * base.width / width), floor(y * base.height / height))
	end)
end

function MODIFIERS.verticalframe(base, count, index)
	count, index = (count or ""):match("^[1-9]%d*$"), (index or ""):match("^%d+$")
	return count and index and cut(base, 1, count + 0, 0, index + 0)
end

function MODIFIERS.sheet(base, grid, place)
	local columns, rows = size_in(grid)
	local column, row = (place or ""):match("^(%d+),(%d+)$")
	return columns and column and cut(base, columns + 0, rows + 0, column + 0, row + 0)
end

local function combined(base, arguments)
	local width, height = size_in(arguments[2])
	base = base or picture(width, height, function() return CLEAR end)
	for index = 3, base and #arguments or 0 do
		local left, above, texture = arguments[index]:match("^(-?%d+),(-?%d+)=(.*)$")
		local top = argument(texture) or changed(base, unsure)
		base = with(base, top, tonumber(left or 0), tonumber(above or 0), 0)
	end
	return base
end

local function modified(base, modifier)
	local arguments = text.split(modifier, ":")
	local kind = arguments[1]
	if kind == "combine" then
		return combined(base, arguments)
	elseif not base then
		local width, height = size_in(kind == "fill" and arguments[2])
		return picture(width, height, function() return is_solid(arguments[3] or "") and SOLID or PARTLY end)
	elseif kind:match("^transform") then
		return transformed(base, kind:sub(#"transform" + 1))
	end
	return MODIFIERS[kind] and MODIFIERS[kind](base, unpack(arguments, 2))
end

-- Nothing where the size is not sure.
function pictures.of(texture)
	local base, lost
	for _, step in ipairs(text.split(texture, "^", true)) do
		if lost then -- only a [resize gives the size back
			local width, height = size_in(step:match("^%[resize:(.*)"))
			base = picture(width, height, unsure)
		elseif step:sub(1, 1) == "[" then
			base = modified(base, step:sub(2))
		else
			local group = step:match("^%((.*)%)$")
			local top = group and pictures.of(group) or of_file(step)
			base = not base and top or same_size(base, top) and with(base, top, 0, 0, 0)
		end
		lost = not base
	end
	return base
end

-- The pictures of textures that are all of one size, or nothing.
function pictures.of_all(textures)
	local all = {}
	for index, texture in ipairs(textures) do
		all[index] = pictures.of(texture)
		if not same_size(all[1], all[index]) then
			return nil
		end
	end
	return all
end

-- Whether the last picture looks the same on top of any of them as it does alone.
function pictures.last_hides_all(all)
	local last = all[#all]
	for y = 0, last.height - 1 do
		for x = 0, last.width - 1 do
			for index = last.cover(x, y) == SOLID and 0 or #all, 1, -1 do
				if all[index].cover(x, y) ~= CLEAR then
					return false
				end
			end
		end
	end
	return true
end

return pictures

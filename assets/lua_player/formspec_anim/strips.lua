-- An animation's frames as the one vertical strip that the engine's element plays.
-- A strip needs the size of the frames, which the server reads from the mods' PNG files.

local text = ...

local LONGEST_SIDE = 16384 -- the largest texture of most graphics cards
local SHORT_FRAME = 50 -- milliseconds; about a step of the server
local KEEP_THE_SIZE = {
	brighten = true, colorize = true, colorizehsl = true, contrast = true, hsl = true,
	invert = true, makealpha = true, multiply = true, noalpha = true, opacity = true, screen = true,
}
local TAKE_A_TEXTURE = {mask = 2, overlay = 2, hardlight = 2, lowpart = 3} -- in this argument

local files

local function list(folder)
	for _, name in ipairs(core.get_dir_list(folder, false)) do
		files[name] = files[name] or {}
		table.insert(files[name], folder .. "/" .. name)
	end
	for _, name in ipairs(core.get_dir_list(folder, true)) do
		if not name:match("^[._]") then
			list(folder .. "/" .. name)
		end
	end
end

local function size_of_png(path)
	local allowed, file = pcall(io.open, path, "rb")
	if not (allowed and file) then
		return nil
	end
	local head = file:read(24) or ""
	file:close()
	local a, b, c, d = head:match("^\137PNG........IHDR%z%z(.)(.)%z%z(.)(.)")
	return a and (a:byte() * 256 + b:byte()) .. "x" .. (c:byte() * 256 + d:byte())
end

local sizes = {}

local function size_of_file(name)
	if not files then
		files = {}
		for _, mod in ipairs(core.get_modnames()) do
			pcall(list, core.get_modpath(mod) .. "/textures")
		end
	end
	if sizes[name] == nil and files[name] then
		sizes[name] = size_of_png(files[name][1]) or false
		for index = 2, #files[name] do -- one mod replaces another's file
			sizes[name] = size_of_png(files[name][index]) == sizes[name] and sizes[name]
		end
	end
	return sizes[name]
end

local size_of

local function size_after(size, modifier)
	local arguments = text.split(modifier, ":")
	local kind, given = arguments[1], (arguments[2] or ""):match("^%d+x%d+$")
	local width, height = (size or ""):match("(%d+)x(%d+)")
	if not size then
		return (kind == "combine" or kind == "fill") and given
	elseif kind == "resize" then
		return given
	elseif TAKE_A_TEXTURE[kind] then
		return size_of(text.unescape(arguments[TAKE_A_TEXTURE[kind]] or "")) == size and size
	elseif kind == "verticalframe" and (arguments[2] or ""):match("^[1-9]%d*$") then
		return width .. "x" .. math.floor(height / arguments[2])
	elseif kind == "sheet" and given and not given:match("%f[%d]0") then
		local across, down = given:match("(%d+)x(%d+)")
		return math.floor(width / across) .. "x" .. math.floor(height / down)
	end
	return (KEEP_THE_SIZE[kind] or (kind:match("^transform") and width == height)) and size
end

-- As "16x16", or nothing where it is not sure.
function size_of(texture)
	local size
	for _, step in ipairs(text.split(texture, "^", true)) do
		if step:sub(1, 1) == "[" then
			size = size_after(size, step:sub(2))
		else
			local group = step:match("^%((.*)%)$")
			local layer = group and size_of(group) or size_of_file(step)
			size = (not size or size == layer) and layer
		end
		if not size then
			return nil
		end
	end
	return size
end

local function gcd(a, b)
	return b == 0 and a or gcd(b, a % b)
end

-- The texture, its number of frames and their duration, or nothing if no strip is exact.
-- A strip that is `resent` gets shorter frames, as it can only go on from the start of one.
return function(textures, durations, resent)
	local size, step, length = size_of(textures[1]), 0, 0
	for index, texture in ipairs(textures) do
		if not size or size_of(texture) ~= size then
			return nil
		end
		step, length = gcd(durations[index], step), length + durations[index]
	end
	local width, height = size:match("(%d+)x(%d+)")
	if width * height == 0 or math.max(width, height * length / step) > LONGEST_SIDE then
		return nil
	end
	local short = gcd(step, SHORT_FRAME)
	if resent and short >= SHORT_FRAME / 10 and height * length / short <= LONGEST_SIDE then
		step = short
	end
	local cells = {}
	for index, texture in ipairs(textures) do
		-- A player's texture pack may have larger frames.
		local cell = (texture .. "^[resize:" .. size):gsub("[\\^:]", "\\%0")
		for _ = 1, durations[index] / step do
			cells[#cells + 1] = ":0," .. #cells * height .. "=" .. cell
		end
	end
	return "[combine:" .. width .. "x" .. height * #cells .. table.concat(cells), #cells, step
end

-- Writes NAME.recording files into the world: a header line, then a line for each shot.
local need = ...
local json, origins, scene = need("json"), need("origins"), need("scene")

local world = core.get_worldpath()
local folder_of_recordings = world .. "/formspec_anim"
local recording = {}
local Recording = {}
Recording.__index = Recording

-- A longer recording goes on in a new file, so that each stays within the renderer's limits.
local MOST_SHOTS, MOST_BYTES = 2000, 12 * 2 ^ 20

-- Game time stands still while a single player has the game paused.
local clock = 0
core.register_globalstep(function(dtime)
	clock = clock + dtime
end)

local function has_media(folder)
	for _, name in ipairs(core.get_dir_list(folder, true)) do
		if name == "textures" or name == "models" or name == "media" then
			return true
		end
	end
end

local function slashed(path)
	return (path:gsub("\\", "/"))
end

-- What lies in the world is named from the recordings' folder, so that the world can move.
local function spelled(path)
	local inside = (slashed(path) .. "/"):sub(1, #world + 1) == slashed(world) .. "/"
	return slashed(inside and ".." .. path:sub(#world + 1) or path)
end

-- Before 5.7, only the paths of its mods tell where the game is. Debian's added mods lie in a
-- folder of the same shape, /usr/share/games/minetest/mods.
local function find_game()
	if core.get_game_info then
		return core.get_game_info().path
	end
	for _, mod in ipairs(core.get_modnames()) do
		local folder = slashed(core.get_modpath(mod)):match("^(.*)/mods/") or ""
		local installed = folder:find("/games/[^/]+$") and not folder:find("/share/games/[^/]+$")
		if installed or folder == slashed(world) .. "/game" then
			return folder
		end
	end
end

-- The game, then the added mods.
local function media_folders()
	local game = find_game()
	local folders = json.array({game and spelled(game)})
	for _, mod in ipairs(core.get_modnames(true)) do
		local path = core.get_modpath(mod)
		local of_game = game and slashed(path):sub(1, #game + 1) == slashed(game) .. "/"
		if not of_game and has_media(path) then
			folders[#folders + 1] = spelled(path)
		end
	end
	return folders
end

local header
local numbers = {}

local function new_file(name)
	name = name:gsub("[^%w_-]", "_"):sub(1, 80)
	core.mkdir(folder_of_recordings)
	local path, taken
	repeat
		numbers[name] = (numbers[name] or 0) + 1
		local suffix = numbers[name] > 1 and "_" .. numbers[name] or ""
		path = ("%s/%s%s.recording"):format(folder_of_recordings, name, suffix)
		taken = io.open(path, "rb")
	until not (taken and taken:close())
	return path
end

local complained

-- Neither a full disk nor a form that we cannot read may stop the game.
local function complain(problem)
	if not complained then
		complained = true
		core.log("error", "formspec-anim cannot save a form: " .. tostring(problem))
	end
end

local function append(path, line)
	local file, problem = io.open(path, "ab")
	if file then
		file:write(line, "\n")
		file:close()
	else
		complain(problem)
	end
end

function Recording:write(shot)
	if not self.path or self.shots == MOST_SHOTS or self.bytes + #shot.content > MOST_BYTES then
		header = header or json.encode({
			format = "formspec-anim recording", version = 1, scene = {media = media_folders()},
		})
		self.path, self.start, self.shots, self.bytes = new_file(self.name), shot.clock, 0, 0
		append(self.path, header)
	end
	append(self.path, ('{"time":%d,"origin":%s,%s'):format(
		math.floor((shot.clock - self.start) * 1000 + 0.5),
		json.encode(shot.origin), shot.content:sub(2)))
	self.shots, self.bytes = self.shots + 1, self.bytes + #shot.content
end

local first_shots = {}

-- Adds a shot, if the form or its scene has changed.
function Recording:sample(formspec, player, meta)
	if formspec == "" then
		return
	end
	local ok, data = pcall(scene.of, formspec, player, meta)
	if not ok then
		return complain(data)
	end
	local content = json.encode({formspec = formspec, scene = data})
	if content == self.content then
		return
	end
	local shot = {clock = clock, content = content, origin = origins.of(formspec)}
	local first = not self.content
	self.content = content
	if first then
		local digest = core.sha1(content)
		if first_shots[self.name .. digest] then
			self.held = shot
			return
		end
		first_shots[self.name .. digest] = true
	elseif self.held then
		self:write(self.held)
		self.held = nil
	end
	self:write(shot)
end

-- A recording that would only repeat an earlier one's first shot is not written.
function recording.new(name)
	return setmetatable({name = name}, Recording)
end

return recording

-- Media that a mod adds while the game runs. Our client downloads nothing, so the file is kept
-- for formspec-anim, and the mod is told a step later that it has arrived.
local need = ...
local files, json = need("files"), need("json")

local dynamic_media = {}
local folder = core.get_worldpath() .. "/sent_media"
local add_media, added = core.dynamic_add_media, json.array()

local function keep(options)
	local name, data = options.filename, options.filedata
	if not data then
		local file = assert(io.open(options.filepath, "rb"))
		data = file:read("*a")
		file:close()
	end
	if not (name and name ~= "" and core.features.dynamic_add_media_filepath) then
		name = options.filepath:match("[^/\\]*$")
	end
	core.mkdir(folder)
	core.safe_file_write(folder .. "/" .. name, data)
	added[#added + 1] = name
end

local function tell(callback, name)
	if core.get_player_by_name(name) then
		callback(name)
	end
end

function core.dynamic_add_media(given, callback)
	local options = type(given) == "table" and given or {filepath = given}
	files.before_use(options.filepath)
	if not add_media(given, type(callback) == "function" and function() end or callback) then
		return false
	end
	keep(options)
	for _, player in ipairs(callback and core.get_connected_players() or {}) do
		local name = player:get_player_name()
		if (options.to_player or "") == "" or options.to_player == name then
			core.after(0, tell, callback, name)
		end
	end
	return true
end

-- The names of the files that were added since the last call.
function dynamic_media.take()
	local taken = added
	added = json.array()
	return taken
end

return dynamic_media

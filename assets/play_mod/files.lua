-- The copies of the mods lack their media. Before a mod opens a file, or lists a folder,
-- this asks formspec-anim to complete that folder, and waits.
local need = ...
local errors = need("errors")

local files = {}
local PATIENCE = 5 -- seconds; formspec-anim listens only while it waits for the server
local world = core.get_worldpath():gsub("\\", "/") .. "/"
local open, rename, cpu_time = io.open, os.rename, os.clock
local asked, count = {}, 0

local function wait_for(name, seconds)
	local deadline, file = cpu_time() + seconds, nil
	repeat
		errors.start_watch()
		file = open(world .. name, "rb")
	until file or cpu_time() > deadline
	return file and file:close()
end

local function ask(request)
	count = count + 1
	local file = assert(open(world .. "wanted", "wb"))
	file:write(request)
	file:close()
	rename(world .. "wanted", world .. "wanted" .. count)
	if wait_for("copying" .. count, PATIENCE) then
		wait_for("copied" .. count, math.huge) -- big files take as long as they take
	end
end

local function complete(folder, depth)
	folder = type(folder) == "string" and folder:gsub("\\", "/") .. "/" or ""
	local inner = folder:sub(1, #world) == world and folder:sub(#world + 1) or ""
	local request = depth .. " " .. inner
	if (inner:find("^game/") or inner:find("^worldmods/")) and not asked[request] then
		asked[request] = true
		ask(request)
	end
end

function files.before_use(path)
	if type(path) == "string" and not path:find("%.lua$") then
		complete(path:match("^(.*)[/\\]"), "flat")
	end
end

local function before_moving(path)
	files.before_use(path)
	complete(path, "deep")
end

local function wrap(owner, names, prepare)
	for name in names:gmatch("%S+") do
		local original = owner[name]
		owner[name] = original and function(...)
			prepare((...))
			return original(...)
		end
	end
end

wrap(io, "open lines input output", files.before_use)
wrap(core, "safe_file_write path_exists", files.before_use)
wrap(os, "remove rename", before_moving)
wrap(core, "cpdir mvdir rmdir", before_moving)

local get_dir_list = core.get_dir_list

-- Sorted, since each file system has an order of its own.
function core.get_dir_list(path, ...)
	complete(path, "flat")
	local names = get_dir_list(path, ...)
	table.sort(names)
	return names
end

-- The engine's folder is the user's real one if a script or a sandbox starts the server.
core.get_mod_data_path = core.get_mod_data_path and function()
	local mod = core.get_current_modname()
	if mod then
		core.mkdir(world .. "mod_data/" .. mod)
		return world .. "mod_data/" .. mod
	end
end

return files

-- Notices each form as it is sent, and remembers the file and line that sent it.
local origins = {}

local OWN_NAME = core.get_current_modname()
local REMEMBERED = 2000
local getinfo = debug.getinfo
local newer, older, count = {}, {}, 0
local file_names = {}
local scheduled_at

-- "mod/file.lua", or false for the engine's own files and ours.
local function file_name(source)
	if file_names[source] == nil then
		file_names[source] = false
		for _, mod in ipairs(core.get_modnames()) do
			local prefix = "@" .. core.get_modpath(mod):gsub("\\", "/") .. "/"
			local path = source:gsub("\\", "/")
			if mod ~= OWN_NAME and path:sub(1, #prefix) == prefix then
				file_names[source] = mod .. "/" .. path:sub(#prefix + 1)
			end
		end
	end
	return file_names[source]
end

-- "mod/file.lua:line" of the innermost mod's code that is running. With `whole`, the whole path.
local function caller(whole)
	for level = 2, 30 do
		local frame = getinfo(level, "Sl")
		if not frame then
			break
		end
		local file = frame.source:sub(1, 1) == "@" and file_name(frame.source)
		if file then
			return (whole and frame.source:sub(2) or file) .. ":" .. frame.currentline
		end
	end
	return scheduled_at or ""
end

origins.caller, origins.file_name = caller, file_name

-- A mod that reads its own Lua file and gives the text to `loadstring` gets that file's name on it.
function origins.name_loaded_strings()
	local open, load_string, last_read = io.open, loadstring, nil
	function io.open(path, ...)
		last_read = core.get_current_modname() and tostring(path):find("%.lua$") and path or nil
		return open(path, ...)
	end
	function loadstring(code, name)
		local path = last_read
		last_read = nil
		return load_string(code, path and (not name or name == path) and "@" .. path or name or code)
	end
end

local function remember(formspec)
	if type(formspec) ~= "string" then
		return
	end
	if count == REMEMBERED then
		newer, older, count = {}, newer, 0
	end
	newer[formspec], count = caller(), count + 1
end

-- "" for a form that was stored in the map before this run.
function origins.of(formspec)
	return newer[formspec] or older[formspec] or ""
end

local watched = {}

-- Calls `notice` with the arguments of each later call of a method, on any object of the class.
local function watch(object, method, notice)
	local methods = getmetatable(object)
	if not watched[method] then
		watched[method] = true
		local original = methods[method]
		methods[method] = function(self, ...)
			notice(...)
			return original(self, ...)
		end
	end
end

function origins.watch_nodes()
	local meta = core.get_meta(vector.new(0, 0, 0))
	watch(meta, "set_string", function(key, value)
		remember(key == "formspec" and value)
	end)
	watch(meta, "from_table", function(data)
		remember(type(data) == "table" and type(data.fields) == "table" and data.fields.formspec)
	end)
end

origins.inventory_setters = {} -- the names of mods, as keys

function origins.watch_inventory_forms(player)
	watch(player, "set_inventory_formspec", function(formspec)
		remember(formspec)
		origins.inventory_setters[origins.of(formspec):match("^[^/]*")] = true
	end)
end

-- Calls `shown(player_name, formname, formspec)` for each `core.show_formspec`.
function origins.watch_shown_forms(shown)
	local show_formspec, after = core.show_formspec, core.after
	local function show(player_name, formname, formspec, ...)
		local result = show_formspec(player_name, formname, formspec, ...)
		remember(formspec)
		shown(player_name, tostring(formname), tostring(formspec))
		return result
	end
	core.show_formspec = show

	-- No mod's code is on the stack when `core.after` calls `show_formspec` itself.
	function core.after(delay, job, ...)
		if job ~= show then
			return after(delay, job, ...)
		end
		local origin = caller()
		return after(delay, function(...)
			scheduled_at = origin
			show(...)
			scheduled_at = nil
		end, ...)
	end
end

return origins

-- Records the forms that real players are shown.
local NAME = "zzz_formspec_anim_capture"

-- A mod that loads earlier runs this file first, under its own name.
if rawget(_G, NAME) then
	return
end
rawset(_G, NAME, true)
local get_current_modname = core.get_current_modname
function core.get_current_modname() return NAME end

local folder = core.get_modpath(NAME)
local modules = {}

local function need(name)
	modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(need)
	return modules[name]
end

need("origins").name_loaded_strings()
need("private").watch()
need("recorder").start()
core.get_current_modname = get_current_modname

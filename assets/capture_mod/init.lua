-- Records the forms that real players are shown.
local folder = core.get_modpath(core.get_current_modname())
local modules = {}

local function need(name)
	modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(need)
	return modules[name]
end

need("origins").name_loaded_strings()
need("recorder").start()

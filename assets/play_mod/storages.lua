-- Each mod's storage, by the mod's name. The engine hands it out only while that mod loads.
local storages = {}

local get_mod_storage = core.get_mod_storage
function core.get_mod_storage()
	local storage, mod = get_mod_storage(), core.get_current_modname()
	if mod then
		storages[mod] = storage
	end
	return storage
end

return storages

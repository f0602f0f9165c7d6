-- Starts formspec-anim's recorder before another mod can keep a copy of `core.show_formspec`.
-- `formspec-anim record WORLD --remove` removes this folder.
local recorder = core.get_modpath("zzz_formspec_anim_capture")
if recorder then
	dofile(recorder .. "/init.lua")
end

-- Nothing loads before a game's `first_mod`, so this folder may have taken that mod's place.
local name = core.get_current_modname()
local folder = core.get_modpath(name)
local inner = Settings(folder .. "/formspec_anim_starter.conf"):get("place_in_game")
if inner then
	local real = core.get_game_info and core.get_game_info().path .. "/" .. inner
	local is_allowed, file = pcall(io.open, (real or "") .. "/init.lua")
	if is_allowed and file then
		file:close()
		local get_modpath = core.get_modpath
		function core.get_modpath(mod)
			return mod == name and real or get_modpath(mod)
		end
		dofile(real .. "/init.lua")
	else -- an older server lets mods read only the folders of mods
		dofile(folder .. "/copied_init.lua")
	end
end

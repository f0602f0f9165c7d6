cauldron = {
	S = core.get_translator("cauldron"),
	BREW_TIME = 4, STIR_TIME = 0.5, -- seconds for a potion, and what a stir saves
}

local folder = core.get_modpath("cauldron")
dofile(folder .. "/items.lua")
dofile(folder .. "/forms.lua")
dofile(folder .. "/node.lua")
dofile(folder .. "/handbook.lua")

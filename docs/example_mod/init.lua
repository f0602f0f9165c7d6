cauldron = {
	S = core.get_translator("cauldron"),
	STEP = 0.5, STEPS = 8, -- a potion takes eight steps of half a second
}

local folder = core.get_modpath("cauldron")
dofile(folder .. "/items.lua")
dofile(folder .. "/forms.lua")
dofile(folder .. "/node.lua")
dofile(folder .. "/handbook.lua")

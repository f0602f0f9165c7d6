local S = cauldron.S

core.register_craftitem("cauldron:herb",
	{description = S("Moonleaf"), inventory_image = "cauldron_herb.png"})
core.register_craftitem("cauldron:bottle",
	{description = S("Empty Bottle"), inventory_image = "cauldron_bottle.png"})
core.register_craftitem("cauldron:potion",
	{description = S("Healing Potion"), inventory_image = "cauldron_potion.png",
		on_use = core.item_eat(8, "cauldron:bottle")})

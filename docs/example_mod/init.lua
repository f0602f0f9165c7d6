local S = core.get_translator("cauldron")
local F = core.formspec_escape

local STEP, STEPS = 0.5, 8 -- a potion takes eight steps of half a second

local function get_formspec(step)
	local percent = math.floor(100 * step / STEPS)
	local brewing = step > 0
	return table.concat({
		"formspec_version[6]size[10.75,7.9]no_prepend[]bgcolor[;neither]",
		"background9[0,0;0,0;cauldron_panel.png^\\[resize:48x48;true;16]",
		"listcolors[#1d1729;#3a2f52;#594a7a;#1d1729;#f3ead7]",
		"style_type[button;border=false;bgimg=cauldron_button.png^\\[resize:24x24;bgimg_middle=8]",
		"style_type[button:hovered;bgcolor=#d8ffd0]",
		"style_type[label;font=bold;font_size=*1.3]",
		"label[0.5,0.7;", F(core.colorize("#f2c96b", S("Cauldron"))), "]",
		"style_type[label;font=normal;font_size=*1]",

		"label[0.5,1.7;", F(S("Herbs")), "]list[context;herbs;0.5,2;1,1;]",
		"label[1.75,1.7;", F(S("Bottles")), "]list[context;bottles;1.75,2;1,1;]",
		"label[9.25,1.7;", F(S("Potions")), "]list[context;potions;9.25,2;1,1;]",
		"image[3,2.15;0.7,0.7;cauldron_arrow.png]image[7.7,2.15;0.7,0.7;cauldron_arrow.png]",
		-- One round of bubbles lasts one step, so sending the form again makes no jump.
		brewing and "animated_image[4.2,0.5;3,3;;cauldron_boiling.png;4;125]"
			or "image[4.2,0.5;3,3;cauldron_pot.png]",
		"box[4.2,3.75;3,0.25;#1d1729ff]",
		brewing and ("box[4.2,3.75;%g,0.25;#7bd65aff]"):format(3 * step / STEPS) or "",
		"label[0.5,3.9;", F(brewing and S("Brewing: @1%", percent) or S("Ready")), "]",
		"button[8,3.5;2.25,0.75;stir;", F(S("Stir")), "]",
		"tooltip[stir;", F(S("Speeds up the brew")), "]",

		"list[current_player;main;0.5,5.15;8,2;]",
		"listring[context;potions]listring[current_player;main]listring[context;herbs]",
	})
end

-- Takes one step, and returns whether there is more to do.
local function brew(pos)
	local meta = core.get_meta(pos)
	local inv, step = meta:get_inventory(), meta:get_int("step")
	local function can_brew()
		return inv:contains_item("herbs", "cauldron:herb")
			and inv:contains_item("bottles", "cauldron:bottle")
			and inv:room_for_item("potions", "cauldron:potion")
	end
	if step == STEPS and can_brew() then
		inv:remove_item("herbs", "cauldron:herb")
		inv:remove_item("bottles", "cauldron:bottle")
		inv:add_item("potions", "cauldron:potion")
	end
	step = can_brew() and step % STEPS + 1 or 0
	meta:set_int("step", step)
	meta:set_string("formspec", get_formspec(step))
	return step > 0
end

local function wake(pos)
	if not core.get_node_timer(pos):is_started() and brew(pos) then
		core.get_node_timer(pos):start(STEP)
	end
end

local function unless_protected(pos, player, count)
	return core.is_protected(pos, player:get_player_name()) and 0 or count
end

core.register_craftitem("cauldron:herb",
	{description = S("Moonleaf"), inventory_image = "cauldron_herb.png"})
core.register_craftitem("cauldron:bottle",
	{description = S("Empty Bottle"), inventory_image = "cauldron_bottle.png"})
core.register_craftitem("cauldron:potion",
	{description = S("Healing Potion"), inventory_image = "cauldron_potion.png",
		on_use = core.item_eat(8, "cauldron:bottle")})

core.register_node("cauldron:cauldron", {
	description = S("Cauldron"),
	drawtype = "plantlike",
	tiles = {"cauldron_pot.png"},
	inventory_image = "cauldron_pot.png",
	paramtype = "light",
	groups = {oddly_breakable_by_hand = 2},
	on_construct = function(pos)
		local inv = core.get_meta(pos):get_inventory()
		for _, list in ipairs({"herbs", "bottles", "potions"}) do
			inv:set_size(list, 1)
		end
		-- A new cauldron comes with enough for two potions.
		inv:add_item("herbs", "cauldron:herb 2")
		inv:add_item("bottles", "cauldron:bottle 3")
		wake(pos)
	end,
	on_timer = brew,
	on_receive_fields = function(pos, _, fields)
		if fields.stir then
			brew(pos)
		end
	end,
	allow_metadata_inventory_put = function(pos, list, _, stack, player)
		return unless_protected(pos, player, list == "potions" and 0 or stack:get_count())
	end,
	allow_metadata_inventory_take = function(pos, _, _, stack, player)
		return unless_protected(pos, player, stack:get_count())
	end,
	on_metadata_inventory_put = wake,
	on_metadata_inventory_take = wake,
	on_metadata_inventory_move = wake,
})

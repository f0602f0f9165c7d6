local S, STEP, STEPS = cauldron.S, cauldron.STEP, cauldron.STEPS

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
	meta:set_string("formspec", cauldron.brewing_form(step))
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

local S, BREW_TIME = cauldron.S, cauldron.BREW_TIME

-- The client moves the bar, from where the timer is now. So the form is sent once for each potion.
local function update_form(pos)
	local timer = core.get_node_timer(pos)
	local form = cauldron.brewing_form(timer:is_started())
	form = formspec_anim.expand(form, {elapsed = timer:get_elapsed()})
	core.get_meta(pos):set_string("formspec", form)
end

local function can_brew(inv)
	return inv:contains_item("herbs", "cauldron:herb")
		and inv:contains_item("bottles", "cauldron:bottle")
		and inv:room_for_item("potions", "cauldron:potion")
end

local function start_or_stop(pos)
	local timer = core.get_node_timer(pos)
	if not can_brew(core.get_meta(pos):get_inventory()) then
		timer:stop()
	elseif not timer:is_started() then
		timer:start(BREW_TIME)
	end
	update_form(pos)
end

local function finish(pos)
	local inv = core.get_meta(pos):get_inventory()
	if can_brew(inv) then
		inv:remove_item("herbs", "cauldron:herb")
		inv:remove_item("bottles", "cauldron:bottle")
		inv:add_item("potions", "cauldron:potion")
	end
	start_or_stop(pos)
end

local function stir(pos)
	local timer = core.get_node_timer(pos)
	if timer:is_started() then
		timer:set(BREW_TIME, math.min(timer:get_elapsed() + cauldron.STIR_TIME, BREW_TIME))
		update_form(pos)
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
		start_or_stop(pos)
	end,
	on_timer = finish,
	on_rightclick = update_form, -- for a player who opens it halfway
	on_receive_fields = function(pos, _, fields)
		if fields.stir then
			stir(pos)
		end
	end,
	allow_metadata_inventory_put = function(pos, list, _, stack, player)
		return unless_protected(pos, player, list == "potions" and 0 or stack:get_count())
	end,
	allow_metadata_inventory_take = function(pos, _, _, stack, player)
		return unless_protected(pos, player, stack:get_count())
	end,
	allow_metadata_inventory_move = function(pos, _, _, list, _, count, player)
		return unless_protected(pos, player, list == "potions" and 0 or count)
	end,
	can_dig = function(pos)
		local inv = core.get_meta(pos):get_inventory()
		return inv:is_empty("herbs") and inv:is_empty("bottles") and inv:is_empty("potions")
	end,
	on_metadata_inventory_put = start_or_stop,
	on_metadata_inventory_take = start_or_stop,
	on_metadata_inventory_move = start_or_stop,
})

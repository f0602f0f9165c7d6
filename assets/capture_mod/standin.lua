-- A player with no client. Its body is a real entity, so the engine's functions accept it.
local need = ...
local answers = need("player_answers")

local standin = {NAME = "singleplayer"}
local BODY = core.get_current_modname() .. ":body"
local player

core.register_entity(BODY, {initial_properties = {static_save = false, hp_max = 20}})

local function answer_by_name(name, answer)
	local original = core[name]
	core[name] = original and function(player_name, ...)
		if player and player_name == standin.NAME then
			return answer()
		end
		return original(player_name, ...)
	end
end

answer_by_name("get_player_by_name", function() return player end)
answer_by_name("get_player_ip", function() return answers.information().address end)
answer_by_name("get_player_information", answers.information)
answer_by_name("get_player_window_information", answers.window_information)

function core.get_connected_players()
	return {player}
end

local get_inventory = core.get_inventory
function core.get_inventory(location)
	if player and location.type == "player" and location.name == standin.NAME then
		return player:get_inventory()
	end
	return get_inventory(location)
end

function standin.create(pos)
	local inventory = core.create_detached_inventory(BODY, {})
	for list, size in pairs(answers.LISTS) do
		inventory:set_size(list, size)
	end
	inventory:set_width("craft", 3)
	standin.meta_owner = ItemStack("air") -- older engines free the metadata with its stack

	player = assert(core.add_entity(pos, BODY), "cannot place the stand-in player")
	local class = getmetatable(player)
	local function get_name() return standin.NAME end
	for name, own in pairs(answers.methods(get_name, inventory, standin.meta_owner:get_meta())) do
		local original = class[name]
		class[name] = original and function(self, ...)
			return (self == player and own or original)(self, ...)
		end
	end
	core.get_auth_handler().create_auth(standin.NAME, "")
	return player
end

return standin

-- What the stand-in player answers.
local answers = {}

local function nothing() end

local function always(value)
	return function()
		return type(value) == "table" and table.copy(value) or value
	end
end

function answers.information()
	return {
		address = "127.0.0.1", ip_version = 4, connection_uptime = 0, lang_code = "",
		min_rtt = 0, max_rtt = 0, avg_rtt = 0, min_jitter = 0, max_jitter = 0, avg_jitter = 0,
		protocol_version = 53, formspec_version = 11,
	}
end

function answers.window_information()
	return {
		size = {x = 1280, y = 720}, max_formspec_size = {x = 24.002399444580078, y = 13.501350402832031},
		real_gui_scaling = 1, real_hud_scaling = 1, touch_controls = false,
	}
end

answers.LISTS = {main = 32, craft = 9, craftpreview = 1, craftresult = 1}

-- The methods of a player who stands still, with this inventory and metadata.
function answers.methods(get_name, inventory, meta)
	local methods = {
		get_player_name = get_name, is_player = always(true), get_luaentity = nothing,
		get_hp = always(20), get_breath = always(10),
		get_wield_index = always(1), get_wield_list = always("main"),
		get_look_horizontal = always(0), get_look_vertical = always(0),
		get_look_yaw = always(math.pi / 2), get_look_pitch = always(0),
		get_player_control_bits = always(0),
		get_player_control = always({
			up = false, down = false, left = false, right = false, jump = false, aux1 = false,
			sneak = false, dig = false, place = false, LMB = false, RMB = false, zoom = false,
			movement_x = 0, movement_y = 0,
		}),
		hud_get_hotbar_itemcount = always(8), hud_get_flags = always({}), hud_get_all = always({}),
		get_physics_override = always({speed = 1, jump = 1, gravity = 1, sneak = true}),
		get_sky = always({}), get_sky_color = always({}), get_lighting = always({}),
	}
	-- Whatever would move or remove the player does nothing.
	for name in ([[set_pos add_pos move_to set_velocity add_velocity add_player_velocity
		set_acceleration set_attach punch set_hp remove respawn]]):gmatch("%S+") do
		methods[name] = nothing
	end
	for _, name in ipairs({"inventory_formspec", "formspec_prepend"}) do
		local text = ""
		methods["get_" .. name] = function() return text end
		methods["set_" .. name] = function(_, new) text = new end
	end

	local huds = {}
	function methods.hud_add(_, def)
		huds[#huds + 1] = def
		return #huds
	end
	function methods.hud_get(_, id) return huds[id] end
	function methods.get_look_dir() return vector.new(0, 0, 1) end
	function methods.get_eye_offset() return vector.new(), vector.new(), vector.new() end
	function methods.get_fov() return 0, false, 0 end
	function methods.get_inventory() return inventory end
	function methods.get_meta() return meta end
	function methods.get_attribute(_, key) return meta:get(key) end
	function methods.set_attribute(_, key, value) meta:set_string(key, value or "") end
	function methods.get_wielded_item() return inventory:get_stack("main", 1) end
	function methods.set_wielded_item(_, stack) return inventory:set_stack("main", 1, stack) end
	return methods
end

return answers

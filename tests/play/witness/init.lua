-- Notes what a mod sees of the engine. On a plain server, with `witness.alone = true`, it prints
-- that and stops the server: so the values in test_like_the_engine.py were found.
local seen = {
	gametime_while_loading = type((core.get_gametime())),
	timer_while_loading = type((core.get_node_timer(vector.new(0, 0, 0)))),
	us_time_is_large = core.get_us_time() > 10e6,
	settings = {}, timer_calls = {}, timer_elapsed = {}, abm_calls = 0,
}
for name in ([[dedicated_server_step nodetimer_interval abm_interval active_block_range time_speed
	active_block_mgmt_interval enable_mod_channels chat_message_limit_per_10sec]]):gmatch("%S+") do
	seen.settings[name] = core.settings:get(name)
end

local PERIODS = {0.05, 0.1, 0.25, 0.5, 0.6, 1}

core.register_node("witness:timer", {on_timer = function(pos, elapsed)
	local key = tostring(PERIODS[pos.x])
	seen.timer_calls[key] = (seen.timer_calls[key] or 0) + 1
	seen.timer_elapsed[key] = ("%.3f"):format(elapsed)
	return true
end})
core.register_node("witness:plant", {})
core.register_abm({nodenames = {"witness:plant"}, interval = 1, chance = 1, action = function(_, _, here)
	seen.abm_calls, seen.abm_objects = seen.abm_calls + 1, here
end})
core.register_entity("witness:ghost", {
	initial_properties = {physical = false},
	on_step = function(_, dtime, move)
		if dtime == 99 then
			seen.step_called_by_a_mod = true
		else
			seen.move_of_a_ghost = type(move)
		end
	end,
})

function witness_start()
	for index, period in ipairs(PERIODS) do
		core.set_node(vector.new(index, 9, 1), {name = "witness:timer"})
		core.get_node_timer(vector.new(index, 9, 1)):start(period)
	end
	core.bulk_set_node({vector.new(1, 9, 3)}, {name = "witness:plant"})
	core.add_entity(vector.new(2, 9, 3), "witness:ghost"):get_luaentity():on_step(99)
end

function witness_report()
	return seen
end

if core.settings:get_bool("witness.alone") then
	core.after(0.5, core.emerge_area, vector.new(0, 0, 0), vector.new(0, 0, 0))
	core.after(0.5, core.forceload_block, vector.new(0, 0, 0), true)
	core.after(5, witness_start)
	core.after(17, function()
		print("WITNESS " .. core.write_json(seen))
		core.request_shutdown()
	end)
end

-- Written by `formspec-anim mod`. SPDX-License-Identifier: MIT
--
--     formspec_anim.show_formspec(player_name, "mymod:form",
--         "formspec_version[6]size[3,3]animated_image[1,1;1,1;mymod_dial:8,100]")
--     meta:set_string("formspec", formspec_anim.expand(formspec, {id = pos}))

local path = core.get_modpath("formspec_anim")
local function part(name, ...)
	return assert(loadfile(path .. "/" .. name .. ".lua"))(...)
end

local player, text = part("player"), part("text")
local strips = part("strips", part("pictures", text, part("png")))
local film_of = part("film", text, strips, part("layers", text))

local PROTOCOL_OF_5_0, FORMSPEC_OF_5_2 = 37, 3

-- Whether the client may play the engine's element, and whether the server may send frames.
local function ways_for(name)
	local mode = core.settings:get("formspec_anim.mode") or "auto"
	local client = core.get_player_information(name)
	if mode == "still" or not client or (client.protocol_version or math.huge) < PROTOCOL_OF_5_0 then
		return {still = true}
	end
	return {
		engine = mode ~= "server" and (client.formspec_version or 1) >= FORMSPEC_OF_5_2,
		frames = mode ~= "client",
	}
end

local now = 0 -- milliseconds
core.register_globalstep(function(dtime)
	now = now + math.floor(dtime * 1e6 + 0.5) / 1000 -- dtime has only seven digits
end)

local restarts = 0

-- When the one-shots of a form have started. `earlier` is the clock of the form that it replaces.
-- The client leaves a form alone if it gets the same text again, and keeps what was typed. So the
-- same form keeps its clock, which gives the same text, and a restart gets a new `mark`.
local function clock_for(formspec, options, earlier)
	local clock = {
		digest = core.sha1(formspec), starts = {}, mark = "",
		elapsed = math.floor(math.max(options.elapsed or 0, 0) * 1000 + 0.5),
	}
	if options.restart or options.elapsed then
		restarts = restarts + 1
		clock.mark, earlier = "_" .. restarts, nil
	elseif earlier and earlier.digest == clock.digest then
		return earlier
	end
	local made, started = now, earlier and earlier.starts or {}
	function clock.age(key)
		clock.starts[key] = started[key] or made - clock.elapsed
		return math.floor(made - clock.starts[key] + 0.5)
	end
	return clock
end

local function as_text(formspec)
	local is_tree = type(formspec) == "table" and core.global_exists("formspec_ast")
	return is_tree and assert(formspec_ast.unparse(formspec)) or formspec
end

local function checked(options)
	if options ~= nil and (type(options) ~= "table" or type(options.elapsed or 0) ~= "number") then
		error("formspec_anim: the options are a table, such as {restart = true} or {elapsed = 1.5}", 3)
	end
	return options or {}
end

formspec_anim = {}

function formspec_anim.show_formspec(player_name, formname, formspec, options)
	formspec, options = as_text(formspec), checked(options)
	if type(player_name) ~= "string" or type(formname) ~= "string" or type(formspec) ~= "string" then
		error("formspec_anim.show_formspec takes three strings: a player's name, a form's name " ..
			"and a formspec", 2)
	end
	if core.get_player_by_name(player_name) then
		local open = player.film_of(player_name, formname)
		local clock = clock_for(formspec, options, open and open.clock)
		if open and open.clock == clock then
			player.send_again(player_name)
		else
			player.play(player_name, formname, film_of(formspec, ways_for(player_name), clock))
		end
	end
end

local clocks_by_id = {}

local function key_of(id)
	if type(id) == "table" and id.x and id.y and id.z then
		return core.pos_to_string(id)
	elseif id ~= nil and type(id) ~= "string" then
		error("formspec_anim.expand: the id is a string or a position", 3)
	end
	return id
end

function formspec_anim.expand(formspec, options)
	formspec, options = as_text(formspec), checked(options)
	if type(formspec) ~= "string" then
		error("formspec_anim.expand takes a formspec, as a string", 2)
	end
	local id, still = key_of(options.id), core.settings:get("formspec_anim.mode") == "still"
	local clock = clock_for(formspec, options, clocks_by_id[id])
	local film = film_of(formspec, {still = still, engine = not still, any_client = true}, clock)
	if id then
		clocks_by_id[id] = next(clock.starts) and clock or nil
	end
	return film.formspec_at(0)
end

-- Sends the frames of a form to a player, until the form closes.
--
-- A film has two functions of the milliseconds since it was shown:
--     film.frame_at(time) gives a value that changes with the frame, and true if it is the last.
--     film.formspec_at(time) gives the form.

local player, playing, sending = {}, {}, false

local function show(name, play)
	sending = true
	core.show_formspec(name, play.formname, play.formspec)
	sending = false
end

local function send(name, play)
	local frame, last = play.film.frame_at(play.time)
	if frame ~= play.frame then
		play.frame, play.resent = frame, play.frame ~= nil
		play.formspec = play.film.formspec_at(play.time)
		show(name, play)
	end
	play.resting = last
end

function player.play(name, formname, film)
	if core.get_player_by_name(name) then
		playing[name] = {formname = formname, film = film, time = 0}
		send(name, playing[name])
	end
end

-- The film of the player's open form, if that has this name.
function player.film_of(name, formname)
	return playing[name] and playing[name].formname == formname and playing[name].film
end

function player.send_again(name)
	show(name, playing[name])
end

function player.stop(name)
	playing[name] = nil
end

-- A frame that is shorter than a server step may be skipped, so that the pace stays true.
core.register_globalstep(function(dtime)
	local passed = math.floor(dtime * 1e6 + 0.5) / 1000 -- dtime has only seven digits
	for name, play in pairs(playing) do
		if not play.resting then
			play.time = play.time + passed
			send(name, play)
		end
	end
end)

-- The client does not report that another form took this one's place, or that a mod closed it.
local show_formspec = core.show_formspec
function core.show_formspec(name, formname, formspec, ...)
	local play = playing[name]
	if play and not sending and (formspec ~= "" or formname == "" or formname == play.formname) then
		player.stop(name)
	end
	return show_formspec(name, formname, formspec, ...)
end

-- The last handler to be registered runs first, so no other can hide the `quit` from this one.
core.register_on_mods_loaded(function()
	core.register_on_player_receive_fields(function(sender, formname, fields)
		local name = sender:get_player_name()
		local play = playing[name]
		if not play or play.formname ~= formname then
			return
		end
		for _, field in ipairs(play.film.own_fields or {}) do
			fields[field] = nil
		end
		if fields.quit then
			player.stop(name)
			if play.resent then
				core.close_formspec(name, formname) -- a frame on its way would open it again
			end
		end
	end)
	-- Before 5.10 the client puts up the Respawn form by itself, after all of these handlers.
	if not core.show_death_screen then
		core.register_on_dieplayer(function(dead)
			player.stop(dead:get_player_name())
		end)
	end
end)

core.register_on_leaveplayer(function(leaver)
	player.stop(leaver:get_player_name())
end)

return player

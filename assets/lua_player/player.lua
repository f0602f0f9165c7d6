-- An animated form for any client, written by `formspec-anim convert --to lua`.
--
--     local form = dofile(minetest.get_modpath("mymod") .. "/this_file.lua") -- as the mod loads
--     form.show(player_name, "mymod:form")
--     form.stop(player_name) -- leaves the form open, on the frame that it shows
--
-- Each frame is the milliseconds that it lasts, and the text between `head` and `tail`.

-- FRAMES

local length = 0
for _, frame in ipairs(frames) do
	length = length + frame[1]
end

local form, playing, sending = {}, {}, false

local function frame_at(time)
	for index, frame in ipairs(frames) do
		time = time - frame[1]
		if time < 0 then
			return index
		end
	end
	return #frames
end

local function send(name, play)
	local index = frame_at(play.time)
	if index ~= play.index then
		play.index, sending = index, true
		core.show_formspec(name, play.formname, head .. frames[index][2] .. tail)
		sending = false
	end
	if index == #frames and not loop then
		playing[name] = nil
	end
end

function form.show(name, formname)
	if core.get_player_by_name(name) then
		playing[name] = {formname = formname, time = 0}
		send(name, playing[name])
	end
end

function form.stop(name)
	playing[name] = nil
end

-- A frame that is shorter than a server step may be skipped, so that the pace stays true.
core.register_globalstep(function(dtime)
	for name, play in pairs(playing) do
		play.time = play.time + dtime * 1000
		if loop then
			play.time = play.time % length
		end
		send(name, play)
	end
end)

-- The client does not report that another form took this one's place, or that a mod closed it.
local show_formspec = core.show_formspec
function core.show_formspec(name, formname, formspec, ...)
	local play = playing[name]
	if play and not sending and (formspec ~= "" or formname == "" or formname == play.formname) then
		form.stop(name)
	end
	return show_formspec(name, formname, formspec, ...)
end

-- The last handler to be registered runs first, so no other can hide the `quit` from this one.
core.register_on_mods_loaded(function()
	core.register_on_player_receive_fields(function(player, formname, fields)
		local name = player:get_player_name()
		if fields.quit and playing[name] and playing[name].formname == formname then
			form.stop(name)
			core.close_formspec(name, formname) -- a frame on its way would open it again
		end
	end)
end)

core.register_on_leaveplayer(function(player)
	form.stop(player:get_player_name())
end)

return form

-- An animated form for any client, written by `formspec-anim convert --to lua`.
--
--     local form = dofile(minetest.get_modpath("mymod") .. "/this_file.lua") -- as the mod loads
--     form.show(player_name, "mymod:form")
--     form.stop(player_name) -- leaves the form open, on the frame that it shows
--
-- Each frame is the milliseconds that it lasts, and the text between `head` and `tail`.

-- FRAMES

local player = (function()
-- PLAYER
end)()

local film, length = {}, 0
for _, frame in ipairs(frames) do
	length = length + frame[1]
end

function film.frame_at(time)
	time = loop and time % length or time
	for index, frame in ipairs(frames) do
		time = time - frame[1]
		if time < 0 or index == #frames then
			return index, index == #frames and not loop
		end
	end
end

function film.formspec_at(time)
	return head .. frames[film.frame_at(time)][2] .. tail
end

return {show = function(name, formname) player.play(name, formname, film) end, stop = player.stop}

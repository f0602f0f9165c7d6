-- Written by `formspec-anim mod`. SPDX-License-Identifier: MIT
--
--     formspec_anim.show_formspec(player_name, "mymod:form",
--         "formspec_version[6]size[3,3]animated_image[1,1;1,1;mymod_dial:8,100]")

local path = core.get_modpath("formspec_anim")
local function part(name, ...)
	return assert(loadfile(path .. "/" .. name .. ".lua"))(...)
end

local player, text = part("player"), part("text")
local strip_of = part("strips", text)
local film_of = part("film", text, strip_of, part("layers", text))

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

formspec_anim = {}

function formspec_anim.show_formspec(player_name, formname, formspec)
	if type(formspec) == "table" and core.global_exists("formspec_ast") then
		formspec = assert(formspec_ast.unparse(formspec))
	end
	if type(player_name) ~= "string" or type(formname) ~= "string" or type(formspec) ~= "string" then
		error("formspec_anim.show_formspec takes three strings: a player's name, a form's name " ..
			"and a formspec", 2)
	end
	if core.get_player_by_name(player_name) then
		player.play(player_name, formname, film_of(formspec, ways_for(player_name)))
	end
end

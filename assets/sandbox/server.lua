-- What the server knows: its settings, the mod, and the player's client and privileges.
local need = ...
local answers, host, objects = need("player_answers"), need("host"), need("objects")
local request = need("request")

local Settings = {}

function Settings:get(key) return self[key] end
function Settings:has(key) return self[key] ~= nil end
function Settings:set(key, value) self[key] = value end
function Settings:set_bool(key, value) self[key] = tostring(value) end
function Settings:get_bool(key, default)
	if self[key] then
		return core.is_yes(self[key])
	end
	return default
end

core.settings = objects.class("core.settings", Settings, {
	get = "string", has = "string", get_bool = "string", set = "string string", set_bool = "string",
})({enable_damage = "true", creative_mode = "false"})

DIR_DELIM = "/"

-- The mod's path is its name, so that no form depends on where the mod is kept.
function core.get_modpath(mod) return mod == request.mod and mod or nil end
function core.get_current_modname() return request.mod end
function core.is_singleplayer() return true end
function core.is_creative_enabled() return core.settings:get_bool("creative_mode", false) end
function core.is_protected() return false end

-- The player has every privilege, and the server every feature.
local EVERY = {__index = function() return true end}
core.features = setmetatable({}, EVERY)
function core.has_feature() return true, {} end
function core.get_player_privs() return setmetatable({interact = true, shout = true}, EVERY) end
function core.check_player_privs(who)
	assert(type(who) == "string" or core.is_player(who), "check_player_privs needs a player or a name")
	return true, ""
end

core.protocol_versions = request.protocol_versions

function core.get_player_information()
	local information = answers.information()
	for key, value in pairs(request.player.information) do
		information[key] = value
	end
	return information
end

function core.get_player_window_information()
	return table.copy(request.player.window)
end

local function nothing() end

for name in ("log close_formspec chat_send_player chat_send_all sound_play"):gmatch("%S+") do
	core[name] = nothing
end

local lacks = host.lacks("core.")
setmetatable(core, {__index = function(_, name)
	return tostring(name):find("^register_") and nothing or lacks(_, name)
end})

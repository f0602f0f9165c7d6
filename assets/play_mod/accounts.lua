-- Who may join with which privileges, and who owns the land.
local accounts = {on_asked = function() end} -- is told when a mod asks about protection
local guest, owner -- the guest is {name, privs, is_hidden, has_registered}
local objects = {} -- of each player who has joined

-- Our client can only register. So an account that exists is hidden until it has done so again.
local handler = core.builtin_auth_handler
local get_auth, create_auth = handler.get_auth, handler.create_auth

core.register_on_prejoinplayer(function(name)
	if guest and guest.name == name and not guest.has_registered then
		guest.is_hidden = true
	end
end)

function handler.get_auth(name)
	return not (guest and guest.is_hidden and guest.name == name) and get_auth(name) or nil
end

function handler.create_auth(name, password)
	if not (guest and guest.is_hidden and guest.name == name) then
		create_auth(name, password)
		if name == core.settings:get("name") then -- the engine keeps `give` even from the admin
			local privs = get_auth(name).privileges
			privs.give = true
			core.set_player_privs(name, privs)
		end
		return
	end
	guest.is_hidden, guest.has_registered = false, true
	if not get_auth(name) then
		create_auth(name, password)
	end
	if guest.privs then
		core.set_player_privs(name, guest.privs)
	end
end

core.register_on_joinplayer(function(player)
	objects[player:get_player_name()] = player
end)

-- False while the engine still holds the object of an earlier visit.
function accounts.invite(name, privs)
	for _, object in pairs(core.object_refs) do
		if object == objects[name] then
			return false
		end
	end
	guest = {name = name, privs = privs}
	return true
end

function accounts.protect(name)
	owner = name ~= "" and name or nil
end

-- Set before any mod loads, since a protection mod keeps this function and asks it too.
function core.is_protected(_, name)
	accounts.on_asked()
	return owner ~= nil and name ~= owner
		and not (type(name) == "string" and core.get_player_privs(name).protection_bypass)
end

return accounts

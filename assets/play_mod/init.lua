-- Does what no client can. Requests come over a mod channel, whose name is a secret of the two
-- ends. Each answer is a file's first line. An empty message on the channel says that it is ready.
local NAME = "zzz_formspec_anim"

-- A mod that loads earlier runs this file first, under its own name.
if core.registered_nodes[NAME .. ":floor"] then
	return
end
local get_current_modname = core.get_current_modname
function core.get_current_modname() return NAME end

local folder = core.get_modpath(NAME)
local world = core.get_worldpath()
local modules = {}

local function need(name)
	modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(need)
	return modules[name]
end

local function read(name)
	local file = assert(io.open(world .. "/" .. name, "rb"))
	local text = file:read("*a")
	file:close()
	return text
end

local plan = core.parse_json(read("plan.json"))
modules.plan = plan

-- A server built without cURL lacks this. With it, a mod that is not trusted gets nothing either.
core.request_http_api = core.request_http_api or function() end

need("key_order")
-- This took the first `pairs` for itself. Only newer servers let us load it again.
pcall(dofile, core.get_builtin_path() .. "common/serialize.lua")
need("settings")
need("printed")
need("files")
need("private").watch()
local json, errors, clock = need("json"), need("errors"), need("clock")
local dynamic_media = need("dynamic_media")
local view, ground, requests = need("view"), need("ground"), need("requests")
need("origins").name_loaded_strings()
core.get_current_modname = get_current_modname
local channel = core.mod_channel_join(plan.channel)

local function write(name, text)
	local out = assert(io.open(world .. "/" .. name, "wb"))
	out:write(text)
	out:close()
end

-- It is written over in place: a file system takes far longer to empty a file first.
local answers = assert(io.open(world .. "/answer", "wb"))

local function answer(result)
	local reply = {views = errors.call(view.report), media = dynamic_media.take()}
	reply.result, reply.time, reply.errors = result, clock.now(), errors.take()
	answers:seek("set")
	answers:write(json.encode(reply), "\n")
	answers:flush()
	channel:send_all("")
end

local function serve(sender, message)
	need("players").name = sender
	local request = core.parse_json(message)
	if request.kind == "load" then
		return ground.load(vector.new(request.pos), answer)
	end
	local result = errors.call(requests[request.kind], request)
	if not request.quiet then
		answer(result)
	end
end

core.register_on_modchannel_message(function(name, sender, message)
	if name == plan.channel then
		serve(sender, message)
	end
end)

-- A player who has left has no channel. Their request is a file, which waits until they are gone.
local has_anyone_left = false
core.register_on_leaveplayer(function() has_anyone_left = true end)

local function serve_the_absent()
	local is_read, text = pcall(read, "request")
	local sender, message = (is_read and text or ""):match("^(%S+) (.*)$")
	if sender and not core.get_player_by_name(sender) then
		serve(sender, message)
		os.remove(world .. "/request")
	end
end

core.register_on_prejoinplayer(function(name)
	local is_read, invited = pcall(read, "invited")
	return not (is_read and name == invited) and "This world is private." or nil
end)

local steps, loaded, announced = 0, false, false

function clock.on_engine_step()
	errors.start_watch()
	steps = steps + 1
	if steps == 1 then
		errors.guard_definitions()
		clock.take_over_world()
		need("origins").watch_nodes()
	elseif steps == 2 then
		-- The map generator starts at the end of the first step, and breaks mods if it finds work.
		ground.load(ground.PLAYER_POS, function() loaded = true end)
	elseif loaded and not announced then
		-- By now a server that could not have its port has stopped.
		announced = true
		ground.build()
		-- Mods finish loading with `core.after`, and count on that before anyone joins.
		for _ = 1, 1000 / plan.tick do
			clock.tick()
		end
		write("ready", "")
	elseif has_anyone_left then
		serve_the_absent()
	end
end

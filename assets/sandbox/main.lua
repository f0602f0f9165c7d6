-- Runs one file and reports, as JSON, the forms that it made.
local need = ...
local host = need("host") -- first: it leaves only the allowed globals
if not bit then
	need("like_luajit")
end
for name in ("any_system repeatable library vector text parsing writing"):gmatch("%S+") do
	need(name)
end
local json, registry = need("json"), need("registry")
local awkward, calling, clock = need("awkward"), need("calling"), need("clock")
local request, world = need("request"), need("world")
need("server")
need("private").watch()
need("arguments").check_core()

local report = {inputs = awkward.inputs}
clock.step = request.step

formspec_anim = setmetatable({}, {__index = host.lacks("formspec_anim.")})

-- The mod dialect is left in the form, and drawn as the mod plays it.
function formspec_anim.expand(form)
	return type(form) == "table" and need("tree")(form) or form
end

function formspec_anim.show_formspec(name, formname, form)
	return core.show_formspec(name, formname, formspec_anim.expand(form))
end

local function call_each(callbacks, ...)
	for _, callback in ipairs(callbacks) do
		callback(...)
	end
	world.settle()
end

local function open_node(def, place)
	local pos = vector.new(place, 0, 0)
	local pointed = {type = "node", under = vector.offset(pos, 0, -1, 0), above = pos}
	core.swap_node(pos, {name = def.name})
	call_each({def.on_construct}, pos)
	call_each({def.after_place_node}, pos, world.player, ItemStack(def.name), pointed)
	call_each({def.on_rightclick}, pos, core.get_node(pos), world.player, ItemStack(), pointed)
end

local function step_server()
	call_each(registry.globalsteps, request.step / 1000)
	clock.schedule(0, step_server)
end

local function run_over_time(call, duration)
	report.length, world.shots = duration, {}
	for time = 0, math.min(duration - 1, request.step * request.frames), request.step do
		clock.run(time + 1, world.settle)
		clock.now = time
		call()
		world.settle()
	end
end

local function run()
	local locals, result, own_duration = host.run_file()
	call_each(registry.mods_loaded)
	call_each(registry.joinplayer, world.player)
	local duration = request.duration
		or type(own_duration) == "number" and own_duration >= 1 and math.floor(own_duration) or nil

	local callee, owner = result, nil
	if request.call then
		local scopes = {result or {}, locals, host.environment}
		callee, owner = calling.find(request.call, scopes)
		if not callee then
			report.uncalled = json.array(calling.names(scopes))
			return
		end
	end

	if type(callee) == "function" then
		world.shots = {}
		local as_method = (request.call or ""):find(":") ~= nil
		local call, timed = calling.bind(callee, owner, request.arguments, as_method)
		if timed then
			return run_over_time(call, duration or request.default_duration)
		end
		call()
	elseif request.arguments.n > 0 then
		error("there is no function to take the arguments: name one with --call", 0)
	elseif type(result) == "string" then
		world.show("result", result, nil, request.return_line, 1)
	else
		for index, def in ipairs(registry.nodes) do
			open_node(def, index - 1)
		end
	end
	world.settle()

	-- A form that the file sends again later is an animation too.
	if registry.globalsteps[1] then
		clock.schedule(0, step_server)
	end
	local limit = duration or request.longest_wait
	if clock.run(limit, world.settle) or duration then
		report.length = limit
	end
end

report.error = host.attempt(run)
report.output = table.concat(host.output, "\n")
return json.encode(report) .. "\n" .. table.concat(report.error and {} or world.shots, "\n")

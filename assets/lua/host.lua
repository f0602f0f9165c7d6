-- The file under test: its environment, its place on the stack, its time limit and its errors.
-- This module keeps what it needs of Lua's powers as locals, and removes them from the globals.
local need = ...
local request = need("request")

local getinfo, getlocal, sethook = debug.getinfo, debug.getlocal, debug.sethook
local compile, processor_time = loadstring, os.clock

local host = {output = {}}
local CHUNK = "=<file>"
local MOST_OUTPUT_LINES = 1000

local ALLOWED = [[assert collectgarbage coroutine error getmetatable ipairs math next pairs pcall
	rawequal rawget rawset select setfenv setmetatable string table tonumber tostring type unpack
	xpcall _VERSION]]
local globals, kept = _G, {os = {date = os.date, time = os.time, difftime = os.difftime}}
for name in ALLOWED:gmatch("%S+") do
	kept[name] = globals[name]
end
for name in pairs(globals) do
	globals[name] = kept[name]
end
string.dump = nil

-- Compiled Lua can break out of any sandbox, so only source text is loaded.
function loadstring(text, name)
	if text:byte(1) == 27 then
		return nil, "compiled Lua cannot be loaded"
	end
	local chunk, problem = compile(text, name)
	return chunk and setfenv(chunk, host.environment), problem
end

function print(...)
	local words = {}
	for index = 1, select("#", ...) do
		words[index] = tostring((select(index, ...)))
	end
	if #host.output < MOST_OUTPUT_LINES then
		table.insert(host.output, table.concat(words, "\t"))
	end
end

core = {}
minetest = core

-- The line of the file that is running, or 0.
function host.line()
	for level = 2, 200 do
		local frame = getinfo(level, "Sl")
		if not frame then
			break
		elseif frame.source == CHUNK then
			return frame.currentline
		end
	end
	return 0
end

local lacking = {}

-- Gives nil, so that `if core.something then` works, and remembers the name in case of an error.
function host.lacks(owner, name)
	lacking[name] = owner .. name
	return nil
end

local function describe(problem)
	local message = tostring(problem)
	local line, rest = message:match("^<file>:(%d+): (.*)$")
	local kind, name = message:match("attempt to %a+ (%a+) '([%w_]+)' %(a nil value%)")
	-- The file may know the function by a name of its own: `local find = core.find_path`.
	local field = name and request.source:match("%f[%w_]" .. name .. "%s*=%s*%a+%.([%w_]+)")
	return {
		line = tonumber(line) or host.line(),
		message = rest or message:gsub("^formspec%-anim:%d+: ", ""),
		lacking = name and (kind == "global" and name or lacking[name] or lacking[field]),
	}
end

-- Nil if `action` ends well, else {line, message, lacking}.
function host.attempt(action)
	local ok, problem = xpcall(action, describe)
	sethook()
	if not ok then
		return type(problem) == "table" and problem or describe(problem)
	end
end

local function check_time()
	if processor_time() > request.seconds then
		error(("still running after the time limit of %g s"):format(request.seconds), 0)
	end
end

-- Runs the file. Returns its top-level locals, if `--call` may want them, and its results.
function host.run_file()
	local environment = {}
	for name, value in pairs(globals) do
		environment[name] = value
	end
	environment._G, host.environment = environment, environment
	if request.namespace and environment[request.mod] == nil then
		environment[request.mod] = setmetatable({}, {__index = function(_, name)
			return host.lacks(request.mod .. ".", tostring(name))
		end})
	end
	function core.global_exists(name)
		return rawget(environment, name) ~= nil
	end

	-- The added line is one on which all the file's locals are in scope.
	local chunk, problem = loadstring(request.source, CHUNK)
	if not chunk then
		host.uncompiled = true
		error(problem, 0)
	end
	chunk = loadstring(request.source .. "\nreturn", CHUNK) or chunk

	local locals = {}
	sethook(function(event)
		if event == "count" then
			check_time()
		elseif getinfo(2, "f").func == chunk then
			for index = 1, math.huge do
				local name, value = getlocal(2, index)
				if not name then
					break
				end
				locals[name] = value
			end
		end
	end, request.call and "l" or "", 100000)
	local result, duration = chunk()
	sethook(check_time, "", 100000)
	return locals, result, duration
end

-- The line on which a function of the file starts, and the names of its parameters.
function host.signature(callee)
	local info, names = getinfo(callee, "S"), {}
	if info.source ~= CHUNK then
		return 0, names
	end
	local at = 1
	for _ = 2, info.linedefined do
		at = request.source:find("\n", at, true) + 1
	end
	local head, list = request.source:match("%f[%w_]function%f[^%w_]([^(]*)%(([^)]*)%)", at)
	names[1] = head and head:find(":") and "self" or nil
	for name in (list or ""):gsub("%-%-[^\n]*", ""):gmatch("[%w_]+") do
		names[#names + 1] = name
	end
	return info.linedefined, names
end

return host

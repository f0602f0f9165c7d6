-- The files under test: their globals, their place on the stack, their time limit and their errors.
--
-- A file can change every table that it can reach, `string` included. So each guard here uses
-- only locals that were taken before any file ran, and Python checks all that comes back.
local need = ...
local request, ask_python = need("request"), need("ask_python")

local getinfo, getlocal, sethook = debug.getinfo, debug.getlocal, debug.sethook
local compile, processor_time, set_environment = loadstring, os.clock, setfenv
local byte, error, pcall, type, xpcall = string.byte, error, pcall, type, xpcall

local host = {output = {}, newproxy = newproxy}
local MOST_OUTPUT_LINES = 1000

local ALLOWED = [[assert bit collectgarbage coroutine error getmetatable ipairs math next pairs
	pcall rawequal rawget rawset select setmetatable string table tonumber tostring type unpack
	xpcall _VERSION]]
local globals, kept = _G, {os = {date = os.date, time = os.time, difftime = os.difftime}}
for name in ALLOWED:gmatch("%S+") do
	kept[name] = globals[name]
end
for name in pairs(globals) do
	globals[name] = kept[name]
end
string.dump = nil

local environment = {}
host.environment = environment

-- Calls a function of worker.py, and lets nothing but text through, not even its errors.
function host.ask(...)
	local ok, answer = pcall(ask_python, ...)
	return ok and type(answer) == "string" and answer or nil
end

-- Compiled Lua can break out of any sandbox, so only source text is loaded.
local function load_source(text, name)
	if type(text) ~= "string" then
		error("bad argument #1 to 'loadstring' (string expected, got " .. type(text) .. ")", 0)
	elseif byte(text, 1) == 27 then
		return nil, "compiled Lua cannot be loaded"
	end
	local chunk, problem = compile(text, name, "t")
	return chunk and set_environment(chunk, environment), problem
end
loadstring = load_source

function setfenv(target, new)
	local callee = type(target) == "number" and target > 0 and getinfo(target + 1, "f").func or target
	if type(callee) ~= "function" or getinfo(callee, "S").source == "=formspec-anim" then
		error("setfenv can change only the file's own functions", 0)
	end
	return set_environment(callee, new)
end

function print(...)
	local words = {}
	for index = 1, select("#", ...) do
		words[index] = tostring((select(index, ...)))
	end
	if #host.output < MOST_OUTPUT_LINES then
		host.output[#host.output + 1] = table.concat(words, "\t")
	end
end

core = {}
minetest = core

-- The files that have been loaded. Messages name the Nth as `<file N>`, and Python knows its path.
local sources, numbers = {}, {}

local function load_file(number, source)
	local name = "=<file " .. number .. ">"
	sources[number], numbers[name] = source, number
	return load_source(source, name)
end

local refusal -- why the last file from outside the mod was not loaded

function loadfile(path)
	local answer = host.ask("read", tostring(path)) or ""
	local number, source = answer:match("^(%d+):(.*)$")
	if number == "0" then
		refusal = source
		return nil, refusal
	elseif not number then
		return nil, answer
	end
	return load_file(tonumber(number), source)
end

function dofile(path)
	local chunk, problem = loadfile(path)
	return (chunk or error(problem, 0))()
end

-- The line that is running, or 0, and the number of its file.
function host.place()
	for level = 2, 200 do
		local frame = getinfo(level, "Sl")
		if not frame then
			break
		elseif numbers[frame.source] then
			return frame.currentline, numbers[frame.source]
		end
	end
	return 0, 1
end

local lacking, last_lack = {}, {}

-- An `__index` that gives nil, so that `if core.something then` works, and remembers the name
-- in case of an error.
function host.lacks(owner)
	return function(_, name)
		if type(name) == "string" then
			lacking[name] = owner .. name
			last_lack = {name = owner .. name, host.place()}
		end
		return nil
	end
end

local function lack_behind(message, line, file)
	local kind, name = message:match("attempt to [%a ]- (%a+) '([%w_]+)' %(a nil value%)")
	if kind == "global" then
		return name
	elseif name then
		-- The file may know the function by a name of its own: `local find = core.find_path`.
		local field = (sources[file] or ""):match("%f[%w_]" .. name .. "%s*=%s*%a+%.([%w_]+)")
		return lacking[name] or lacking[field]
	end
	return message:find("nil") and last_lack[1] == line and last_lack[2] == file and last_lack.name
end

local function describe(problem)
	local message = tostring(problem)
	local file, line, rest = message:match("^<file (%d+)>:(%d+): (.*)$")
	if not rest then
		rest, line, file = message:gsub("^formspec%-anim:%d+: ", ""), host.place()
	end
	line, file = tonumber(line), tonumber(file)
	-- A mod may look for a function, and refuse to run without it.
	local near = last_lack[2] == file and math.abs(line - last_lack[1]) <= 3
	return {
		line = line, file = file, message = rest, lacking = lack_behind(rest, line, file) or nil,
		refused = refusal and rest:find(refusal, 1, true) and true,
		missed = near and last_lack.name:find("^core%.") and last_lack.name or nil,
	}
end

-- Nil if `action` ends well, else {line, file, message, lacking, refused, missed}.
function host.attempt(action)
	local ok, problem = xpcall(action, describe)
	sethook()
	if not ok then
		return type(problem) == "table" and problem or describe(problem)
	end
end

-- This only finds the line. A file that catches the error is stopped from outside.
local TOO_LONG = ("still running after the time limit of %g s"):format(request.seconds)
local function check_time()
	if processor_time() > request.seconds then
		error(TOO_LONG, 0)
	end
end

-- Runs the first file. Returns its top-level locals, if `--call` may want them, and its results.
function host.run_file()
	for name, value in pairs(globals) do
		environment[name] = value
	end
	environment._G = environment
	if request.namespace and environment[request.mod] == nil then
		environment[request.mod] = setmetatable({}, {__index = host.lacks(request.mod .. ".")})
	end
	setmetatable(environment, {__index = host.lacks("")})
	for _, name in ipairs({"math", "os", "table", "vector"}) do
		setmetatable(globals[name], {__index = host.lacks(name .. ".")})
	end
	function core.global_exists(name)
		return rawget(environment, name) ~= nil
	end

	local chunk, problem = load_file(1, request.source)
	if not chunk then
		error(problem, 0)
	end
	-- The added line is one on which all the file's locals are in scope.
	chunk = load_file(1, request.source .. "\nreturn") or chunk

	local locals = {}
	sethook(function(event)
		if event == "count" then
			check_time()
		elseif getinfo(2, "f").func == chunk then
			for index = 1, 256 do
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

-- The line on which a function of the files starts, its file, and the names of its parameters.
function host.signature(callee)
	local info, names = getinfo(callee, "S"), {}
	local file = numbers[info.source]
	if not file then
		return 0, 1, names
	end
	local source, at = sources[file], 1
	for _ = 2, info.linedefined do
		at = (source:find("\n", at, true) or 0) + 1
	end
	local head, list = source:match("%f[%w_]function%f[^%w_]([^(]*)%(([^)]*)%)", at)
	names[1] = head and head:find(":") and "self" or nil
	for name in (list or ""):gsub("%-%-[^\n]*", ""):gmatch("[%w_]+") do
		names[#names + 1] = name
	end
	return info.linedefined, file, names
end

return host

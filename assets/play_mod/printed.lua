-- Keeps what the mods print and log, without the engine's own lines, for the preview.
local need = ...
local json = need("json")

local file = assert(io.open(core.get_worldpath() .. "/printed.jsonl", "wb"))
local KEPT = {none = true, error = true, warning = true, action = true}
local LONGEST = 1000

local function keep(level, text)
	file:write(json.encode({level = level, text = text:sub(1, LONGEST)}), "\n")
	file:flush()
end

local engine_print, engine_log = print, core.log

function print(...)
	local words = {}
	for index = 1, select("#", ...) do
		words[index] = tostring((select(index, ...)))
	end
	local text = table.concat(words, "\t")
	keep("none", text)
	return engine_print(text)
end

function core.log(...)
	local level, text = ...
	if select("#", ...) == 1 then
		level, text = "none", level
	end
	if KEPT[level] and (type(text) == "string" or type(text) == "number") then
		keep(level, tostring(text))
	end
	return engine_log(...)
end

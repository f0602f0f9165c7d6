-- Writes down what each call returns, with none of the helpers under test.
local function written(value)
	if type(value) == "string" then
		return "'" .. value:gsub("%c", {["\27"] = "<ESC>", ["\n"] = "<LF>", ["\t"] = "<TAB>"}) .. "'"
	elseif type(value) == "number" then
		return ("%.17g"):format(value)
	elseif type(value) ~= "table" then
		return tostring(value)
	end
	local fields = {}
	for key, field in pairs(value) do
		fields[#fields + 1] = key .. "=" .. written(field)
	end
	table.sort(fields)
	return "{" .. table.concat(fields, " ") .. "}"
end

local function outcome(ok, ...)
	local values = {}
	for index = 1, select("#", ...) do
		values[index] = written((select(index, ...)))
	end
	return ok and table.concat(values, ", ") or "error"
end

local function show(calls)
	for index, call in ipairs(calls) do
		calls[index] = outcome(pcall(call))
	end
	return table.concat(calls, "\n")
end

core.register_craftitem(":m:log", {groups = {wood = 2, cold = -1, none = 0}})
core.register_craftitem(":m:bare", {})
core.register_alias("log", "m:log")

-- Marks text that comes from outside the file, so that it can be found again in the form.
local need = ...
local json, wanted = need("json"), need("request").awkward

-- The name of each input met so far; a mark holds its input's place in this list.
local awkward = {inputs = json.array()}
local numbers = {}

function awkward.mark(text, input)
	if not numbers[input] then
		table.insert(awkward.inputs, input)
		numbers[input] = #awkward.inputs
	end
	if wanted ~= input then
		return text
	end
	local fence = "~" .. numbers[input] .. "~"
	return text .. fence .. "; ] , \\" .. fence
end

-- Numbers, serialized data, escaped text and pieces of forms are not what a player typed.
function awkward.stored(text, owner, key)
	if key == "formspec" or tonumber(text) or text:find("^return ") or text:find("[%[{\\~]") then
		return text
	end
	return awkward.mark(text, ("the %s `%s`"):format(owner, key))
end

function awkward.argument(value, name)
	if type(value) == "string" then
		return awkward.mark(value, ("the argument `%s`"):format(name))
	elseif type(value) == "table" then
		for key, element in pairs(value) do
			local step = type(key) == "number" and "[]" or "." .. key
			value[key] = awkward.argument(element, name .. step)
		end
	end
	return value
end

return awkward

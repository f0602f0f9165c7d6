-- What the expressions in engine_answers.jsonl use.
core.register_node("m:stone", {description = "Stone\nHard"})
core.register_tool("m:pick", {stack_max = 5})
core.register_item("m:raw", {type = "craft"})
core.register_craftitem("m:old", {image = "old.png"})

local count = 0
local function inventory()
	count = count + 1
	local made = core.create_detached_inventory("i" .. count, {})
	made:set_size("main", 3)
	return made
end

local function held(owner)
	local strings = {}
	for index, stack in ipairs(owner:get_list("main")) do
		strings[index] = stack:to_string()
	end
	return table.concat(strings, "|")
end

local function meta()
	return ItemStack("m:log"):get_meta()
end

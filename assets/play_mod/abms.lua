-- Active block modifiers, on the story's clock.
local need = ...
local blocks, errors, engine_time = need("blocks"), need("errors"), need("engine_time")

local abms = {}
local interval_over = engine_time.every("abm_interval")
local waited = {}

local function listed(names)
	return type(names) == "string" and {names} or type(names) == "table" and names[1] and names
end

local function touches(pos, names)
	return core.find_node_near(pos, 1, names) ~= nil
end

local function applies(abm, pos)
	local wanted, unwanted = listed(abm.neighbors), listed(abm.without_neighbors)
	return pos.y >= (abm.min_y or -math.huge) and pos.y <= (abm.max_y or math.huge)
		and math.random(math.max(math.floor(abm.chance or 50), 1)) == 1
		and (not wanted or touches(pos, wanted)) and not (unwanted and touches(pos, unwanted))
end

-- In the block at `corner`, and in that and the blocks around it.
local function object_counts(corner)
	local low, high = vector.subtract(corner, 0.5), vector.add(corner, 15.5)
	local function count(margin)
		local found = 0
		for _, object in ipairs(core.get_objects_in_area(vector.subtract(low, margin), vector.add(high, margin))) do
			found = found + (object:get_luaentity() and 1 or 0)
		end
		return found
	end
	return count(0), count(16)
end

local function run(abm, names)
	core.set_last_run_mod(abm.mod_origin or "??")
	for index = 1, #blocks.corners do
		local corner = blocks.corners[index]
		for _, pos in ipairs((core.find_nodes_in_area(corner, vector.add(corner, 15), names))) do
			-- An earlier action may have changed the node.
			if core.find_nodes_in_area(pos, pos, names)[1] and applies(abm, pos) then
				abm.action(pos, core.get_node(pos), object_counts(corner))
			end
		end
	end
end

function abms.run(step)
	local passed = interval_over(step)
	if not passed then
		return
	end
	for index, abm in ipairs(core.registered_abms) do
		local interval, names = engine_time.single(abm.interval or 10), listed(abm.nodenames)
		waited[index] = (waited[index] or 0) + passed
		if waited[index] >= interval and names then
			waited[index] = waited[index] - interval
			errors.call(run, abm, names)
		end
	end
end

return abms

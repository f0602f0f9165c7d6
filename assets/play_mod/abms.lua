-- Active block modifiers, on the story's clock.
local need = ...
local blocks, errors = need("blocks"), need("errors")

local abms = {}
local INTERVAL = 1000 -- the engine looks at them once a second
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

local function run(abm, names)
	core.set_last_run_mod(abm.mod_origin or "??")
	for index = 1, #blocks.corners do
		local corner = blocks.corners[index]
		for _, pos in ipairs((core.find_nodes_in_area(corner, vector.add(corner, 15), names))) do
			-- An earlier action may have changed the node.
			if core.find_nodes_in_area(pos, pos, names)[1] and applies(abm, pos) then
				abm.action(pos, core.get_node(pos), 0, 0)
			end
		end
	end
end

function abms.run(now, tick)
	if now % INTERVAL >= tick then
		return
	end
	for index, abm in ipairs(core.registered_abms) do
		local interval, names = (abm.interval or 10) * 1000, listed(abm.nodenames)
		waited[index] = (waited[index] or 0) + INTERVAL
		if waited[index] >= interval and names then
			waited[index] = waited[index] - interval
			errors.call(run, abm, names)
		end
	end
end

return abms

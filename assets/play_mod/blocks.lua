-- The map blocks in which a node has been set. All others hold nothing but air.
local blocks = {corners = {}}
local known = {}

function blocks.note(pos)
	local corner = vector.multiply(vector.floor(vector.divide(vector.round(pos), 16)), 16)
	local key = core.hash_node_position(corner)
	if not known[key] then
		known[key] = true
		table.insert(blocks.corners, corner)
	end
end

function blocks.watch()
	for _, name in ipairs({"set_node", "add_node", "swap_node"}) do
		local original = core[name]
		core[name] = function(pos, ...)
			pcall(blocks.note, pos) -- a bad position is the engine's to report
			return original(pos, ...)
		end
	end
	for _, name in ipairs({"bulk_set_node", "bulk_swap_node"}) do
		local original = core[name]
		core[name] = original and function(places, ...)
			for _, pos in ipairs(type(places) == "table" and places or {}) do
				pcall(blocks.note, pos)
			end
			return original(places, ...)
		end
	end
end

return blocks

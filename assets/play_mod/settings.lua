-- Some settings only make the server serve formspec-anim. Mods see what a plain server has.
local need = ...
local plan = need("plan")

local real, hidden = core.settings, {}
local shown = Settings(core.get_worldpath() .. "/shown.conf")

for _, name in ipairs(plan.hidden_settings) do
	local ours = real:get(name)
	real:remove(name)
	if real:get(name) then -- the game's, or the engine's default
		shown:set(name, real:get(name))
	end
	if ours then -- a newer server drops the names that it has replaced
		real:set(name, ours)
	end
	hidden[name] = true
end

local methods = getmetatable(real)
for method in ("get get_bool get_flags get_pos has set set_bool set_pos remove"):gmatch("%S+") do
	local original = methods[method]
	methods[method] = original and function(self, ...)
		return original(self == real and hidden[...] and shown or self, ...)
	end
end

local to_table = methods.to_table

function methods.to_table(self)
	local values = to_table(self)
	for name in pairs(self == real and hidden or {}) do
		values[name] = nil
	end
	return values
end

return true

-- With a plan from `formspec-anim capture`, a stand-in player tours the game.
-- Without one, the mod records what real players are shown.
local folder = core.get_modpath(core.get_current_modname())
local modules = {}

local function need(name)
	modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(need)
	return modules[name]
end

local plan = io.open(need("tape").folder .. "/plan.json", "rb")
if plan then
	need("tour").start(core.parse_json(plan:read("*a")))
	plan:close()
else
	need("recorder").start()
end

-- Takes a stand-in player past every node and item, and saves the forms that they show.
local need = ...
local guard = need("guard") -- first, so that `origins` wraps its `core.after`
local choice, json, origins = need("choice"), need("json"), need("origins")
local stage, standin, tape = need("stage"), need("standin"), need("tape")

local tour = {}

local JOIN_SECONDS = 0.5
local VISITS_PER_STEP = 50

local plan, player
local visit -- {name, forms, errors}, while something is being opened

-- Tells the waiting `formspec-anim capture` how far the tour has come.
local function report(event)
	tape.append(tape.folder .. "/progress", json.encode(event))
end

local function begin(name)
	report({visiting = name})
	visit = {name = name, forms = {}, errors = {}}
end

local function on_show(_, formname, formspec)
	if not visit or formspec == "" then
		return
	end
	for _, form in ipairs(visit.forms) do
		if form.formname == formname then
			form.formspec = formspec
			return
		end
	end
	table.insert(visit.forms, {formname = formname, formspec = formspec})
end

local function sample()
	local function tape_of(owner)
		owner.tape = owner.tape or tape.new(visit.name, choice.hidden(visit.name))
		visit.found = true
		return owner.tape
	end
	for _, form in ipairs(visit.forms) do
		tape_of(form):sample(form.formspec, player)
	end
	local meta = core.get_meta(stage.POS)
	if meta:contains("formspec") then
		tape_of(visit):sample(meta:get_string("formspec"), player, meta)
	end
end

local function close(formname)
	for _, handler in ipairs(core.registered_on_player_receive_fields) do
		if handler(player, formname, {quit = "true"}) then
			return
		end
	end
end

local function reason_for_no_form(name)
	if visit.errors[1] then
		return visit.errors[1]
	elseif core.registered_items[name].on_receive_fields and not choice.hidden(name) then
		return "it takes fields, but showed no form when placed and right-clicked"
	elseif table.indexof(plan.nodes, name) > 0 then
		return "it showed no form"
	end
end

local function finish()
	sample()
	local reason = visit.refusal or not visit.found and reason_for_no_form(visit.name)
	if reason then
		report({missed = visit.name, reason = reason})
	elseif visit.errors[1] then
		report({missed = visit.name, reason = "saved, but may be incomplete: " .. visit.errors[1]})
	end
	local forms = visit.forms
	visit = nil
	for _, form in ipairs(forms) do
		guard.hurry(close, form.formname)
	end
	stage.clear(player)
end

local lists_at_start

-- `run` is how the steps are run: in a hurry, or in real time.
local function open(name, run)
	player:get_inventory():set_lists(lists_at_start)
	begin(name)
	local held = player:get_wielded_item()
	run(core.registered_nodes[name] and stage.place or stage.use, player, name)
	player:set_wielded_item(held)
	if core.registered_nodes[name] then
		for _, put in ipairs(plan.put) do
			run(function()
				visit.refusal = stage.put(player, put[1], put[2]) or visit.refusal
			end)
		end
		run(stage.right_click, player)
	end
end

local function join()
	player = standin.create(stage.PLAYER_POS)
	origins.watch_nodes()
	origins.watch_inventory_forms(player)
	stage.clear(player)
	begin("the player's arrival")
	for _, callbacks in ipairs({core.registered_on_newplayers, core.registered_on_joinplayers}) do
		for _, callback in ipairs(callbacks) do
			guard.call(callback, player)
		end
	end
	for _, item in ipairs(plan.give) do
		player:get_inventory():add_item("main", item)
	end
end

local function save_arrival()
	local forms = visit.forms
	table.insert(forms, 1, {formname = "inventory", formspec = player:get_inventory_formspec()})
	for _, form in ipairs(forms) do
		if choice.wants_origin(plan, origins.of(form.formspec)) then
			tape.new(form.formname == "" and "form" or form.formname):sample(form.formspec, player)
		end
	end
	if visit.errors[1] then
		report({missed = visit.name, reason = visit.errors[1]})
	end
	visit, lists_at_start = nil, player:get_inventory():get_lists()
end

-- The tour is a queue of acts, one in each server step. An act that returns false runs again.
-- Coroutines would read better, but older engines call mods back on the wrong stack in them.
local acts = {}

local function add(act)
	acts[#acts + 1] = act
end

local function add_wait(seconds, meanwhile)
	add(function(dtime)
		if meanwhile then
			meanwhile()
		end
		seconds = seconds - dtime
		return seconds <= 0
	end)
end

local function add_visits(names)
	if plan.seconds > 0 then
		for _, name in ipairs(names) do
			add(function()
				open(name, guard.call)
				sample()
			end)
			add_wait(plan.seconds, sample)
			add(finish)
		end
		return
	end
	for first = 1, #names, VISITS_PER_STEP do
		add(function()
			for index = first, math.min(first + VISITS_PER_STEP - 1, #names) do
				open(names[index], guard.hurry)
				finish()
			end
		end)
	end
end

local function step(dtime)
	if acts[1] and acts[1](dtime) ~= false then
		table.remove(acts, 1)
	end
end

local function prepare()
	local unknown = choice.unknown(plan)
	if not unknown then
		guard.wrap_callbacks(step)
		stage.load()
		add(function() return stage.is_running() == true end)
		add(join)
		add_wait(JOIN_SECONDS)
		add(save_arrival)
		add_visits(choice.items(plan))
	end
	add(function()
		report({done = true, unknown = unknown})
		core.request_shutdown()
	end)
end

function tour.start(new_plan)
	plan = new_plan
	function guard.on_error(message)
		if visit then
			table.insert(visit.errors, message)
		end
	end
	origins.watch_shown_forms(on_show)
	core.register_on_prejoinplayer(function()
		return "This server only captures forms."
	end)
	add(prepare)
	core.register_globalstep(step)
end

return tour

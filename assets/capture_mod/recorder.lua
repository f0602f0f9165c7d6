-- Records the forms that real players have on their screens.
local need = ...
local origins, private, recording = need("origins"), need("private"), need("recording")

local recorder = {}

local SAMPLE_SECONDS = 0.1
-- No client tells the server that it has opened a node's form. But a player in a form cannot
-- look around, so a gaze that rests this long on a node with a form is taken as opening it.
local GAZE_SECONDS = 0.5
local REACH = 10

local screens = {}

local function screen_of(name)
	screens[name] = screens[name] or {inventory = recording.new("inventory"), still_for = 0}
	return screens[name]
end

local function sample_shown(player, screen)
	if screen.shown then
		screen.shown.recording:sample(screen.shown.formspec, player)
	end
	screen.resent = false
end

local function on_show(name, formname, formspec)
	local player = core.get_player_by_name(name)
	if not player then
		return
	end
	local screen = screen_of(name)
	local same = screen.shown and screen.shown.formname == formname
	if screen.resent and (formspec == "" or not same) then
		sample_shown(player, screen)
	end
	if formspec == "" then
		if same or formname == "" then
			screen.shown = nil
		end
		return
	end
	if not same then
		screen.shown = {formname = formname, recording = recording.new(formname == "" and "form" or formname)}
	end
	-- Sampled in the next step: the mod may yet fill the form's inventories.
	screen.shown.formspec, screen.resent = formspec, true
end

local function on_fields(player, formname, fields)
	local screen = screen_of(player:get_player_name())
	if screen.shown and screen.shown.formname == formname then
		sample_shown(player, screen)
		screen.shown = not fields.quit and screen.shown or nil
	elseif formname == "" then
		screen.inventory:sample(player:get_inventory_formspec(), player)
		screen.inventory = fields.quit and recording.new("inventory") or screen.inventory
	end
end

local function pointed_node(eye, direction)
	for hit in core.raycast(eye, vector.add(eye, vector.multiply(direction, REACH)), false) do
		return hit.under
	end
end

local function sample_node(player, screen, elapsed)
	local eye, direction = player:get_pos(), player:get_look_dir()
	eye.y = eye.y + player:get_properties().eye_height
	local gaze = core.pos_to_string(eye, 2) .. core.pos_to_string(direction, 3)
	screen.still_for = gaze == screen.gaze and screen.still_for + elapsed or 0
	screen.gaze = gaze

	local pos = not screen.shown and pointed_node(eye, direction)
	if screen.node and not (pos and vector.equals(pos, screen.node.pos)) then
		screen.node = nil
	end
	if pos and not screen.node and screen.still_for >= GAZE_SECONDS then
		screen.node = {pos = pos}
	end
	local meta = screen.node and core.get_meta(pos)
	if meta and private.form_of(meta) ~= "" then
		screen.node.recording = screen.node.recording or recording.new(core.get_node(pos).name)
		screen.node.recording:sample(meta:get_string("formspec"), player, meta)
	end
end

-- Only a new text counts, or each dug block would add a shot of a form that nobody has open.
local function sample_inventory(player, screen)
	local formspec = player:get_inventory_formspec()
	if formspec ~= screen.inventory_formspec then
		screen.inventory_formspec = formspec
		screen.inventory:sample(formspec, player)
	end
end

function recorder.start()
	origins.watch_shown_forms(on_show)
	core.after(0, origins.watch_nodes)
	core.register_on_joinplayer(origins.watch_inventory_forms)
	core.register_on_leaveplayer(function(player)
		screens[player:get_player_name()] = nil
	end)
	-- These handlers run until one returns true, so ours goes in front once all are there.
	core.register_on_mods_loaded(function()
		core.register_on_player_receive_fields(on_fields)
	end)

	local elapsed = 0
	core.register_globalstep(function(dtime)
		elapsed = elapsed + dtime
		local due = elapsed >= SAMPLE_SECONDS
		for _, player in ipairs(core.get_connected_players()) do
			local screen = screen_of(player:get_player_name())
			if due or screen.resent then
				sample_shown(player, screen)
			end
			if due then
				sample_node(player, screen, elapsed)
			end
			sample_inventory(player, screen)
		end
		elapsed = due and 0 or elapsed
	end)
end

return recorder

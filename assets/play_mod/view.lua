-- Follows which form the client has open, and reports it whenever it changes.
local need = ...
local json, mentions, origins = need("json"), need("mentions"), need("origins")
local plan, scene = need("plan"), need("scene")

local view = {}
-- The client holds what is crafted in a list that no form shows.
local UNSEEN_LIST = "list[current_player;craftresult;0,0;1,1]"
local open -- {name, text} or {name, pos} or {name, inventory}
local openings, shown, reported = 0, json.array(), ""

local function player()
	return core.get_player_by_name(plan.player)
end

-- A form with a name inherits the `context` of the one that it replaces.
local function replace(form)
	openings = openings + (open and 0 or 1)
	form.context = form.pos or form.inventory and "current_player" or open and open.context
	open = form
end

-- What holds the inventory that `context` stands for, and that location as a form spells it.
function view.context()
	local context = open and open.context
	if type(context) == "table" then
		return core.get_meta(context), ("nodemeta:%d,%d,%d"):format(context.x, context.y, context.z)
	end
	return context and player(), context
end

-- With the lists that the client uses though the form does not show them.
local function with_unseen_lists(text)
	return UNSEEN_LIST .. text:gsub("listring%[([^;%]]*;[^;%]]*)%]", "list[%1;0,0;0,0]")
end

function view.close()
	open = nil
end

function view.open_node(pos)
	replace({name = "", pos = pos})
end

-- `text` stands in for the inventory's form, until that is set again.
function view.open_inventory(text)
	replace({name = "", inventory = player():get_inventory_formspec(), text = text})
end

origins.watch_shown_forms(function(player_name, name, text)
	if player_name ~= plan.player or not player() then
		return
	elseif text == "" then
		if open and (name == "" or name == open.name) then
			view.close()
		end
		return
	elseif name == "" then
		view.open_inventory(text)
	else
		replace({name = name, text = text})
	end
	shown[#shown + 1] = {name = name, text = text, origin = origins.of(text)}
end)

core.register_on_joinplayer(origins.watch_inventory_forms)

local function current_text()
	if type(open.context) == "table" then
		-- Once the node has no form, the client also closes one that has taken its place.
		local own = core.get_meta(open.context):get_string("formspec")
		return own ~= "" and open.text or own
	elseif open.inventory and open.inventory ~= player():get_inventory_formspec() then
		open.text = nil
	end
	return open.text or player():get_inventory_formspec()
end

local scanned, lists

-- Differs whenever the picture may. It is taken on every tick, so it must be cheap.
local function stamp()
	local text = open and player() and current_text() or ""
	if text == "" then
		view.close()
		return ""
	end
	if text ~= scanned then
		scanned, lists = text, mentions.of(with_unseen_lists(text))
	end
	local context, location = view.context()
	local parts = {openings, open.name, text, location or ""}
	for _, list in ipairs(lists) do
		local inventory = scene.inventory_at(list.location, player(), context)
		for _, stack in ipairs(inventory and inventory:get_list(list.name) or {}) do
			parts[#parts + 1] = stack:to_string()
		end
	end
	return table.concat(parts, "\0")
end

function view.has_news()
	return shown[1] ~= nil or stamp() ~= reported
end

function view.report()
	if open and player() then
		-- This makes the engine work out the craft preview now, and not in its next step.
		player():set_wielded_item(player():get_wielded_item())
	end
	local now = stamp()
	local report = {shown = shown, changed = now ~= reported}
	shown, reported = json.array(), now
	if open and report.changed then
		local text, meta = current_text(), open.pos and core.get_meta(open.pos)
		local context, location = view.context()
		report.form = {
			name = open.name, text = text, pos = open.pos, opening = openings,
			origin = origins.of(text), context = location,
			scene = scene.of(with_unseen_lists(text), player(), meta, context),
		}
	end
	return report
end

return view

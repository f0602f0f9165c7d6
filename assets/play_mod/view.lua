-- Follows which form each client has open, and reports it whenever it changes.
local need = ...
local json, mentions, origins = need("json"), need("mentions"), need("origins")
local players, private, scene = need("players"), need("private"), need("scene")

local view = {}
-- The client holds what is crafted in a list that no form shows.
local UNSEEN_LIST = "list[current_player;craftresult;0,0;1,1]"

-- What one player sees. Its `open` is nil, {name, text}, {name, pos} or {name, inventory}.
local Client = {}
Client.__index = Client
local clients = {}

local function client_of(name)
	clients[name] = clients[name]
		or setmetatable({name = name, openings = 0, shown = json.array(), reported = ""}, Client)
	return clients[name]
end

function Client:player()
	return core.get_player_by_name(self.name)
end

-- A form with a name inherits the `context` of the one that it replaces.
function Client:replace(form)
	self.openings = self.openings + (self.open and 0 or 1)
	form.context = form.pos or form.inventory and "current_player" or self.open and self.open.context
	self.open = form
end

-- What holds the inventory that `context` stands for, and that location as a form spells it.
function Client:context()
	local context = self.open and self.open.context
	if type(context) == "table" then
		return core.get_meta(context), ("nodemeta:%d,%d,%d"):format(context.x, context.y, context.z)
	end
	return context and self:player(), context
end

-- `text` stands in for the inventory's form, until that is set again.
function Client:open_inventory(text)
	self:replace({name = "", inventory = self:player():get_inventory_formspec(), text = text})
end

function Client:text()
	local open = self.open
	if type(open.context) == "table" then
		-- Once the node has no form, the client also closes one that has taken its place.
		local own = private.form_of(core.get_meta(open.context))
		return own ~= "" and open.text or own
	elseif open.inventory and open.inventory ~= self:player():get_inventory_formspec() then
		open.text = nil
	end
	return open.text or self:player():get_inventory_formspec()
end

-- With the lists that the client uses though the form does not show them.
local function with_unseen_lists(text)
	return UNSEEN_LIST .. text:gsub("listring%[([^;%]]*;[^;%]]*)%]", "list[%1;0,0;0,0]")
end

-- Differs whenever the picture may. It is taken on every tick, so it must be cheap.
function Client:stamp()
	local text = self.open and self:player() and self:text() or ""
	if text == "" then
		self.open = nil
		return ""
	end
	if text ~= self.scanned then
		self.scanned, self.lists = text, mentions.of(with_unseen_lists(text))
	end
	local context, location = self:context()
	local parts = {self.openings, self.open.name, text, location or ""}
	for _, list in ipairs(self.lists) do
		local inventory = scene.inventory_at(list.location, self:player(), context)
		for _, stack in ipairs(inventory and inventory:get_list(list.name) or {}) do
			parts[#parts + 1] = stack:to_string()
		end
	end
	return table.concat(parts, "\0")
end

function Client:report()
	local player = self:player()
	if self.open and player and self:text():find("craft", 1, true) then
		-- This makes the engine work out the craft preview now, and not in its next step.
		player:set_wielded_item(player:get_wielded_item())
	end
	local now = self:stamp()
	local open = self.open
	local report = {player = self.name, shown = self.shown, changed = now ~= self.reported}
	self.shown, self.reported = json.array(), now
	if open and report.changed then
		local text, meta = self:text(), open.pos and core.get_meta(open.pos)
		local context, location = self:context()
		report.form = {
			name = open.name, text = text, pos = open.pos, opening = self.openings,
			origin = origins.of(text), context = location,
			scene = scene.of(with_unseen_lists(text), player, meta, context),
		}
	end
	return report
end

-- Our client takes a form's text from the report, so the engine need not send it in many packets.
local show_formspec = core.show_formspec
function core.show_formspec(player_name, name, text, ...)
	return show_formspec(player_name, name, type(text) == "string" and text:sub(1, 1) or text, ...)
end

origins.watch_shown_forms(function(player_name, name, text)
	if type(player_name) ~= "string" or not core.get_player_by_name(player_name) then
		return
	end
	local client = client_of(player_name)
	if text == "" then
		if client.open and (name == "" or name == client.open.name) then
			client.open = nil
		end
		return
	elseif name == "" then
		client:open_inventory(text)
	else
		client:replace({name = name, text = text})
	end
	table.insert(client.shown, {name = name, text = text, origin = origins.of(text)})
end)

core.register_on_joinplayer(origins.watch_inventory_forms)

-- These four are about the player who has made the request.
function view.context() return client_of(players.name):context() end
function view.close() client_of(players.name).open = nil end
function view.open_node(pos) client_of(players.name):replace({name = "", pos = pos}) end
function view.open_inventory() client_of(players.name):open_inventory() end

function view.has_news()
	for _, client in pairs(clients) do
		if client.shown[1] or client:stamp() ~= client.reported then
			return true
		end
	end
end

function view.report()
	local reports = json.array()
	for index, name in ipairs(json.keys(clients)) do
		reports[index] = clients[name]:report()
	end
	return reports
end

return view

-- `/handbook` opens a form that looks up what an item is for.
local S = cauldron.S

local PAGES = {
	{item = "cauldron:herb", text = S("One leaf makes one potion.")},
	{item = "cauldron:bottle", text = S("You get it back when you drink.")},
	{item = "cauldron:potion", text = S("It heals four hearts.")},
}

local function find(query)
	for _, page in ipairs(PAGES) do
		if page.item:find(query:lower(), 1, true) then
			return page
		end
	end
end

local function show(name, query)
	core.show_formspec(name, "cauldron:handbook", cauldron.handbook_form(query, find(query)))
end

core.register_chatcommand("handbook", {
	params = "[<item>]",
	description = S("Look up an item of the cauldron"),
	func = show,
})

core.register_on_player_receive_fields(function(player, formname, fields)
	if formname == "cauldron:handbook" and (fields.search or fields.key_enter_field) then
		show(player:get_player_name(), fields.query or "")
	end
end)

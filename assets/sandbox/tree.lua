-- A formspec_ast tree as text, for `formspec_anim.show_formspec`.

-- The fields of each element. One with `?` is left out with its `;` if the element lacks it.
-- Those after `|` are left out from the end.
local BOX, MIDDLE = "x,y;w,h;", "middle_x,middle_y,middle_x2,middle_y2"
local SHAPES = {}
for names, shape in pairs({
	["anchor container padding position"] = "x,y",
	["no_prepend container_end scroll_container_end"] = "",
	["button button_exit button_key pwdfield"] = BOX .. "name;label",
	["button_url button_url_exit"] = BOX .. "name;label;url",
	["image_button image_button_exit"] = BOX .. "texture_name;name;label|noclip;drawborder;pressed_texture_name",
	["background background9"] = BOX .. "texture_name|auto_clip;" .. MIDDLE,
	["field textarea"] = "?x,y;?w,h;name;label;default",
	["label vertlabel"] = "x,y;?w,h;label",
	["style style_type"] = "?selectors;?name;props",
	["scrollbaroptions tableoptions"] = "opts",
	animated_image = BOX .. "name;texture_name;frame_count;frame_duration|frame_start;" .. MIDDLE,
	bgcolor = "bgcolor|fullscreen;fbgcolor",
	box = BOX .. "color",
	checkbox = "x,y;name;label|selected",
	dropdown = BOX .. "name;items;selected_idx|index_event",
	field_close_on_enter = "name;close_on_enter",
	field_enter_after_edit = "name;enter_after_edit",
	formspec_version = "version",
	hypertext = BOX .. "name;text",
	image = BOX .. "texture_name|" .. MIDDLE,
	item_image = BOX .. "item_name",
	item_image_button = BOX .. "item_name;name;label",
	list = "inventory_location;list_name;x,y;w,h|starting_item_index",
	listcolors = "slot_bg_normal;slot_bg_hover|slot_border;tooltip_bgcolor;tooltip_fontcolor",
	listring = "?inventory_location;?list_name",
	model = BOX .. "name;mesh;textures|rotation_x,rotation_y;continuous;mouse_control;"
		.. "frame_loop_begin,frame_loop_end;animation_speed",
	real_coordinates = "bool",
	scroll_container = BOX .. "scrollbar_name;orientation|scroll_factor;content_padding",
	scrollbar = BOX .. "orientation;name;value",
	set_focus = "name|force",
	size = "w,h,fixed_size",
	tabheader = "x,y;?w,h;name;captions;current_tab|transparent;draw_border",
	table = BOX .. "name;cells;selected_idx",
	tablecolumns = "tablecolumns",
	textlist = BOX .. "name;listelems|selected_idx;transparent",
	tooltip = "?x,y;?w,h;?gui_element_name;tooltip_text|bgcolor;fontcolor",
}) do
	for name in names:gmatch("%S+") do
		SHAPES[name] = shape
	end
end

-- A list is parted by commas, and options by `between`.
local function written(value, between)
	if type(value) ~= "table" then
		return core.formspec_escape(tostring(value))
	elseif value.type then -- a table's column
		return value.type .. (next(value.opts or {}) and "," .. written(value.opts, ",") or "")
	end
	local parts = {}
	for key, each in pairs(value) do
		parts[#parts + 1] = (type(key) == "string" and key .. "=" or "") .. written(each)
	end
	return table.concat(parts, (value[1] == nil or type(value[1]) == "table") and between or ",")
end

local function parameters(element, shape)
	local parts, needed = {}, 0
	for start, optional, fields in shape:gmatch("()(%??)([%w_,]+)") do
		local values = {}
		for field in fields:gmatch("[^,]+") do
			values[#values + 1] = element[field] ~= nil and written(element[field], ";") or nil
		end
		if values[1] or optional == "" then
			parts[#parts + 1] = table.concat(values, ",")
			needed = (values[1] or not shape:sub(1, start):find("|")) and #parts or needed
		end
	end
	return table.concat(parts, ";", 1, needed)
end

local function unparse(tree)
	local version = tree.formspec_version or 1
	local parts = {version > 1 and ("formspec_version[%d]"):format(version) or ""}
	for _, element in ipairs(tree) do
		local name = element.type
		local shape = SHAPES[name] or error(("a tree cannot hold the element `%s`"):format(tostring(name)), 0)
		parts[#parts + 1] = name .. "[" .. parameters(element, shape) .. "]"
		if SHAPES[name .. "_end"] then
			parts[#parts + 1] = unparse(element) .. name .. "_end[]"
		end
	end
	return table.concat(parts)
end

return unparse

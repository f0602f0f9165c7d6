local S, F = cauldron.S, core.formspec_escape

local STYLE = table.concat({
	"no_prepend[]bgcolor[;neither]",
	"background9[0,0;0,0;cauldron_panel.png^\\[resize:48x48;true;16]",
	"listcolors[#1d1729;#3a2f52;#594a7a;#1d1729;#f3ead7]",
	"style_type[button;border=false;bgimg=cauldron_button.png^\\[resize:24x24;bgimg_middle=8]",
	"style_type[button:hovered;bgcolor=#d8ffd0]",
})

-- A one-shot of 100 frames of 40 ms. The frame's number replaces %s, as the percentage that is full.
local BAR = F("cauldron_bar.png^[lowpart:%s:cauldron_bar_full.png^[transformR270")
	.. ":100,40;true"

function cauldron.brewing_form(brewing)
	return table.concat({
		"formspec_version[6]size[10.75,7.9]", STYLE,
		"style_type[label;font=bold;font_size=*1.3]",
		"label[0.5,0.7;", F(core.colorize("#f2c96b", S("Cauldron"))), "]",
		"style_type[label;font=normal;font_size=*1]",

		"label[0.5,1.7;", F(S("Herbs")), "]list[context;herbs;0.5,2;1,1;]",
		"label[1.75,1.7;", F(S("Bottles")), "]list[context;bottles;1.75,2;1,1;]",
		"label[9.25,1.7;", F(S("Potions")), "]list[context;potions;9.25,2;1,1;]",
		"image[3,2.15;0.7,0.7;cauldron_arrow.png]image[7.7,2.15;0.7,0.7;cauldron_arrow.png]",
		brewing and "animated_image[4.2,0.5;3,3;;cauldron_boiling.png;4;120]"
			or "image[4.2,0.5;3,3;cauldron_pot.png]",
		brewing and "animated_image[4.2,3.75;3,0.25;" .. BAR .. "]"
			or "image[4.2,3.75;3,0.25;cauldron_bar.png]",
		"label[0.5,3.9;", F(brewing and S("Brewing") or S("Ready")), "]",
		"button[8,3.5;2.25,0.75;stir;", F(S("Stir")), "]",
		"tooltip[stir;", F(S("Speeds up the brew")), "]",

		"list[current_player;main;0.5,5.15;8,2;]",
		"listring[context;potions]listring[current_player;main]listring[context;herbs]",
	})
end

function cauldron.handbook_form(query, page)
	return table.concat({
		"formspec_version[6]size[8,4.5]", STYLE,
		"field[0.5,0.9;4.75,0.75;query;", F(S("Look up")), ";", F(query), "]",
		"field_close_on_enter[query;false]",
		"button[5.5,0.9;2,0.75;search;", F(S("Search")), "]",
		page and ("item_image[0.5,2.25;1.5,1.5;%s]"):format(page.item) or "",
		"label[2.4,3;", F(page and page.text or S("Nothing found")), "]",
	})
end

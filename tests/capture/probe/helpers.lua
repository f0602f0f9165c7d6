-- Runs both in the server and in the single-file runner, whose answers must be the same.
local S = minetest.get_translator("probe")
local named = ItemStack("probe:none 3 20")
named:get_meta():set_string("description", "Named")
local answers = {
	minetest.formspec_escape("a[b]c;d,e\\f"), minetest.formspec_escape(12),
	S("plain"), S("@1 of @2@n@@ @=", 3, S("nested")), minetest.translate("", "no domain"),
	minetest.get_translated_string("xx", S("@1 items", 3)),
	minetest.get_color_escape_sequence("red"), minetest.get_background_escape_sequence("#123"),
	minetest.strip_colors(minetest.colorize("red", "two\nlines")),
	minetest.strip_background_colors(minetest.get_color_escape_sequence("red") .. "x"),
	minetest.wrap_text("the quick brown fox jumps over the lazy dog", 15),
	minetest.rgba(1, 2, 255), minetest.rgba(1, 2, 3, 4), minetest.inventorycube("a^b", "c", "d"),
	minetest.pos_to_string({x = 1, y = -2.5, z = 3}),
	minetest.pos_to_string({x = 1.26, y = 2, z = 3}, 1),
	minetest.pos_to_string(minetest.string_to_pos("(1, 2,3)")),
	minetest.hash_node_position({x = 1, y = 2, z = -32000}),
	minetest.deserialize(minetest.serialize({a = {"x\ny"}})).a[1],
	minetest.encode_base64("abc"), minetest.encode_base64("abcd"),
	tostring(minetest.is_yes("Y")), tostring(minetest.is_yes("0")),
	table.concat(("a,,b,c"):split(), "|"), table.concat(("a,,b,c"):split(",", true, 2), "|"),
	table.concat(("a1b22c"):split("%d+", false, -1, true), "|"), (" a b "):trim(),
	table.indexof({"a", "b"}, "b"), table.indexof({}, "b"),
	math.round(-2.5), math.round(0.49), math.sign(-3), math.hypot(3, 4),
	bit.band(0xff0f, 0x0ff0), bit.bor(1, 2, 8), bit.bxor(-1, 5), bit.lshift(1, 31),
	bit.rshift(-1, 28), bit.arshift(-256, 4), bit.tohex(48879), bit.tohex(255, -2),
	tostring(vector.new(1, 2, 3) * 2 - vector.new(1, 1, 1)),
	ItemStack("probe:none"):to_string(), ItemStack("probe:none 0"):to_string(),
	ItemStack({name = "probe:none", count = 4}):to_string(), named:to_string(),
}
return table.concat(answers, "\n")

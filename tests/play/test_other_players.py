"""The steps for other players, entities, held keys and changed clients."""

import pytest
from in_process import write

from formspec_anim import FormspecError, play
from formspec_anim.load import load
from formspec_anim.playing.story.story_run import run_story
from formspec_anim.project.options import Options

SHOP = """
log = {}
local function note(...) log[#log + 1] = table.concat({...}, " ") end
local function named(player)
	local keys = player:get_player_control()
	return player:get_player_name()
		.. (keys.sneak and "+sneak" or "") .. (keys.aux1 and "+aux1" or "")
end
core.register_craftitem("toy:coin", {})
core.register_craftitem("toy:wand", {on_use = function(_, user) note("use", named(user)) end})
core.register_node("toy:shop", {
	on_construct = function(pos)
		local meta = core.get_meta(pos)
		meta:set_string("formspec", "size[8,6]label[0,0;Shop]list[current_player;main;0,2;8,4]")
		meta:get_inventory():set_size("till", 2)
	end,
	on_punch = function(_, _, puncher) note("punch", named(puncher)) end,
	on_receive_fields = function(_, _, fields, sender)
		note("fields", named(sender), core.write_json(fields))
	end,
	allow_metadata_inventory_take = function(pos, _, _, stack, player)
		return core.is_protected(pos, player:get_player_name()) and 0 or stack:get_count()
	end,
})
core.register_node("toy:mine", {
	on_construct = function(pos) core.get_meta(pos):get_inventory():set_size("fuse", 1) end,
	on_punch = function() error("boom") end,
	allow_metadata_inventory_put = function() end,
})
core.register_entity("toy:clerk", {
	on_rightclick = function(_, clicker)
		local form = "size[3,1]label[0,0;Hello " .. named(clicker) .. "]"
		core.show_formspec(clicker:get_player_name(), "toy:clerk", form)
	end,
	on_punch = function(_, puncher) note("hit", named(puncher)) return true end,
})
core.register_on_joinplayer(function(player)
	local name = player:get_player_name()
	note("join", name, core.get_player_privs(name).fly and "flying" or "walking")
end)
core.register_on_leaveplayer(function(player) note("leave", named(player)) end)
"""


@pytest.fixture
def player(mod):
    with play(mods=[mod(SHOP)]) as player:
        player.lua("log = {}")
        yield player


def test_protection_keeps_a_stranger_from_the_till_and_from_digging(player):
    bob, eve = player.join("bob"), player.join("eve", privs=["interact", "protection_bypass"])
    player.place("toy:shop")
    player.give("toy:coin 9")
    player.move("main[1]", "till[2]")
    player.protect("player")
    bob.move("till[2]", "main[1]")
    bob.dig()
    eve.move("context:till[2]", "main[1]", count=2)
    player.protect("")
    assert bob.inventories["current_player"]["main"][0] == ""
    bob.move("till[2]", "main[1]")
    held = [each.inventories["current_player"]["main"][0] for each in (player, bob, eve)]
    assert held == ["", "toy:coin 7", "toy:coin 2"]
    bob.dig()
    assert bob.lua("core.get_node({x = 8, y = 8, z = 8}).name") == "air"


def test_a_player_leaves_and_comes_back_with_their_things(player):
    bob = player.join("bob", privs="interact,fly")
    bob.give("toy:coin")
    bob.open("toy:shop")
    bob.leave()
    assert bob.form is None
    with pytest.raises(FormspecError, match="`bob` has left"):
        bob.punch()
    player.leave()
    player.lua("core.after(1, function() late = #core.get_connected_players() end)")
    player.wait(1100)
    assert player.lua("late") == 0
    player.join("bob")
    assert bob.inventories["current_player"]["main"][0] == "toy:coin"
    assert bob.lua("log") == ["join bob flying", "leave bob", "leave player", "join bob flying"]


def test_the_admin_can_give_items_by_command(player):
    player.chat("/giveme toy:coin")
    assert player.inventories["current_player"]["main"][0] == "toy:coin"


def test_keys_are_held_only_during_the_click(player):
    player.open("toy:shop", keys="sneak")
    assert player.form is None
    player.punch(keys=["sneak", "aux1"])
    player.punch("toy:clerk")
    player.wield(3)
    player.use("toy:wand", keys=["aux1"])
    assert player.inventories["current_player"]["main"][:3] == ["", "", "toy:wand"]
    player.wield(1)
    player.open("toy:clerk", keys=["sneak"])
    player.expect("Hello player+sneak")
    assert player.lua("log") == ["punch player+sneak+aux1", "hit player", "use player+aux1"]
    assert player.lua("#core.get_objects_inside_radius({x = 8, y = 8, z = 8}, 1)") == 1


def test_send_gives_the_mod_exactly_these_fields(player):
    player.open("toy:shop")
    player.send("price=a=b")
    player.send({"quit": "true"})
    assert player.form is None
    player.send("far=", at=(8, 8, 8))
    player.send(at=(8, 8, 8), long="far")
    assert player.lua("#table.remove(log)") > 150_000
    sent = ['{"price":"a=b"}', '{"quit":"true"}', '{"far":""}']
    assert player.lua("log") == [f"fields player {each}" for each in sent]


def test_expect_reads_the_chat_and_can_want_a_text_absent(player):
    bob = player.join("bob")
    player.lua("core.after(0.5, core.chat_send_player, 'bob', 'Not yours')")
    bob.expect("Not yours", where="chat")
    player.expect("Not yours", where="chat", absent=True)
    player.expect("Shop", absent=True)
    player.open("toy:shop")
    with pytest.raises(FormspecError, match="the form shows `Shop`"):
        player.expect("Shop", absent=True)


def test_a_wrong_step_names_its_cause_and_the_world_goes_on(player):
    player.give("toy:coin")
    player.place("toy:shop")
    for step, message in [
        (lambda: player.join("Player"), "`player` has joined already"),
        (lambda: player.join("no one"), "is not a player's name"),
        (lambda: player.join("bob", privs=["shuot"]), "no privilege `shuot`.*shout"),
        (lambda: player.spawn("toy:clerc"), "no entity `toy:clerc`.*toy:clerk"),
        (lambda: player.wield(9), "slots 1 to 8"),
        (lambda: player.move("til[1]", "main[1]"), "no list `til`.*till"),
        (lambda: player.move("main[1]", "till[3]"), "slots 1 to 2"),
        (lambda: player.send("a=1"), "no form is open"),
        (lambda: player.send("a"), "NAME=VALUE"),
        (lambda: player.punch(keys=["shift"]), "sneak"),
        (lambda: player.dig(at=(8, 9, 8)), "no node at 8,9,8"),
        (lambda: player.punch("toy:mine"), r"init.lua:\d+: boom"),
        (lambda: player.move("main[1]", "fuse[1]"), r"init.lua:\d+: allow_\w+ must return a num"),
    ]:
        with pytest.raises(FormspecError, match=message):
            step()


def test_a_story_films_the_screen_of_the_player_whose_turn_it_is(mod):
    mod(SHOP)
    story = """\
open toy:shop
wait 1s
join bob
as bob
lua [[
  assert(player:get_player_name() == "bob")
]]
open toy:clerk
wait 1s
as player
expect Shop
wait 1s
"""
    run = run_story(write("toy/two.story", story), Options(), load)
    assert run.diagnostics == []
    titles = [shot.sent.source.title for shot in run.shots]
    assert titles == ["the node's form", "toy:clerk", "the node's form"]

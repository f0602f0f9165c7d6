"""Which inventory `context` is, and where a shift-click goes. As in Luanti 5.17's client."""

import pytest

import formspec_anim

BOX = """
local HEAD = "size[8,8]list[current_player;main;0,4;8,1]"
minetest.register_node("toy:box", {
    on_construct = function(pos)
        local meta = minetest.get_meta(pos)
        meta:get_inventory():set_size("shown", 1)
        meta:get_inventory():set_size("hidden", 1)
        meta:get_inventory():set_stack("shown", 1, "toy:box 3")
        meta:set_string("formspec", HEAD .. "list[context;shown;0,0;1,1]button[2,0;2,1;more;More]"
            .. "listring[nodemeta:8,8,8;shown]listring[context;hidden]")
    end,
    on_receive_fields = function(_, _, _, player)
        minetest.show_formspec(player:get_player_name(), "toy:more",
            HEAD .. "list[current_name;shown;0,0;1,1]listring[]")
    end,
})
minetest.register_on_joinplayer(function(player)
    player:set_inventory_formspec(HEAD .. "list[context;craft;0,0;3,3]listring[]")
end)
"""


@pytest.fixture
def player(mod):
    with formspec_anim.play(mods=[mod(BOX)]) as player:
        yield player


def first_stack(player, owner, name):
    return player.lua(f"{owner}:get_inventory():get_stack('{name}', 1):to_string()")


def test_a_ring_may_name_the_node_by_its_position_and_a_list_that_is_not_shown(player):
    player.open("toy:box")
    player.click("nodemeta:8,8,8:shown[1]", shift=True)
    assert first_stack(player, "core.get_meta(vector.new(8, 8, 8))", "hidden") == "toy:box 3"


def test_a_form_that_replaces_a_nodes_form_keeps_the_node_and_closes_with_it(player):
    player.open("toy:box")
    player.click("more")
    assert player.form.name == "toy:more"
    player.click("shown[1]", shift=True)
    assert first_stack(player, "player", "main") == "toy:box 3"
    player.lua("core.remove_node(vector.new(8, 8, 8))")
    assert player.form is None


def test_in_the_inventory_the_context_is_the_player(player):
    player.give("toy:box 2")
    player.inventory()
    player.click("main[1]", shift=True)
    assert first_stack(player, "player", "craft") == "toy:box 2"

"""Moving stacks with the mouse."""

import pytest
from form_player import Player

from formspec_anim.form import resend
from formspec_anim.form.messages import Address, action_text
from formspec_anim.form.stacks import Stock, stack_text
from formspec_anim.media.scene.items import ItemStack, parse_stack

LISTS = (
    "list[current_player;main;0,0;5,1]list[context;box;0,2;3,1]"
    "listring[current_player;craft]listring[]listring[current_player;main]"
    "list[current_player;craftpreview;0,4;1,1]"
)
SCENE = {
    "inventories": {
        "current_player": {
            "main": ["t:a 9", "t:b 5", "", "t:a 3", ""],
            "craftpreview": ["t:b 4"],
            "craftresult": [""],
        },
        "context": {"box": ["", "t:a 8", ""]},
    },
    "items": {"t:a": {"stack_max": 10}},
}


def texts(actions):
    return [action_text(each, lambda location: location[:3]).strip() for each in actions]


def held(player):
    carried = player.form.state.carried
    return stack_text(carried.stack) if carried else ""


def stacks(player, location, name):
    stock = Stock(player.form.layout.scene)
    return [stack_text(stock[address]) for address in stock.slots(location, name)]


@pytest.mark.parametrize(
    ("clicks", "actions", "carried"),
    [
        ([("main[1]",), ("box[1]",)], ["Move 9 cur main 0 con box 0"], ""),
        ([("main[1]",), ("box[2]",)], ["Move 2 cur main 0 con box 1"], "t:a 7"),
        ([("main[1]",), ("main[2]",)], ["Move 9 cur main 0 cur main 1"], "t:b 5"),
        ([("main[1]",), ("main[1]",)], [], ""),
        ([("main[1]", "right")], [], "t:a 5"),
        ([("main[1]", "right"), ("main[1]", "right")], [], "t:a 4"),
        ([("main[1]",), ("main[3]", "right")], ["Move 1 cur main 0 cur main 2"], "t:a 8"),
        ([("main[1]", "left", True)], ["MoveSomewhere 9 cur main 0 con box"], ""),
        ([("box[2]", "right", True)], ["MoveSomewhere 1 con box 1 cur main"], ""),
        ([("main[1]", "left", False, True)], ["Move 1 cur main 3 cur main 0"], "t:a 10"),
        ([("main[1]",), ((5, 5), "right")], ["Drop 1 cur main 0"], "t:a 8"),
        ([("main[1]",), ((5, 5),)], ["Drop 9 cur main 0"], ""),
        ([("main[1]",), ("craftpreview[1]",)], [], "t:a 9"),
        ([("craftpreview[1]", "middle")], ["Craft 10 cur"], ""),
    ],
)
@pytest.mark.parametrize("served", [True, False])
def test_clicks(clicks, actions, carried, served):
    if not served and "craftpreview" in clicks[-1][0]:
        actions, carried = ["Move 9 cur main 0 cur craftpreview 0"][: len(clicks) - 1], "t:b 4"
    player = Player(LISTS, SCENE, served=served)
    assert texts(each for click in clicks for each in player.click(*click)) == actions
    assert held(player) == carried


def test_dragging():
    player = Player(LISTS, SCENE, served=False)
    assert texts(player.drag("main[2]", "box[3]")) == ["Move 5 cur main 1 con box 2"]
    player.click("main[1]")
    player.drag("main[2]", "main[3]", "box[3]", "box[2]", "main[5]")
    assert stacks(player, "current_player", "main") == ["t:a 1", "t:a 2", "t:a 2", "t:a 3", "t:a 2"]
    assert (stacks(player, "context", "box"), held(player)) == (["", "t:a 10", "t:b 5"], "t:a 1")


def test_the_wheel_takes_and_puts_one():
    player = Player(LISTS, SCENE)
    player.wheel("main[1]", 3)
    assert texts(player.wheel("main[3]", -1)) == ["Move 1 cur main 0 cur main 2"]
    assert held(player) == "t:a 2"


def test_with_no_server_a_shift_click_fills_stacks_first():
    player = Player(LISTS, SCENE, served=False)
    player.click("main[1]", shift=True)
    assert stacks(player, "context", "box") == ["t:a 7", "t:a 10", ""]


def test_a_move_that_the_server_refuses_goes_back():
    player = Player(LISTS, SCENE)
    player.click("main[1]")
    player.click("main[3]")
    assert stacks(player, "current_player", "main")[:3] == ["", "t:b 5", "t:a 9"]
    player.sync()
    assert (stacks(player, "current_player", "main")[:3], held(player)) == (
        ["t:a 9", "t:b 5", ""],
        "",
    )


def test_a_swap_with_another_inventory_waits_for_the_server():
    player = Player(LISTS, SCENE)
    player.click("main[2]")
    player.click("box[2]")
    assert held(player) == "t:b 5"
    player.sync(main=["", "t:a 8"], box=["", "t:b 5", ""])
    assert held(player) == "t:a 8"
    player.receive("list[context;box;0,2;3,1]", resend.replaced)
    assert texts(player.click("box[1]")) == ["Move 8 cur main 1 con box 0"]


def test_what_is_crafted_is_picked_up_or_with_shift_sent_on():
    player = Player(LISTS, SCENE)
    assert texts(player.click("craftpreview[1]")) == ["Craft 1 cur"]
    assert (player.sync(craftresult=["t:b 4"]), held(player)) == ([], "t:b 4")
    assert texts(player.click("main[3]")) == ["Move 4 cur craftresult 0 cur main 2"]
    player.sync(craftresult=[""])
    assert texts(player.click("craftpreview[1]", shift=True)) == ["Craft 99 cur"]
    assert texts(player.sync(craftresult=["t:b 12"])) == [
        "MoveSomewhere 12 cur craftresult 0 cur main"
    ]
    assert (player.sync(craftresult=["t:b 2"]), held(player)) == ([], "t:b 2")


def test_a_stack_keeps_its_wear_and_metadata():
    stack = ItemStack("t:a", 2, 7, (("description", 'é "x"'),))
    assert parse_stack(stack_text(stack)) == stack
    scene = {"inventories": {"context": {"box": [stack_text(stack), ""]}}}
    player = Player("list[current_name;box;0,0;2,1]", scene, served=False)
    player.click("box[1]", "right")
    player.click("box[2]")
    assert parse_stack(player.form.stacks[Address("context", "box", 1)]) == stack._replace(amount=1)

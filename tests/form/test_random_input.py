"""Whatever the player does, the form can be drawn and no item is made or lost."""

import random

import pytest
from form_player import Player

from formspec_anim.form import keys, resend
from formspec_anim.form.layout.display import Drawings, display
from formspec_anim.form.messages import Drop
from formspec_anim.form.stacks import Stock

PARTS = [
    "field[0,0;2,1;f;;one two]",
    "pwdfield[2,0;2,1;;]",
    "textarea[4,0;2,1;t;;a long text that wraps\r\n\nand goes on]",
    "textarea[6,0;2,1;;;fixed]",
    "dropdown[0,1;2,1;d;a,b,c,d,e,f,g;0]dropdown[2,1;2,1;e;;1]",
    "tabheader[4,2;tabs;A,B;1]checkbox[6,1.5;c;C]",
    "textlist[0,2;2,1;l;]",
    "tablecolumns[tree;text]table[2,2;3,1;l;0,a,1,b,2,c,0,d,1,e;3]",
    "tablecolumns[tree;text]table[5,2;3,1;l;0,a,2,b;-1]",
    "hypertext[8,0;2,3;h;<action name=a>a b\nc</action> d\ne\nf\ng\nh\ni\nj\nk]",
    "scrollbar[9,3;1,2;vertical;s;0]scroll_container[6,3;3,2;s;vertical]button[0,3;1,1;b;]"
    "scroll_container_end[]",
    "button_key[0,5;2,1;k;KEY_KEY_A]image_button[2,5;1,1;blank.png;i;I]label[3,5.5;a\nb]",
]
LISTS = "list[context;a;0,3;4,2]list[current_player;main;0,6;8,1]listring[]"
SCENE = {
    "inventories": {
        "context": {"a": ["t:a 90", "t:b 3", "", "t:a 30", "", "", "t:b", ""]},
        "current_player": {"main": ["t:a 7", "", "t:b 120", "", "t:a 1 5", "", "", ""]},
    }
}


def total(scene):
    stock = Stock(scene)
    lists = ("context", "a"), ("current_player", "main")
    return sum(stock[slot].amount for each in lists for slot in stock.slots(*each))


@pytest.mark.parametrize("seed", range(4))
def test_random_input(seed):
    dice, player = random.Random(seed), Player("".join(PARTS) + LISTS, SCENE, served=False)
    form, items = player.form, total(player.form.layout.scene)
    left, top, right, bottom = form.layout.rect.inset(-20, -20)
    button, flip = (
        lambda: dice.choice(["left"] * 4 + ["right", "middle"]),
        lambda: dice.random() < 0.2,
    )
    names = [*keys.NAMES, "ctrl+a", "ctrl+x", "ctrl+v"]
    inputs = [
        *[lambda: form.move((dice.randint(left, right), dice.randint(top, bottom)))] * 4,
        *[lambda: form.press(button(), flip(), flip()), lambda: form.release(button())] * 3,
        *[lambda: form.key("shift+" * flip() + "ctrl+" * flip() + dice.choice(names))] * 4,
        lambda: form.wheel(dice.randint(-2, 2), flip()),
        lambda: form.write(dice.choice(["d", "x y", "\b", "\n"])),
    ]
    earlier = drawn_form = None
    for step in range(400):
        messages = dice.choice(inputs)()
        state = form.state._replace(caret=step % 3 == 0)
        if form.form is not drawn_form:
            earlier, drawn_form = Drawings(), form.form
        reused, fresh = display(form.layout, state, earlier), display(form.layout, state)
        assert (*reused[:3], vars(reused.sheet)) == (*fresh[:3], vars(fresh.sheet))
        items -= sum(each.amount for each in messages if isinstance(each, Drop))
        assert total(form.layout.scene) == items
        if step % 20 == 19:
            survivors = dice.choice([resend.resent, resend.kept, resend.edited, resend.replaced])
            player.receive("".join(dice.sample(PARTS, 9)) + LISTS, survivors)
            assert display(form.layout, form.state).ops
            assert isinstance(form.texts(), list)

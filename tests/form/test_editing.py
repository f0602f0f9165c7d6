"""Keys and the mouse in a text box, and on a model."""

import pytest
from drawing import WHITE
from form_player import Player

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.layout import skin
from formspec_anim.form.layout.display import display
from formspec_anim.paint.ops import Fill


def text_in(player):
    return player.form.find("f").widget.text_in(player.form.state)


def fills(player, color):
    ops = display(player.form.layout, player.form.state).ops
    return [op.bounds for op in ops if isinstance(op, Fill) and op.color[:4] == tuple(color)]


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("", "hello wide world|"),
        ("home", "|hello wide world"),
        ("left backspace delete", "hello wide wor|"),
        ("home backspace end delete", "hello wide world|"),
        ("ctrl+a", "|"),
        ("shift+left shift+left", "hello wide wor|"),
        ("home right shift+end", "h|"),
        ("ctrl+left", "hello wide |world"),
        ("home ctrl+right", "hello| wide world"),
        ("ctrl+backspace", "hello wide |"),
        ("ctrl+shift+left ctrl+x home ctrl+v", "world|hello wide "),
        ("ctrl+a tab tab", "hello wide world|"),
    ],
)
def test_keys_in_a_field(keys, text):
    player = Player("field[0,0;9,1;f;;hello wide world]button[0,2;1,1;b;]")
    player.keys(keys)
    player.write("|")
    assert text_in(player) == text


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("", "|first\nx\nthird"),
        ("end", "first|\nx\nthird"),
        ("right right down", "first\nx|\nthird"),
        ("down down down", "first\nx\nthird|"),
        ("ctrl+end up home enter", "first\n\n|x\nthird"),
        ("shift+down", "|x\nthird"),
    ],
)
def test_keys_in_a_text_area(keys, text):
    player = Player("textarea[0,0;9,4;f;;first\nx\nthird]")
    player.keys(keys)
    player.write("|")
    assert text_in(player) == text


def test_the_mouse_places_the_cursor_and_selects():
    player = Player("field[0,0;9,1;f;;hello world]")
    left, top, right, _ = player.form.find("f").rect
    player.click((left + 1, top + 9))
    player.write(">")
    player.click((left + 30, top + 9), double=True)
    assert len(fills(player, skin.SELECTION)) == 1
    player.write("a")
    assert text_in(player) == ">a world"
    player.drag((right - 5, top + 9), (left + 1, top + 9))
    player.keys("delete")
    assert text_in(player) == ""


def test_a_text_area_scrolls_to_its_cursor():
    player = Player("textarea[0,0;9,1;f;;" + "line\n" * 9 + "]")
    bar = player.form.find("f").widget.scrollbar
    player.keys("ctrl+end")
    assert bar.position(player.form.state) == bar.range_in(player.form.state).most > 0
    player.keys("ctrl+home")
    assert bar.position(player.form.state) == 0


def test_the_outline_shows_from_a_tab_until_a_click():
    player = Player("button[0,0;2,1;a;]button[3,0;2,1;b;]")
    player.keys("tab")
    rect = player.form.find("a").rect
    assert sum(each.area for each in fills(player, WHITE)) == rect.area - rect.inset(2, 2).area
    player.click("a")
    assert not fills(player, WHITE)


@pytest.mark.parametrize(
    ("name", "hint"), [("entr", "`enter`"), ("q", "write"), ("alt+tab", "alt")]
)
def test_a_key_that_does_not_exist(name, hint):
    with pytest.raises(FormspecError, match=hint):
        Player("").keys(name)


@pytest.mark.parametrize(("control", "rotation"), [("true", (-60, 50)), ("false", (-10, 20))])
def test_dragging_turns_a_model(control, rotation):
    player = Player(f"model[0,0;5,5;m;a.obj;a.png;-10,20;false;{control}]")
    x, y = player.form.point_at("m")
    player.drag((x, y), (x + 10, y + 5), (x + 30, y + 90))
    player.hover((x, y))
    assert player.form.find("m").value((-10, 20)) == rotation

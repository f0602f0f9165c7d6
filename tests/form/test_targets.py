"""Finding an element by its name or label, and the texts that a form shows."""

import pytest
from form_player import Player

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.elements.edit_box import EditBox

SHARED = "button[0,0;2,1;go;North]button[3,0;2,1;go;South]button[6,0;2,1;go;South]"


def test_a_name_comes_before_a_label():
    player = Player("button[0,0;2,1;a;b]button[3,0;2,1;b;\x1b(c@red)Red]label[0,3;Red]")
    assert player.click("b") == player.click("Red") == [{"b": "\x1b(c@red)Red"}]


def test_a_field_goes_by_its_label():
    player = Player("button[0,0;2,1;b;To]field[0,2;3,1;to;To;]")
    assert player.form.find("To", EditBox).widget.name == "to"
    with pytest.raises(FormspecError, match='choose one with "b", "to"'):
        player.click("To")


def test_a_shared_name_is_an_error_that_says_how_to_choose():
    player = Player(SHARED)
    with pytest.raises(FormspecError, match=r'3 elements .* "North", "go#2", "go#3"'):
        player.click("go")
    assert player.click("go#1") == [{"go": "North"}]
    assert player.click("South") == [{"go": "South"}]
    with pytest.raises(FormspecError, match="no number 4"):
        player.click("go#4")


def test_with_no_server_a_shared_name_is_the_element_in_front():
    form = Player(SHARED, served=False).form
    assert form.point_at("go") == form.point_at("go#3") != form.point_at("go#2")


def test_the_visible_texts():
    player = Player(
        "label[0,1;one\ntwo]label[20,1;outside]field[0,2;3,1;f;Name;Sam]pwdfield[4,2;3,1;p;]"
        "dropdown[0,3;2,1;d;a,b;2]hypertext[0,4;3,1;h;Read <b>th</b>is]"
        "scroll_container[5,4;3,3;s;vertical]button[0,9;1,1;low;Low]scroll_container_end[]"
        "scrollbar[9,4;0.5,3;vertical;s;0]tooltip[d;Pick]"
    )
    player.hover("d")
    assert player.form.texts() == ["one\ntwo", "Sam", "Name", "b", "Read this", "Low", "Pick"]

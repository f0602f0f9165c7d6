"""The fields that each input sends. The values are those of Luanti 5.17's client."""

import pytest
from form_player import CLOSED, Player

from formspec_anim.form import resend

INPUTS = (
    "field[0,1;3,1;title;Title;a\\;b]pwdfield[4,1;3,1;secret;]textarea[0,2;3,1;;Fixed;no]"
    "dropdown[0,3;2,1;fruit;Apple,Pe\\,ar;1]dropdown[3,3;2,1;size;S,M,L;2;true]"
    "dropdown[6,3;2,1;none;x,y;0]scrollbar[0,4.2;4,0.4;horizontal;amount;250]"
    "checkbox[5,4.5;ripe;Ripe]tabheader[0,0;tabs;One,Two,Three;1]"
)
ALWAYS = {"title": "a;b", "secret": "", "amount": "VAL:250"}
ALL = ALWAYS | {"fruit": "Apple", "size": "2"}
QUIT, ENTER = {"quit": "true"}, {"key_enter": "true"}
NAMES = "textlist[0,0;4,3;names;" + ",".join(f"Name {n}" for n in range(1, 31))
TREE = "tablecolumns[tree;text]table[0,0;4,4;t;0,Ores,1,Iron,1,Gold,0,Plants,1,Fern;1]"
SCROLLING = (
    "scrollbaroptions[max=150;smallstep=5;largestep=20]scrollbar[9,0;0.5,6;vertical;bar;0]"
    "scroll_container[0,0;8,6;bar;vertical]button[0,0;3,1;top;Top]button[0,10;3,1;low;Low]"
    "dropdown[4,1;2,1;d;a,b;1]scroll_container_end[]"
)


@pytest.mark.parametrize(
    ("button", "value", "closes"),
    [
        ("button[0,6;2,1;b;Go \\[now\\]]", "Go [now]", False),
        ("button_exit[0,6;2,1;b;Done]", "Done", True),
        ("button_url_exit[0,6;2,1;b;Web;https://example.org]", "Web", True),
        ("image_button[0,6;2,1;gem.png;b;]", "", False),
        ("image_button_exit[0,6;2,1;gem.png;b;Out]", "Out", True),
        ("item_image_button[0,6;2,1;air;b;7]", "7", False),
        ("button[0,6;2,1;b;\x1b(T@m)Go\x1bE]", "Go", False),
        ("image_button[0,6;2,1;gem.png;b;\x1b(T@m)Go\x1bE]", "\x1b(T@m)Go\x1bE", False),
        ("allow_close[false]button_exit[0,6;2,1;b;Done]", "Done", True),
    ],
)
def test_a_button_sends_its_label_and_the_inputs(button, value, closes):
    fields = ALL | {"b": value}
    assert Player(INPUTS + button).click("b") == ([fields | QUIT, CLOSED] if closes else [fields])


def test_a_button_needs_the_left_button_to_go_down_and_up_on_it():
    player = Player("button[0,0;2,1;a;]button[3,0;2,1;b;]")
    assert player.drag("a", "b") == player.click("a", "right") == []


def test_choices_are_sent_as_they_change():
    player = Player(INPUTS)
    assert player.click("ripe") == [ALL | {"ripe": "true"}]
    assert player.keys("space") == [ALL | {"ripe": "false"}]
    assert player.select("tabs", 1) == []
    assert player.click("Three") == [ALL | {"tabs": "3"}]
    assert player.keys("ctrl+tab") == [ALL | {"tabs": "1"}]
    assert player.select("fruit", 2) == [ALWAYS | {"fruit": "Pe,ar"}]
    assert player.select("size", 2) == [ALWAYS | {"size": "2"}]
    assert player.keys("down down") == [ALWAYS | {"size": "3"}]
    assert player.keys("space up up enter") == [ALWAYS | {"size": "1"}]
    assert player.wheel("none", 1) == [ALWAYS | {"none": "x"}]


def test_an_animated_image_sends_its_frame():
    player = Player("animated_image[0,0;1,1;a;gem.png;4;100;2]button[0,2;1,1;b;]")
    player.form.time = 110
    assert player.click("b") == [{"a": "3", "b": ""}]


@pytest.mark.parametrize(
    ("body", "keys", "messages"),
    [
        (
            "field[0,0;3,1;f;;x]",
            "enter",
            [QUIT | ENTER | {"key_enter_field": "f", "f": "x"}, CLOSED],
        ),
        (
            "field_close_on_enter[f;false]field[0,0;3,1;f;;x]",
            "enter",
            [ENTER | {"key_enter_field": "f", "f": "x"}],
        ),
        ("field[0,0;3,1;f;;x]", "escape", [QUIT, CLOSED]),
        ("field[0,0;3,1;f;;x]", "up", [{"key_up": "true", "f": "x"}]),
        ("textarea[0,0;3,3;f;;x]", "enter up down", []),
        ("button[0,0;3,1;b;Go]", "enter", [{"b": "Go"}]),
        ("button[0,0;3,1;b;Go]", "down", [{"key_down": "true"}]),
        ("set_focus[c]checkbox[0,1;c;]", "enter", [QUIT | ENTER, CLOSED]),
        ("label[0,1;Hi]", "enter", [QUIT | ENTER, CLOSED]),
        ("allow_close[false]field[0,0;3,1;f;;x]", "escape", [{"try_quit": "true", "f": "x"}]),
        ("allow_close[false]", "enter", [{"try_quit": "true"} | ENTER]),
        ("set_focus[d]dropdown[0,0;2,1;d;a;1]", "space escape", [QUIT, CLOSED]),
        ("textlist[0,0;3,3;l;a,b]", "enter", [{"l": "INV"}]),
    ],
)
def test_what_a_key_sends_depends_on_the_focus(body, keys, messages):
    assert Player(body).keys(keys) == messages


def test_other_ways_to_close():
    assert Player("button[0,0;1,1;b;]").write("hi there") == [QUIT, CLOSED]
    assert Player("field[0,0;3,1;f;;]").click((5, 5)) == [QUIT, CLOSED]
    assert Player("").drag((5, 5), (5, 100)) == []
    assert Player("field[f;;x]", head="").click("Proceed") == [QUIT | {"f": "x"}, CLOSED]


def test_rows():
    player = Player(NAMES + ";2]")
    assert player.select("names", 2) == [{"names": "CHG:2"}]
    assert player.select("names", 6, double=True) == [
        {"names": each} for each in ("CHG:6", "CHG:6", "DCL:6")
    ]
    assert player.keys("down enter end end") == [
        {"names": each} for each in ("CHG:7", "DCL:7", "CHG:30")
    ]
    assert player.write("n") == [{"names": "CHG:1"}]


def test_a_table_names_the_column_and_counts_those_of_colour():
    player = Player("tablecolumns[color;text,width=9]table[0,0;4,3;t;red,Iron,red,Gold;1]")
    assert player.select("t", 1) == [{"t": "CHG:1:2"}]
    beside = Player("tablecolumns[text]table[0,0;9,3;t;a,b;1]")
    assert (beside.select("t", 1), beside.select("t", 2)) == ([], [{"t": "CHG:2:0"}])


def test_a_tree():
    player = Player(TREE)
    assert player.select("t", 2) == [{"t": "CHG:4:2"}]
    assert player.keys("right") == []
    assert player.keys("right left") == [{"t": "CHG:5:0"}, {"t": "CHG:4:0"}]
    player.select("t", "Ores", double=True)
    assert player.form.texts() == ["Ores", "Iron", "Gold", "Plants", "Fern"]


def test_a_link():
    player = Player("hypertext[0,0;9,3;page;Please <action name=more>read <b>on</b></action>.]")
    assert player.click("read on") == player.click("more") == [{"page": "action:more"}]
    assert player.click("page") == []


def test_a_scrollbar_takes_the_wheel_through_its_container_or_with_the_focus():
    player = Player(SCROLLING)
    assert player.wheel("bar", 1) == []
    assert player.wheel("d", 1) == [{"bar": "CHG:5", "d": "a"}]
    assert [each["bar"] for each in player.wheel("bar", -2)] == ["CHG:0"]
    moves = player.keys("down pagedown end end")
    assert [each["bar"] for each in moves] == ["CHG:5", "CHG:25", "CHG:150"]


def test_tab_goes_round_in_written_order_and_scrolls_without_sending():
    player = Player("checkbox[0,7;c;]tabheader[0,0;tabs;A,B;1]" + SCROLLING)
    order = [(player.keys("tab"), player.focus) for _ in range(6)]
    assert order == [([], name) for name in ("c", "bar", "top", "low", "d", "c")]
    player.keys("shift+tab shift+tab")
    assert player.keys("space") == [{"bar": "VAL:75", "low": "Low", "d": "a"}]


def test_what_outlasts_a_resend():
    def body(number, selected=""):
        return f"label[5,1;{number}]field[5,2;3,1;f;;]button[5,4;2,1;b;]{NAMES}{selected}]"

    player = Player(body(1))
    player.write("typed")
    player.select("names", 20)
    player.click("b")
    player.receive(body(1))
    assert player.click("b") == [{"f": "typed", "b": ""}]
    player.receive("set_focus[f]" + body(2))
    assert player.keys("space") == [{"f": "", "b": ""}]
    player.receive("set_focus[names;true]" + body(3))
    assert player.keys("down") == [{"f": "", "names": "CHG:21"}]
    player.receive(body(4, ";2"))
    assert player.keys("down") == [{"f": "", "names": "CHG:3"}]
    player.receive(body(5), resend.replaced)
    assert player.focus == "f"


def test_a_form_without_a_name_needs_its_focus_forced():
    for force, focus in ("false", "f"), ("true", "b"):
        player = Player(f"set_focus[b;{force}]field[0,0;3,1;f;;]button[0,2;1,1;b;]")
        player.form.open_unnamed()
        assert player.focus == focus


KEY = "button_key[0,0;3,1;k;KEY_KEY_A]button[0,3;2,1;go;Go]"


@pytest.mark.parametrize(
    ("act", "symbol", "caption"),
    [
        (lambda player: player.write("b"), "SYSTEM_SCANCODE_5", "B"),
        (lambda player: player.keys("space"), "SYSTEM_SCANCODE_44", "Space"),
        (lambda player: player.keys("enter"), "SYSTEM_SCANCODE_40", "Return Key"),
        (lambda player: player.keys("tab"), "SYSTEM_SCANCODE_43", "Tab Key"),
        (lambda player: player.click("k", "right"), "MOUSE_BUTTON_3", "Right Click"),
        (lambda player: player.click("go"), "MOUSE_BUTTON_1", "Left Click"),
        (lambda player: player.keys("escape"), None, "A"),
    ],
)
def test_a_key_button_sends_what_is_pressed_next(act, symbol, caption):
    player = Player(KEY)
    assert player.click("k") == []
    assert "Press Button" in player.form.texts()
    assert act(player) == ([{"k": symbol}] if symbol else [])
    assert caption in player.form.texts()
    assert player.click("go") == [{"go": "Go"}]


def test_tab_skips_a_read_only_text_area():
    player = Player("field[0,0;3,1;a;;]textarea[0,2;3,1;;;Fixed]button[0,4;2,1;go;Go]")
    player.keys("tab")
    assert player.focus == "go"


def test_tab_goes_from_an_open_list_to_the_first_element():
    player = Player("button[0,0;2,1;first;]dropdown[0,2;2,1;d;a,b;1]button[0,6;2,1;last;]")
    player.click("d")
    player.keys("tab")
    assert (player.focus, player.form.state.open) == ("first", None)


def test_the_wheel_scrolls_an_open_list_and_leaves_the_marked_entry():
    player = Player("dropdown[0,0;3,1;d;a,b,c,d,e,f,g,h;1]")
    _, second = player.form.find("d").widget.reveal(player.form.find("d"), 1)
    player.click("d")
    player.wheel(second, 4)
    assert player.keys("enter") == [{"d": "b"}]


def test_a_field_keeps_the_line_breaks_that_are_pasted():
    player = Player("textarea[0,0;3,2;body;;a\nb]field[0,3;3,1;line;;x]button[0,5;2,1;go;Go]")
    player.keys("ctrl+a ctrl+c tab ctrl+v")
    assert player.click("go")[0]["line"] == "xa\nb"


def test_the_outline_of_an_open_dropdown_goes_round_its_list():
    player = Player("button[0,6;2,1;go;Go]dropdown[0,0;3,1;d;a,b,c;1]")
    player.keys("tab space")
    view = player.form.find("d")
    box = view.widget.focus_box(view)
    assert (box.corner, box.size) == ((view.rect.left, view.rect.bottom), (view.rect.width, 69))

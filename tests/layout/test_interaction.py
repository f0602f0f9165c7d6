import pytest
from drawing import REAL, draw, layout_of, same, texts

from formspec_anim.base.errors import FormspecError
from formspec_anim.form import targets
from formspec_anim.form.layout import interact

SCENE = {
    "inventories": {"context": {"main": ["t:gem 5", ""]}},
    "items": {"t:gem": {"description": "Gem", "inventory_image": "gem.png"}},
}


def at(layout, x, y):
    return layout.rect.left + int(53 * x), layout.rect.top + int(53 * y)


def click(layout, state, point):
    return interact.release(layout, interact.press(layout, interact.move(layout, state, point)))


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("field[0,0;1,1;a;;x]field[0,1;1,1;b;;]button[0,2;1,1;c;]", "b"),
        ("table[0,0;1,1;t;]field[0,1;1,1;a;;x]", "a"),
        ("button[0,0;1,1;a;]textlist[0,1;1,1;t;]", "t"),
        ("button[0,0;1,1;a;]button[0,1;1,1;b;]checkbox[0,3;c;]", "b"),
        ("set_focus[c]field[0,0;1,1;a;;]checkbox[0,3;c;]", "c"),
        ("checkbox[0,3;c;]set_focus[c]", None),
        ("scroll_container[0,0;5,5;s;vertical]field[0,0;1,1;a;;]scroll_container_end[]", None),
    ],
)
def test_the_first_focus(body, name):
    focus = layout_of(REAL + body).state.focus
    assert (focus and focus[1]) == name


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("button[1,1;2,2;a;]tooltip[a;Named]", ["Named"]),
        ("tooltip[1,1;2,2;First]tooltip[1,1;2,2;Second]", ["First"]),
        ("button[1,1;2,2;a;]tooltip[1,1;2,2;Area]tooltip[a;Named]", ["Named"]),
        ("button[1,1;2,2;a;]tooltip[a;Named]box[1,1;2,2;red]", []),
        ("button[1,1;2,2;a;]tooltip[a;Named]image[1,1;2,2;gem.png]", ["Named"]),
        ("button[1,1;2,2;a;]tooltip[a;Named;nocolor;red]", []),
        ("button[1,1;2,2;a;]hypertip[a;;10;h;<b>Rich</b>]", ["Rich"]),
        ("item_image_button[1,1;2,2;t:gem;a;]", ["Gem"]),
        ("list[context;main;1,1;2,1]", ["5", "Gem"]),
    ],
)
def test_which_tooltip_shows(body, shown):
    layout = layout_of(REAL + body, scene=SCENE)
    assert texts(layout, interact.move(layout, layout.state, at(layout, 1.5, 1.5))) == shown


def test_named_tooltips_wait_for_the_pointer_to_rest():
    layout = layout_of(f"{REAL}button[1,1;2,2;a;]tooltip[a;Named]")
    moving = interact.move(layout, layout.state._replace(rested=False), at(layout, 2, 2))
    assert texts(layout, moving) == []


def test_hover_names_the_middle_of_an_element():
    form = f"{REAL}style[a:hovered;bgcolor=red]button[1,1;2,2;a;A]"
    assert same(draw(form, hover="a"), draw(form, pointer=at(layout_of(form), 2, 2)))
    assert not same(draw(form, hover="a"), draw(form))
    with pytest.raises(FormspecError, match="did you mean `craft`"):
        draw(f"{REAL}button[1,1;2,2;craft;]", hover="carft")
    with pytest.raises(FormspecError, match="--pressed needs"):
        draw(form, pressed=True)


def test_a_click_ticks_a_checkbox():
    layout = layout_of(f"{REAL}checkbox[1,1;c;Label]")
    once = click(layout, layout.state, at(layout, 1.1, 1))
    assert list(once.values.values()) == [True]
    assert list(click(layout, once, at(layout, 1.1, 1)).values.values()) == [False]


def choose(layout, name, index):
    view = targets.find(layout, layout.state, name)
    return click(layout, *view.widget.reveal(view, index))


def test_a_dropdown_opens_and_takes_an_entry():
    layout = layout_of(f"{REAL}dropdown[1,1;3,1;d;a,b,c,d,e,f,g;2]")
    assert texts(layout) == ["b"]
    assert texts(layout, click(layout, layout.state, at(layout, 2, 1.5)))[:6] == [*"babcde"]
    assert texts(layout, choose(layout, "d", 6)) == ["g"]


def test_the_current_tab_is_drawn_last_and_scrolls_into_view():
    captions = ",".join(f"Tab number {number}" for number in range(12))
    layout = layout_of(f"{REAL}tabheader[0,0;t;{captions};1]")
    assert "Tab number 11" not in texts(layout)
    assert texts(layout, choose(layout, "t", 11))[-1] == "Tab number 11"


def test_a_tree_opens_to_its_selection_and_at_its_sign():
    table = "tablecolumns[tree;text]table[1,1;5,5;t;0,a,1,b,0,c,1,d;{}]"
    assert texts(layout_of(REAL + table.format(4))) == ["+", "a", "-", "c", "d"]
    layout = layout_of(REAL + table.format(0))
    assert texts(layout, click(layout, layout.state, at(layout, 1.2, 1.2)))[:3] == ["-", "a", "b"]


def test_a_list_scrolls_to_its_selection():
    entries = ",".join(map(str, range(1, 51)))
    assert texts(layout_of(f"{REAL}textlist[1,1;3,2;t;{entries};40]"))[-1] == "40"


def test_the_centered_label_ignores_the_pointer():
    form = f"{REAL}formspec_ast:centered_label[1,1;4,2;Text]"
    assert same(draw(form, pointer=at(layout_of(form), 2, 2), pressed=True), draw(form))

"""The search, with no server: a table of pages stands in for the mod."""

from types import SimpleNamespace

import pytest

from formspec_anim.base.source import Source
from formspec_anim.form.open_form import OpenForm
from formspec_anim.playing.explore import actions
from formspec_anim.playing.explore.actions import ESCAPE, Action
from formspec_anim.playing.explore.attempts import CLICKS, WORDS, attempts_on
from formspec_anim.playing.explore.controls import Shape, key_of, shape_of
from formspec_anim.playing.explore.entrances import (
    JOIN,
    Entrance,
    Registered,
    entrances_of,
    opening_of,
)
from formspec_anim.playing.explore.pages import FoundPage
from formspec_anim.playing.explore.scope import ModScope
from formspec_anim.playing.explore.search import Search
from formspec_anim.playing.server.joined_player import ServerForm
from formspec_anim.playing.story.steps import ChatStep, ClickStep
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

ENVIRONMENT = environment_for(None, Options())
AT = {"file": "toy/init.lua", "first": 1, "last": 2}


def form_of(body):
    return OpenForm(Source(f"formspec_version[6]size[12,9]{body}", "a"), ENVIRONMENT, served=True)


def buttons(*names):
    return "".join(f"button[{at},0;1,1;{name};{name}]" for at, name in enumerate(names))


def said(story):
    return " / ".join(str(action.step) for action in story)


def command(name, family=""):
    story = (Action(ChatStep(name), "open"),)
    return Entrance("command", name, story, story, family=family)


class TableExplorer:
    """A chat line or a button opens the page of its name. Pages are bodies of forms."""

    shows_ours = True

    def __init__(self, **pages):
        self.pages, self.steps, self.entrance = pages, 0, JOIN
        self.trail, self.history, self.form, self.server_form = [], [], None, None

    def begin(self, entrance):
        self.entrance, self.trail, self.form, self.server_form = entrance, [], None, None

    def restart(self):
        self.history.append("restart")

    def leave(self):
        if self.form:
            self.run(ESCAPE)

    def play(self, story):
        return all(map(self.run, story))

    def run(self, action):
        self.steps += 1
        self.trail.append(action)
        self.history.append(str(action.step))
        name = action.step.text if action.kind == "open" else action.name
        if action == ESCAPE or name == "quit":
            self.form = self.server_form = None
        elif name in self.pages:
            self.form = form_of(self.pages[name])
            self.server_form = ServerForm("toy", self.pages[name], None, 1, None, {})
        return True


def searched(until=999, level=CLICKS, **pages):
    search = Search(TableExplorer(**pages))
    search.enter(command("home"))
    search.explore(until, level)
    return search


def page(*controls, owner="toy"):
    return FoundPage(Shape(owner, frozenset(controls), frozenset()), JOIN, (), True, [])


def clicks(*names):
    return tuple(Action(ClickStep(name), "button", name) for name in names)


def test_a_page_stands_in_for_one_of_its_form_with_no_other_control():
    assert page("a", "b").has_all_of(page("a"))
    assert page("a").has_all_of(page("a"))
    assert not page("a").has_all_of(page("a", "b"))
    assert not page("a", owner="other").has_all_of(page("a"))


def test_the_ways_from_a_page_start_with_its_shortest_exit_and_the_nearest_page():
    home, near, other, far = page(), page(), page(), page()
    home.exits = {clicks("x", "y"): near, clicks("a"): near, clicks("b"): other}
    near.exits = {clicks("back"): home, clicks("on"): far}
    ways = [(home, ()), (near, clicks("a")), (other, clicks("b")), (far, clicks("a"))]
    assert list(home.ways()) == ways


@pytest.mark.parametrize(
    ("names", "tried"), [("a b c d", "a b"), ("a home b c d", "a home b c d")], ids=str
)
def test_a_family_is_given_up_after_two_entrances_unless_one_shows_a_form(names, tried):
    search = Search(TableExplorer(home=buttons("x")))
    search.enter_all(command(name, "family") for name in names.split())
    assert search.explorer.history == [f'chat "{name}"' for name in tried.split()]


def test_entrances_with_no_family_are_tried_until_the_budget_is_spent():
    search = Search(TableExplorer(b=buttons("x")))
    search.enter_all(map(command, "acdbef"), until=4)
    assert (search.explorer.steps, search.coverage.entrances_left, search.opened) == (4, 2, {"b"})


def test_every_page_is_found_by_its_shortest_route():
    search = searched(home=buttons("shop", "help"), shop=buttons("buy"), buy=buttons("done"))
    assert [said(each.route) for each in search.navigator.pages.values()] == [
        'chat "home"',
        'chat "home" / click shop',
        'chat "home" / click shop / click buy',
    ]
    assert search.coverage[:3] == (3, 4, 0)
    assert "restart" not in search.explorer.history


def test_the_search_stops_at_its_budget_and_counts_what_is_left():
    search = searched(until=2, home=buttons("a", "b", "c"))
    assert search.explorer.history == ['chat "home"', "click a"]
    assert search.coverage[:3] == (1, 1, 2)


def test_a_control_that_another_page_has_shown_is_put_off():
    search = searched(home=buttons("same", "shop"), shop=buttons("same", "own"))
    assert search.explorer.history.count("click same") == 1
    search.explore(999)
    assert search.explorer.history.count("click same") == 2


def test_a_button_is_clicked_again_while_it_turns_the_page():
    search = searched(home=buttons("next"), next=buttons("next") + "label[0,2;Two]")
    assert said(search.episodes[1]) == 'chat "home" / click next / click next'


def test_a_page_that_never_comes_back_is_given_up():
    search = Search(explorer := TableExplorer(home=buttons("a")))
    search.enter(command("home"))
    explorer.leave()
    explorer.pages.clear()
    search.navigator.arrive(None)
    search.explore(999)
    assert [each.is_lost for each in search.navigator.pages.values()] == [True]
    assert explorer.history.count("restart") == 1


def attempts(body, level, item=""):
    return [said(each.actions) for each in attempts_on(form_of(body), item) if each.level == level]


def test_of_many_entries_the_first_two_and_the_last_are_chosen_and_tabs_come_last():
    body = "tabheader[0,0;tabs;A,B;1]dropdown[1,1;3,1;ore;a,b,c,d,e,f,g;1]checkbox[1,3;on;On]"
    assert attempts(body, CLICKS) == [
        *("select ore 1", "select ore 2", "select ore 7", "click on"),
        *("select tabs 1", "select tabs 2", "key enter", "key escape"),
    ]


def test_a_field_gets_a_name_a_word_or_the_next_number():
    body = "field[1,1;2,1;who;;]field[1,3;2,1;count;;4]button[1,5;2,1;ok;OK]"
    for word in "player", "hello":
        typed = f'type who "{word}" clear=true / type count "5" clear=true / click ok'
        assert any(each.startswith(typed) for each in attempts(body, WORDS))


def test_an_item_is_moved_from_the_players_list_to_each_other_one():
    body = "list[current_player;main;0,4;8,1]list[context;src;0,0;1,1]"
    assert attempts(body, 3, "toy:coin") == [
        'put main[1] "toy:coin" / click main[1] / click src[1] / click src[1] shift=true'
    ]


def test_forms_that_differ_in_their_data_have_one_shape():
    def shape(body, name="toy:1"):
        return shape_of(form_of(body).layout, SimpleNamespace(name=name, node=None), JOIN)

    assert shape(buttons("buy_1") + "label[0,2;A]") == shape(buttons("buy_2", "buy_3"), "toy:2")
    assert shape(buttons("buy")) != shape(buttons("sell"))
    assert shape("tabheader[0,0;t;A,B;1]") != shape("tabheader[0,0;t;A,B;2]")
    assert shape("textlist[0,0;3,3;t;a,b;1]") != shape("textlist[0,0;3,3;t;a,b]")


@pytest.mark.parametrize(
    ("thing", "expected"),
    [
        (("node", "toy:a", "toy", {"on_dig": AT}), []),
        (("node", "toy:a", "toy", {"on_place": AT}), ["open toy:a", "place toy:a"]),
        (("item", "toy:a", "toy", {"on_use": AT}), ["use toy:a", "use toy:a at=8,7,8"]),
        (("item", "toy:a", "toy", {"on_secondary_use": AT}), ["use toy:a button=right"]),
        (("item", "toy:a", "toy", {"on_place": AT}), ["use toy:a button=right at=8,7,8"]),
        (
            ("command", "a", "toy", {}, False, "list | add <name> <count>"),
            [f'chat "/a{words}"' for words in ("", " list", " add player 1", " add")],
        ),
    ],
)
def test_the_entrances_follow_from_what_is_registered(thing, expected):
    found = entrances_of([Registered(*thing)], ModScope({}, None))
    assert [said(each.first) for each in found if not each.is_odd] == expected


def test_a_node_that_gets_its_form_from_an_abm_is_given_time():
    node = Registered("node", "toy:a", "toy", {"abm": AT}, interval=2.5)
    assert said(opening_of(node).first) == "place toy:a / wait 3s / open"


def test_an_awkward_text_breaks_a_form_unless_it_is_escaped():
    text = actions.awkward_text("note")
    assert actions.is_broken(f"label[0,0;{text}]")
    assert actions.is_broken(text.replace("]", "\\]"))
    assert not actions.is_broken(text.replace("]", "\\]").replace(";", "\\;"))
    assert actions.without_awkward_texts(f"label[0,0;{text}]") == f"label[0,0;{'z' * len(text)}]"


def test_commands_come_last_and_plain_names_first():
    things = [
        Registered("command", "a", "toy", {}),
        Registered("node", "toy:a", "toy", {"on_construct": AT}, hidden=True),
        Registered("node", "toy:box_open", "toy", {"on_construct": AT}),
        Registered("node", "toy:box", "toy", {"on_construct": AT}),
    ]
    found = entrances_of(things, ModScope({}, None))
    assert [each.name for each in found[:4]] == ["toy:box", "toy:box_open", "toy:a", "/a"]


def test_a_command_gets_the_words_that_its_own_function_compares(tmp_path):
    (tmp_path / "init.lua").write_text('if p == "on" then\nelseif p == "off" then\nx = p == "no"')
    found = entrances_of(
        [Registered("command", "a", "toy", {"func": AT})], ModScope({"toy": tmp_path}, None)
    )
    assert [each.name for each in found if not each.is_odd] == ["/a", "/a on", "/a off"]


def test_enter_is_pressed_only_in_fields_of_one_line_and_a_tick_follows_typing():
    tried = attempts("textarea[1,1;2,1;note;;]checkbox[1,3;on;On]", WORDS)
    assert not any("key enter" in each for each in tried)
    assert any(each.startswith('type note "hello" clear=true / click on') for each in tried)


def test_a_button_is_tried_after_a_row_is_chosen():
    assert "select rows 2 / click drop" in attempts(
        "textlist[0,2;3,3;rows;a,b]" + buttons("drop"), 4
    )


def test_a_control_is_tried_on_three_pages_at_most():
    pages = {name: buttons("same", f"own_{name}") for name in "abcd"}
    search = searched(level=12, home=buttons(*pages), **pages)
    assert search.explorer.history.count("click same") == 3


def test_the_pause_after_a_form_has_closed_is_left_out_of_the_story():
    search = searched(home=buttons("quit"))
    assert "wait 0.5s" in search.explorer.history
    assert said(search.episodes[1]) == 'chat "home" / click quit / chat "home"'


def test_a_page_that_a_known_way_leads_to_is_chosen_before_one_that_needs_a_new_start():
    navigator = Search(TableExplorer()).navigator
    navigator.here, apart, linked = page(), page(), page()
    navigator.here.exits = {clicks("a"): linked}
    assert navigator.choose([apart, linked], None) is linked


def test_the_form_is_opened_again_if_no_known_way_leads_to_a_page_of_its_entrance():
    search = Search(TableExplorer(home=buttons("a")))
    search.enter(command("home"))
    home, search.navigator.here = search.navigator.here, page()
    search.navigator.choose([home], None)
    assert search.navigator.here is home


def test_another_mods_first_page_is_clicked_through_if_it_may_hold_ours():
    search = Search(explorer := TableExplorer(home=buttons("tab"), tab=buttons("deeper")))
    explorer.shows_ours = False
    explorer.scope = SimpleNamespace(mod_of=lambda place: "sfinv", users_of=lambda mod: ["toy"])
    search.enter(command("home"))
    search.explore(999)
    assert "click tab" in explorer.history
    assert "click deeper" not in explorer.history


@pytest.mark.parametrize(("names", "is_early"), [("abc", True), ("abcd", False)])
def test_among_many_buttons_typing_waits_for_one_that_seems_to_send(names, is_early):
    tried = attempts("field[1,3;2,1;note;;]" + buttons(*names), WORDS)
    assert any(each.endswith("click a") for each in tried) == is_early


def test_a_button_is_clicked_twice_after_a_row_but_not_after_a_choice():
    body = "textlist[0,2;3,3;rows;a]dropdown[4,2;3,1;ore;a;1]" + buttons("drop")
    assert attempts(body, 5) == ["select rows 1 / click drop / click drop"]


def test_a_control_with_a_number_for_a_name_is_known_by_its_label():
    def key(name, label):
        return key_of(form_of(f"button[0,0;1,1;{name};{label}]").find(name).widget)

    assert key("_1", "Buy") != key("_2", "Sell")
    assert key("go", "Buy") == key("go", "Sell")


def test_the_search_goes_no_further_than_its_last_level():
    search = searched(level=CLICKS, home="field[1,3;2,1;note;;]")
    assert not any(each.startswith("type") for each in search.explorer.history)

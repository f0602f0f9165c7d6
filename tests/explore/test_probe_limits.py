"""The probes in games that are large or odd, and with a budget that is too small."""

from types import SimpleNamespace
from unittest.mock import Mock

from formspec_anim.playing.explore.entrances import Registered
from formspec_anim.playing.explore.situations import at_entity
from formspec_anim.playing.probes import run, stock, stranger
from formspec_anim.playing.probes.outcome import NODE
from formspec_anim.playing.story.steps import LuaStep


def test_an_entitys_name_stays_text_in_lua():
    entity = Registered("entity", "zoo:o'possum", "zoo", {"on_rightclick": {}})
    steps = (action.step for way in at_entity(entity, None) for action in way.first)
    (code,) = {step.code for step in steps if isinstance(step, LuaStep)}
    assert """it.name == "zoo:o'possum" then""" in code


def test_the_items_of_a_large_game_are_offered_in_requests_that_fit():
    stacks = [f"building_blocks:slab_of_polished_granite_{number} 8" for number in range(1600)]

    def ask(what, items, **_):
        assert len(str(items)) < 65_535
        last = [len(items)] * (items[-1] == stacks[-1])
        return {"taken": last, "failed": [[number, "toy/init.lua:1"] for number in last]}

    answer = stock._ask_list(SimpleNamespace(ask=ask), (NODE, "main"), stacks)
    assert answer == ([1600], [(1600, "toy/init.lua:1")])


def test_a_game_may_give_its_players_no_main_list():
    prober = Mock()
    prober.bench.ask.return_value = {"lists": {"current_player": {}}}
    site = Mock(lists=[(NODE, "main")])
    assert stranger._try_lists(prober, site, site, None, ()) is False


def test_a_form_that_only_the_quick_probes_saw_counts_as_left(monkeypatch):
    bench, page = SimpleNamespace(steps=0, runner=None), Mock(route=())

    def look(*_):
        bench.steps += 10
        return page

    monkeypatch.setattr(run, "look", look)
    for name in [
        "with_unshown_uses",
        "find_passwords",
        "find_dead_buttons",
        "forge",
        "move_the_world",
    ]:
        monkeypatch.setattr(run, name, Mock())
    assert run._try_pages(Mock(bench=bench), [page] * 3, steps=10) == (3, 0)


def test_a_form_that_does_not_open_again_counts_as_not_tried(monkeypatch):
    monkeypatch.setattr(run, "look", lambda *_: None)
    prober = Mock(bench=SimpleNamespace(steps=0, runner=None))
    assert run._try_pages(prober, [Mock(route=())] * 2, steps=10) == (0, 2)

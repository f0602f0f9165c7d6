"""Playing a mod on the real server, over HTTP."""

import pytest
from preview_tab import Tab

import formspec_anim


@pytest.fixture
def tab(serve, toy):
    return Tab(serve(toy), file=":play")


def sources(tab):
    return "".join(each["source"] for each in tab.parts["form"]["elements"])


def change(toy, old, new):
    (toy / "init.lua").write_text((toy / "init.lua").read_text().replace(old, new))


def test_what_is_done_reaches_the_mod_and_becomes_a_story(tab, toy):
    assert tab.parts["closed"]
    things = [each["name"] for each in tab.parts["things"] if each["own"]]
    assert things == ["Inventory", "/toy", "toy:wand", "toy:box"]
    tab.call("/play", action="do", kind="command", name="/toy")
    tab.click("field[")
    tab.sync(events=[{"type": "keys", "keys": "Hix"}, {"type": "key", "name": "Backspace"}])
    tab.click("tabheader", 10, 10)
    tab.click("textlist", 10, 30)
    tab.sync(events=[{"type": "wait", "time": 500}])
    tab.click(";go;")
    assert tab.parts["log"][-1]["fields"].items() >= {"go": "Go", "note": "Hi"}.items()
    assert "Heard Hi" in sources(tab)
    tab.call("/play", action="do", kind="give", name="toy:wand")
    tab.call("/play", action="do", kind="node", name="toy:box")
    tab.click("current_player", 10, 10)
    tab.click("context", 10, 10, button="right")
    assert tab.parts["log"][-1]["text"].startswith("Move 1 player:player main 0 nodemeta:8,8,8")
    assert tab.call("/play", action="save", name="tour") == "saved `tour.story`"
    assert (toy / "tour.story").read_text().splitlines() == [
        *('chat "/toy"', "click note", 'type note "Hi" clear=true', "select tabs 1"),
        *("select rows 2", "click go", 'give "toy:wand 99"', "open toy:box"),
        *("click main[1]", "click src[1] button=right", "wait 1s"),
    ]
    assert [
        each for each in formspec_anim.check(toy / "tour.story") if each.severity == "error"
    ] == []
    assert "already" in tab.call("/play", 422, action="save", name="tour")


def test_a_save_replays_the_steps_and_outlives_errors(tab, toy):
    tab.call("/play", action="do", kind="item", name="toy:wand")
    tab.click("field[")
    tab.sync(events=[{"type": "keys", "keys": "me"}])
    tab.click(";go;")
    change(toy, "Heard ", "Got ")
    tab.until(lambda: "Got me" in sources(tab))
    change(toy, ";go;", ";gone;")
    tab.until(lambda: "stopped at `click go`" in tab.parts["error"])
    change(toy, "local function", "local funktion")
    tab.until(lambda: "init.lua:1" in tab.parts["error"])
    change(toy, ";gone;", ";go;")
    change(toy, "funktion", "function")
    tab.until(lambda: "Got me" in sources(tab) and not tab.parts["error"])
    tab.call("/play", action="restart")
    assert tab.parts["closed"]


def test_a_lua_error_has_its_line_and_the_game_goes_on(tab, toy):
    tab.call("/play", action="do", kind="command", name="/toy")
    tab.click(";fail;")
    assert "init.lua:17: attempt to index" in tab.parts["error"]
    assert tab.parts["error"].endswith("17 | return missing.field")
    tab.click(";go;")
    assert ("Heard" in sources(tab), tab.parts["error"]) == (True, "")
    tab.sync(events=[{"type": "key", "name": "escape"}])
    assert (tab.parts["closed"], tab.parts["log"][-1]["fields"]) == (True, {"quit": "true"})
    assert "no node" in tab.call("/play", 422, action="do", kind="node", name="toy:bix")


def test_a_played_form_is_edited_in_its_lua(tab, toy):
    before = (toy / "init.lua").read_text()
    tab.call("/play", action="do", kind="command", name="/toy")
    tab.click(";go;")
    tab.edit("drag", ";go;", y=-53)
    assert (toy / "init.lua").read_text() == before.replace("[1,4;2,1;go", "[1,3;2,1;go")
    assert "button[1,3;2,1;go;Go]" in sources(tab)
    assert "Heard" in sources(tab)
    tab.call("/play", action="do", kind="inventory", name="")
    assert "Lua" in tab.edit("delete", "list", status=422)


def test_a_mod_opens_on_something_that_can_be_edited(serve, toy):
    (toy / "a.story").write_text('chat "/toy"\n')
    assert Tab(serve(toy)).parts["place"]["file"] == "init.lua"
    (toy / "init.lua").rename(toy / "forms.lua")
    (toy / "init.lua").write_text('dofile(core.get_modpath("toy") .. "/forms.lua")')
    assert Tab(serve(toy)).parts["place"]["file"] == ":play"


def test_typing_after_a_stopped_replay_replaces_no_step(tab, toy):
    tab.call("/play", action="do", kind="command", name="/toy")
    tab.click(";go;")
    tab.click("field[")
    tab.sync(events=[{"type": "keys", "keys": "a"}])
    change(toy, ";go;", ";gone;")
    tab.until(lambda: "stopped at `click go`" in tab.parts["error"])
    tab.sync(events=[{"type": "keys", "keys": "b"}])
    assert tab.parts["world"]["steps"] == ['chat "/toy"', 'type note "b" clear=true']

"""The played world: its nodes and players, its replay and its story. Over HTTP."""

import pytest
from preview_tab import Tab

import formspec_anim

YARD = """\
local clock, heard = 0, ""
core.register_globalstep(function(time) clock = clock + time end)
local function show(name)
\tcore.show_formspec(name, "yard:form", "formspec_version[6]size[9,6]" ..
\t\t"tablecolumns[tree;text;text]table[0.5,0.5;5,3;tree;0,a,1,1,b,2,1,c,3,0,d,4,0,e,5]" ..
\t\t"dropdown[6,0.5;2,0.7;pick;x,y,x;1;true]button[6,4;2,1;now;Now]" ..
\t\t"label[0.5,5;Heard " .. core.formspec_escape(heard) .. "]")
end
core.register_chatcommand("yard", {func = show})
core.register_chatcommand("bake", {func = function(name)
\tcore.after(3, function() heard = "baked" show(name) end)
\tshow(name)
end})
core.register_chatcommand("talk", {func = function()
\tprint("printed", 1)
\tcore.log("warning", "logged")
end})
core.register_on_player_receive_fields(function(player, _, fields)
\tif not fields.quit then
\t\theard = heard .. (fields.now and ("%.2f"):format(clock) or fields.tree or fields.pick) .. " "
\t\tshow(player:get_player_name())
\tend
end)
core.register_craftitem("yard:coin", {stack_max = 8})
local box = {
\ton_construct = function(pos)
\t\tcore.get_meta(pos):get_inventory():set_size("src", 4)
\t\tcore.get_meta(pos):set_string("formspec", "formspec_version[6]size[11,5]" ..
\t\t\t"list[context;src;0.5,0.5;4,1]list[current_player;main;0.5,3;8,1]")
\tend,
\ton_metadata_inventory_put = function(pos) core.swap_node(pos, {name = "yard:full_box"}) end,
\ton_punch = function(_, _, who)
\t\tprint("punched", who:get_player_name(), who:get_player_control().sneak)
\tend,
\tgroups = {dig_immediate = 3},
}
core.register_node("yard:box", table.copy(box))
core.register_node("yard:full_box", box)
core.register_entity("yard:cat", {on_rightclick = function(_, who) show(who:get_player_name()) end})
"""


@pytest.fixture
def yard(tmp_path, server):
    (mod := tmp_path / "yard").mkdir()
    (mod / "mod.conf").write_text("name = yard\n")
    (mod / "init.lua").write_text(YARD)
    return mod


@pytest.fixture
def tab(serve, yard):
    return Tab(serve(yard), file=":play")


def do(tab, kind, name="", **more):
    return tab.call("/play", action="do", kind=kind, name=name, **more)


def wait(tab, seconds):
    tab.sync(events=[{"type": "wait", "time": 1000}] * seconds)


def heard(tab):
    return tab.parts["form"]["elements"][tab.number("Heard")]["source"][18:-1].split()


def logged(tab):
    return [each["text"] for each in tab.parts["log"]]


def picture(tab):
    tab.sync(events=[{"type": "leave"}])
    return tab.picture.tobytes()


def restart(tab, yard):
    (lua := yard / "init.lua").write_text(f'{lua.read_text()}print("again")\n')
    tab.until(lambda: "again" in logged(tab))


def saved(tab, yard):
    assert tab.call("/play", action="save", name="play") == "saved `play.story`"
    return (yard / "play.story").read_text().splitlines()


def spread_coins(tab):
    """Drags a stack of eight over the box's four slots."""
    do(tab, "give", "yard:coin")
    do(tab, "node", "yard:box")
    tab.click("current_player", 10, 10)
    left, top, right, _ = tab.box("context")
    first, *later = (
        {"type": "move", "x": left + 10 + (right - left) * n // 4 + 10, "y": top + 10}
        for n in range(4)
    )
    tab.sync(events=[first, {"type": "press"}, *later, {"type": "release"}])


def test_nodes_keep_their_items_and_several_can_stand(tab, yard):
    spread_coins(tab)
    full = picture(tab)
    do(tab, "node", "yard:box", how="add")
    assert picture(tab) != full
    present = [(each["name"], each["at"]) for each in tab.parts["world"]["present"]]
    assert present == [("yard:full_box", [8, 8, 8]), ("yard:box", [11, 8, 8])]
    do(tab, "node", "yard:box")  # the first, though it has another name by now
    assert picture(tab) == full
    restart(tab, yard)
    assert picture(tab) == full
    assert saved(tab, yard) == [
        *('give "yard:coin 8"', "open yard:box", "click main[1]", "press src[1]", "hover src[2]"),
        *("hover src[3]", "hover src[4]", "release", "open yard:box at=11,8,8", "open", "wait 1s"),
    ]


def test_a_replay_has_the_same_rows_columns_entries_and_times(tab, yard):
    do(tab, "command", "/yard")
    for across, down in (60, 30), (25, 52), (35, 52), (10, 10), (45, 30):
        tab.click("table[", across, down)
    tab.click("dropdown")
    tab.click("dropdown", 20, tab.box("dropdown")[3] - tab.box("dropdown")[1] + 60)
    wait(tab, 1)
    tab.click(";now;")
    tab.click(";now;")
    before, shown = heard(tab), picture(tab)
    assert before[0].startswith("CHG:4:")  # the second row that shows
    assert len({each[-1] for each in before if each.startswith("CHG")}) > 1  # columns
    assert (before[-3], before[-2]) == ("3", before[-1])
    restart(tab, yard)
    assert (heard(tab), tab.parts["error"]) == (before, "")
    assert picture(tab) == shown


def test_a_story_keeps_the_time_that_matters_and_no_idling(tab, yard):
    wait(tab, 5)
    do(tab, "command", "/yard")
    wait(tab, 11)
    do(tab, "command", "/bake")
    wait(tab, 12)
    assert heard(tab) == ["baked"]
    assert saved(tab, yard) == ['chat "/yard"', "wait 1s", 'chat "/bake"', "wait 4s"]
    last = formspec_anim.render(yard / "play.story", time=4999, full_window=True)
    assert last.tobytes() == picture(tab)


def test_a_story_that_would_fail_is_not_saved(serve, toy):
    tab = Tab(serve(toy), file=":play")
    do(tab, "command", "/toy")
    tab.click(";fail;")
    assert "`click fail" in tab.call("/play", 422, action="save", name="play")
    assert not (toy / "play.story").exists()
    tab.call("/play", action="back")
    assert saved(tab, toy) == ['chat "/toy"', "wait 1s"]


def test_other_players_and_their_steps_are_recorded(tab, yard):
    spread_coins(tab)
    do(tab, "protect", "player")
    do(tab, "join", "bob", privs="interact")
    do(tab, "node", "yard:box", at=[8, 8, 8], how="punch", keys=["sneak"])
    assert "punched bob true" in [" ".join(each.split()) for each in logged(tab)]
    do(tab, "node", "yard:box", at=[8, 8, 8], how="dig")
    assert tab.parts["world"]["present"]
    do(tab, "step", "move src[1] main[2]")
    do(tab, "wield", slot=2)
    assert tab.parts["world"]["hotbar"][1] == "yard:coin"
    do(tab, "grant", "protection_bypass")
    do(tab, "entity", "yard:cat")
    do(tab, "step", 'send "tree=forged"')
    assert heard(tab) == ["forged"]
    do(tab, "leave")
    assert tab.parts["world"]["players"] == [["player", False], ["bob", True]]
    assert "not a step" in tab.call("/play", 422, action="do", kind="step", name="jump")
    assert [each for each in saved(tab, yard)[8:] if not each.startswith("wait")] == [
        *("protect player", "join bob privs=interact", "as bob", "punch keys=sneak", "dig"),
        *("move src[1] main[2]", "wield 2", "as player", 'chat "/grant bob protection_bypass"'),
        *("as bob", "open yard:cat at=11,8,8", 'send "tree=forged"', "leave", "as player"),
    ]


def test_prints_are_shown_and_the_admin_can_give(tab):
    do(tab, "command", "/talk")
    assert [(each["kind"], each["text"].split()) for each in tab.parts["log"][-2:]] == [
        ("printed", ["printed", "1"]),
        ("warning", ["logged"]),
    ]
    do(tab, "command", "/giveme yard:coin")
    assert tab.parts["world"]["hotbar"][0] == "yard:coin"


def test_two_windows_share_the_settings_that_were_changed_last(serve, yard):
    one = Tab(server := serve(yard), "one", file=":play", settings={"window": "800x600"})
    two = Tab(server, "two", file=":play", settings={"window": "1024x768"})
    do(two, "command", "/talk")
    for tab in one, two, one:
        tab.sync()
        assert (tab.picture.size, tab.parts["shared"]) == ((1024, 768), {"window": "1024x768"})
    one.asked["settings"] = {"window": "1280x720", "client": ""}
    for tab in one, two, one, two:
        tab.sync()
        tab.asked["settings"] = tab.parts["shared"]  # as the page does
        assert tab.picture.size == (1280, 720)


@pytest.mark.parametrize("is_there", [True, False])
def test_a_dependency_that_is_broken_or_missing_at_the_start_is_watched(serve, yard, is_there):
    def write_dependency(code):
        (shed := yard.with_name("shed")).mkdir(exist_ok=True)
        (shed / "mod.conf").write_text("name = shed\n")
        (shed / "init.lua").write_text(code)

    (yard / "mod.conf").write_text("name = yard\ndepends = shed\n")
    if is_there:
        write_dependency("error('broken')")
    tab = Tab(serve(yard), file=":play")
    assert ("broken" if is_there else "shed") in tab.parts["error"]
    write_dependency("")
    tab.until(lambda: tab.parts["things"] and not tab.parts["error"])


@pytest.mark.parametrize("code", ["%s", "core.register_on_joinplayer(function() %s end)"])
def test_what_a_mod_prints_before_it_fails_to_start_is_shown(tab, yard, code):
    (yard / "init.lua").write_text(code % 'print("so far") error("no further")')
    tab.until(lambda: "no further" in tab.parts["error"])
    assert ("so far" in logged(tab), tab.parts["log"][-1]["kind"]) == (True, "error")
    (yard / "init.lua").write_text('print("mended")')
    tab.until(lambda: logged(tab)[:1] == ["mended"])


def test_taking_back_a_hover_keeps_the_step_before_it(tab):
    do(tab, "command", "/yard")
    do(tab, "step", "hover now")
    tab.call("/play", action="back")
    assert tab.parts["world"]["steps"] == ['chat "/yard"']

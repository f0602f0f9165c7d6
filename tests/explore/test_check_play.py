"""`check --play` on small mods in the real server."""

import json
import subprocess
import sys

import pytest

import formspec_anim

pytestmark = pytest.mark.usefixtures("server")

# Each fault is on a line of its own, which a comment marks.
SHOP = """\
local notes, label = {}, ""
local function show(name, page)
	core.show_formspec(name, "shop", "formspec_version[6]size[8,6]" .. page)
end
local function first(name)
	show(name, "button[1,1;3,1;more;More]button[1,3;3,1;notes;Notes]")
end
local function notebook(name)
	local text = notes[1] or ""
	show(name, "field[1,1;6,1;note;Note;]button[1,3;3,1;add;Add]"
		.. "textarea[1,4.2;6,1.5;;;" .. text .. "]") -- missing-escape
end
core.register_chatcommand("shop", {func = function(name, param)
	if param == "browse" then first(name) end
end})
core.register_chatcommand("leave", {func = function(name)
	core.get_player_by_name(name):set_hp(0)
	core.kick_player(name)
	core.request_shutdown()
end})
core.register_chatcommand("halp", {func = core.registered_chatcommands.help.func})
core.register_on_player_receive_fields(function(player, formname, fields)
	local name = player:get_player_name()
	if fields.more then
		show(name, "field[1,1;3,1;count;Count;1]button[1,3;3,1;buy;Buy]")
	elseif fields.buy then
		label = tonumber(fields.count) * 2 -- handler-error
	elseif fields.notes or fields.add then
		notes[1] = fields.note or notes[1]
		notebook(name)
	end
end)
core.register_node("shop:till", {
	on_construct = function(pos)
		core.get_meta(pos):set_string("formspec", "field[motto;Motto;${motto}]")
	end,
	on_receive_fields = function(pos, _, fields, sender)
		if fields.motto and core.is_protected(pos, sender:get_player_name()) then return end
		core.get_meta(pos):set_string("motto", (fields.motto or ""):sub(1, 80)) -- lost-data
	end,
})
"""


def mod_with(folder, source):
    folder.mkdir()
    (folder / "init.lua").write_text(source)
    (folder / "mod.conf").write_text(f"name = {folder.name}\n")
    return folder


def check(*words):
    command = [sys.executable, "-m", "formspec_anim", "check", "--play", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mods")
    other = "core.register_chatcommand('x', {func = function() error('was run') end})"
    mod_with(folder / "other", other)
    return mod_with(folder / "shop", SHOP)


@pytest.fixture(scope="module")
def done(shop):
    return check(shop, "--mod", shop.with_name("other"), "--format", "json")


def test_each_fault_is_told_once_on_its_line(done):
    lines = enumerate(SHOP.splitlines(), 1)
    marked = [(line.partition(" -- ")[2], at) for at, line in lines if " -- " in line]
    assert sorted((each["code"], each["line"]) for each in json.loads(done.stdout)) == sorted(
        marked
    )
    assert done.returncode == 1


def test_the_story_is_the_shortest_and_shows_the_fault(done, shop):
    (fault,) = (each for each in json.loads(done.stdout) if each["code"] == "handler-error")
    steps = fault["story"].splitlines()
    assert steps[:2] == ['chat "/shop browse"', "click more"]
    assert [step.split()[:2] for step in steps[2:]] == [["type", "count"], ["click", "buy"]]
    story = shop / "fault.story"
    story.write_text(fault["story"])
    try:
        told = [each.message for each in formspec_anim.check(story)]
    finally:
        story.unlink()
    assert any(f"init.lua:{fault['line']}: attempt to perform arithmetic" in each for each in told)


def test_it_says_what_it_covered(done):
    assert "4 forms and 8 controls." in done.stderr


def test_a_second_run_says_the_same(done, shop):
    again = check(shop, "--mod", shop.with_name("other"), "--format", "json")
    assert (again.stdout, again.stderr) == (done.stdout, done.stderr)


def test_a_small_budget_says_what_is_left(shop):
    assert "A larger --steps goes further" in check(shop, "--steps", 160).stderr


def test_a_budget_that_opens_no_form_is_no_pass(shop):
    done = check(shop, "--steps", 1)
    assert (done.returncode, "no faults" in done.stdout) == (2, False)
    assert "give a larger --steps" in done.stderr


@pytest.mark.parametrize(
    ("style", "story"),
    [
        ("full", 'story:\n    chat "/boom"\n'),
        ("concise", '(story: chat "/boom")'),
        ("github", '%0Astory:%0A    chat "/boom"\n'),
    ],
)
def test_each_format_has_the_story(tmp_path, style, story):
    source = "core.register_chatcommand('boom', {func = function() error('no') end})"
    assert story in check(mod_with(tmp_path / "boom", source), "--format", style).stdout


def test_a_form_s_file_cannot_be_played(tmp_path):
    (tmp_path / "a.formspec").write_text("size[1,1]")
    assert "--play needs the folder of a mod" in check(tmp_path / "a.formspec").stderr


def test_a_fault_that_reading_finds_too_is_told_once_with_its_story(tmp_path):
    source = """\
local function form(name)
	return "formspec_version[6]size[6,4]label[1,1;" .. ("Hello, " .. name .. "!") .. "]"
		.. "field[1,2;4,1;who;;]"
end
core.register_chatcommand("hi", {func = function(n) core.show_formspec(n, "hi", form("")) end})
core.register_on_player_receive_fields(function(player, _, fields)
	if fields.who then core.show_formspec(player:get_player_name(), "hi", form(fields.who)) end
end)"""
    (fault,) = json.loads(check(mod_with(tmp_path / "hi", source), "--format", "json").stdout)
    assert (fault["code"], fault["line"]) == ("missing-escape", 2)
    assert fault["story"].endswith("key enter\n")


def test_a_height_that_was_tuned_by_eye_is_only_a_note(tmp_path):
    form = '"size[5,4]button[1,0.5;3," .. #name / 2 .. ";go;Go]"'
    show = f"core.show_formspec(name, 'old', {form})"
    mod = mod_with(
        tmp_path / "old", f"core.register_chatcommand('old', {{func = function(name) {show} end}})"
    )
    found = json.loads(check(mod, "--format", "json").stdout)
    assert [(each["code"], each["severity"]) for each in found] == [("legacy-height", "note")]


def test_a_missing_texture_that_is_read_and_played_is_told_once(tmp_path):
    show = "core.show_formspec(name, 'pic', 'size[2,2]image[0,0;1,1;pic_absent.png]')"
    command = f"core.register_chatcommand('pic', {{func = function(name) {show} end}})"
    found = json.loads(check(mod_with(tmp_path / "pic", command), "--format", "json").stdout)
    assert [(each["code"], each["story"]) for each in found] == [
        ("missing-texture", 'chat "/pic"\n')
    ]


COMMAND = """\
core.register_chatcommand("ask", {func = function(name)
	core.show_formspec(name, "ask", "formspec_version[6]size[8,4]"
		.. "field[1,1;6,1;word;Word;]button[1,2.5;3,1;send;Send]")
end})
core.register_on_player_receive_fields(function(player, _, fields)
	%s
end)
"""


def test_a_mod_that_turns_itself_off_does_not_pass(tmp_path):
    source = 'if not core.get_modpath("other_game") then return end\n' + COMMAND % ""
    done = check(mod_with(tmp_path / "off", source))
    assert done.returncode == 2
    assert "playing it opened none" in done.stderr
    assert "no faults" not in done.stdout


def test_a_mod_with_no_forms_passes(tmp_path):
    assert check(mod_with(tmp_path / "ore", 'core.register_node("ore:tin", {})')).returncode == 0


def test_a_fault_that_no_story_shows_again_is_named(tmp_path):
    # Only the probes' quick guesses send so much while no time passes.
    handler = """count = at == core.get_server_uptime() and count + 1 or 0
	at = core.get_server_uptime()
	assert(count < 15)"""
    done = check(mod_with(tmp_path / "rush", "local count, at " + COMMAND % handler))
    assert f"show it again: handler-error at {tmp_path / 'rush' / 'init.lua'}:8." in done.stderr


def test_the_trace_holds_the_search_and_each_replay(tmp_path):
    mod = mod_with(tmp_path / "boom", COMMAND % "if fields.word == '-1' then error('no') end")
    assert check(mod, "--trace", tmp_path / "trace.jsonl").returncode == 1
    events = list(map(json.loads, (tmp_path / "trace.jsonl").read_text().splitlines()))
    words = [each["fields"].get("word") for each in events if each["event"] == "sent"]
    assert words.count("-1") >= 2
    assert "hello" in words
    assert any(each["event"] == "restarted" for each in events)


def test_the_nan_that_the_search_types_is_no_fault_in_any_case(tmp_path):
    echo = """if fields.send then core.show_formspec(player:get_player_name(), "echo",
		"formspec_version[6]size[8,4]label[1,1;Word: "
		.. core.formspec_escape((fields.word or ""):lower()) .. "]"
		.. (fields.word == "NaN" and "button[1,2;3,1;back;Back]" or "")) end"""
    done = check(mod_with(tmp_path / "echo", COMMAND % echo), "--format", "json")
    assert "lua-value-in-text" not in [each["code"] for each in json.loads(done.stdout)]

"""The rules that need the Lua: players' text, and the fields that handlers read."""

import pytest

import formspec_anim

HANDLER = """local F = core.formspec_escape
local function show(name, text)
    local fs = "size[6,4]field[1,1;4,1;word;;" .. text .. "]button[1,2;2,1;save;Save]"
    core.show_formspec(name, "f", fs) end
core.register_on_player_receive_fields(function(player, formname, sent)
    %s
end)"""


@pytest.mark.parametrize(
    ("body", "is_fault"),
    [
        ("show(player, sent.word)", True),
        ('show(player, sent.word or "")', True),
        ('show(player, ("%s"):format(sent.word:lower()))', True),
        ('if sent.word ~= "" then show(player, sent.word) end', True),
        ("if sent.word:len() < 20 then show(player, sent.word) end", True),
        ('if sent.word:trim() ~= "" then show(player, sent.word) end', True),
        ('if type(sent.word) == "string" then show(player, sent.word) end', True),
        ('if sent.word == "reset" then return end show(player, sent.word)', True),
        ('meta:set_string("word", "Ready") show(player, meta:get_string("word"))', True),
        ('if sent.save then sent.word = "new" end show(player, sent.word)', True),
        ('meta:set_string("note", sent.word) show(player, meta:get_string("note"))', True),
        ("show(player, core.registered_items[x].description)", True),
        ("state[player].query = sent.word x = 'label[0,0;' .. state[y].query .. ']'", True),
        ("show(player, F(sent.word))", False),
        ("state.about = x:get_description() x = 'label[0,0;' .. state[y].about .. ']'", False),
        ("show(player, tonumber(sent.word))", False),
        ("show(player, sent.save)", False),
        ('show(player, sent.note) function other(fields) fields.note = "Saved" end', False),
        ("if core.player_exists(sent.word) then show(player, sent.word) end", False),
        ("show(player, other.clean(sent.word))", False),
        ('show(player, meta:get_string("owner"))', False),
        ('if sent.mode == "on" then show(player, sent.mode) end', False),
        ('meta:set_int("word", 3) show(player, meta:get_string("word"))', False),
        ('meta:set_string("note", "Ready") show(player, meta:get_string("note"))', False),
    ],
)
def test_a_players_text_needs_its_escape(faults, body, is_fault):
    assert [code for _, code in faults(HANDLER % body)] == ["missing-escape"] * is_fault


def test_a_chat_parameter_is_a_players_text(mod):
    lua = """core.register_chatcommand("say", {func = function(name, param)
    core.show_formspec(name, "f", "size[9,2]label[0,0;" .. name .. ": " .. param .. "]")
end})"""
    (found,) = formspec_anim.check(mod(lua))
    assert (found.severity, found.code) == ("error", "missing-escape")
    assert lua[found.offset :].startswith("param ..")


def test_a_field_that_nothing_sends_gets_a_suggestion(mod):
    (found,) = formspec_anim.check(mod(HANDLER % 'if sent.safe then show(player, "") end'))
    assert (found.line, found.code, found.help) == (6, "unknown-field", "did you mean `save`?")


@pytest.mark.parametrize(
    "body",
    [
        "if sent.save or sent.quit or sent.key_enter_field then end",
        'local b = "button[0,0;1,1;save_" .. x .. ";A]" if sent.save_1 then end',
        'other.add_button("saved") if sent.saved then end',
        "if sent.of_another_mod then end",
    ],
)
def test_a_field_that_may_be_sent_is_no_fault(faults, body):
    assert faults(HANDLER % body) == []


@pytest.mark.parametrize(("other", "count"), [('"Fast"', 1), ('S("Fast")', 0), ('"Off"', 0)])
def test_a_translated_dropdown_never_equals_plain_text(faults, other, count):
    lua = f"""local S = core.get_translator("demo")
x = "dropdown[1,1;3;mode;Off," .. S("Fast") .. ";1]"
function handle(fields) if fields.mode == {other} then end end"""
    assert faults(lua) == [(3, "translated-dropdown")] * count

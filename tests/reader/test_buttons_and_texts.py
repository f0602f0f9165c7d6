"""Buttons that no handler acts on, and texts that translations do not reach."""

import pytest

import formspec_anim

HANDLED = """local form = "size[8,5]button[1,1;2,1;sail;Sail]%s"
core.register_on_player_receive_fields(function(player, formname, fields)
    %s
end)"""
DOCK, CANCEL = "button[1,2;2,1;dock;Dock]", "button[1,2;2,1;cancel;Cancel]"
SAIL = "if fields.sail then go() end "


@pytest.mark.parametrize(
    ("elements", "handler", "is_reported"),
    [
        (DOCK, SAIL, True),
        (DOCK, SAIL + "show(player)", True),
        (DOCK, SAIL + 'if fields["tab_" .. n] then go() end', True),
        (DOCK, SAIL + "print(dump(fields))", True),
        (CANCEL, SAIL, True),
        (CANCEL, SAIL + "core.close_formspec(name, formname)", False),
        (DOCK, "if fields.sail then go() else stay() end", False),
        (DOCK, SAIL + "for name in pairs({dock = 1}) do go(fields[name]) end", False),
        (DOCK, SAIL + 'if fields["do" .. rest] then go() end', False),
        (DOCK, SAIL + 'for name in pairs(fields) do go(name:match("^do(.*)")) end', False),
        (DOCK, SAIL + 'for name in pairs(fields) do go(name:match("^tab(.*)")) end', True),
        (DOCK, SAIL + "other.handle(fields)", False),
        (DOCK + "field[1,4;2,1;port;;]", SAIL + "save(fields.port)", True),
        ("button[1,2;2,1;b;Save]field[1,4;2,1;port;;]", SAIL + "save(fields.port)", False),
        ("button_exit[1,2;2,1;dock;Dock]", SAIL, False),
        (DOCK, "", False),  # another mod may handle the whole form
    ],
)
def test_unhandled_buttons(faults, elements, handler, is_reported):
    assert faults(HANDLED % (elements, handler)) == [(1, "unhandled-button")] * is_reported


@pytest.mark.parametrize(("table", "count"), [("stalls", 1), ("tabs", 0)])
def test_buttons_from_one_table_and_a_handler_that_loops_over_another(mod, table, count):
    lua = f"""local stalls, tabs = {{"fruit"}}, {{"all", "fruit"}}
    local form = "size[8,5]"
    for i, id in ipairs(tabs) do form = form .. ("button[1,%d;2,1;tab_%s;Go]"):format(i, id) end
    function handle(fields)
        for _, id in ipairs({table}) do if fields["tab_" .. id] then go(id) end end
    end"""
    assert ["`tab_all`" in each.message for each in formspec_anim.check(mod(lua))] == [True] * count


TEXTS = """local S, F = core.get_translator("demo"), core.formspec_escape
local form = "label[1,1;" .. S("Wind") .. "]label[1,2;" .. F(S("Tide at @1", "noon")) .. "]" ..
    %s"""
GERMAN = {"locale/demo.de.tr": "# textdomain: demo\nWind=Wind\n"}


@pytest.mark.parametrize(
    ("more", "is_reported"),
    [
        ('"label[1,3;No ships]"', True),
        ('"tooltip[1,3;1,1;" .. core.colorize("red", "No ships") .. "]"', True),
        ('"label[1,3;" .. S("Speed") .. ": 3 knots]"', True),
        ('"label[1,3;" .. core.colorize("red", S("Speed")) .. ": 3 km/h]"', False),
        ('"label[1,3;Demo]label[1,4;https://example.org/help]label[1,5;demo:ship]"', False),
        ('"field[1,3;2,1;port;;Harbour]dropdown[1,4;2;way;North,South;1]"', False),
        ('"label[1,3;One]label[1,4;Two]label[1,5;Three]"', False),  # it translates few
    ],
)
def test_untranslated_texts(faults, more, is_reported):
    assert faults(TEXTS % more, **GERMAN) == [(3, "untranslated-text")] * is_reported


@pytest.mark.parametrize("text", ['"No ships"', r'S("Rest\\; sail")'])
def test_it_is_a_note_until_a_translation_is_lost(mod, text):
    lua = TEXTS % f'"label[1,3;" .. {text} .. "]"'
    assert [each.severity for each in formspec_anim.check(mod(lua))] == ["note"]
    files = {"locale/demo.de.tr": "# textdomain: demo\nRest\\; sail=Rast\n"}
    assert [each.severity for each in formspec_anim.check(mod(lua, **files))] == ["warning"]


@pytest.mark.parametrize(("width", "found"), [(6, [(1, "overlapping-text")]), (4, [])])
def test_a_text_of_unknown_length_that_would_run_under_a_button(faults, width, found):
    form = f'"formspec_version[6]size[8,5]textarea[0.5,0.5;{width},4;;;" .. F(mail.body) .. "]"'
    assert faults(f'form = {form} .. "button_exit[5,2;2.5,1;go;Go]"') == found

"""Reading follows helpers into the mods that a mod depends on."""

from pathlib import Path

import pytest

from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.handed_over import handed_over
from formspec_anim.lua.origins import Origins

PAGES = """pages = {colour = "#fff"}
function pages.wrap(content) return "formspec_version[6]size[4,3]" .. content end
function pages.with_slots(content)
    return pages.wrap(content) .. "list[current_player;main;0,0;2,1;]"
end
function pages.title(text) return "label[1,2;" .. text .. "]" end
function pages.safe_title(text) return "label[1,1;" .. core.formspec_escape(text) .. "]" end
function pages.broken() return "lable[1,1;x]" end
"""
SHOW = 'core.show_formspec("p", "demo:f", %s)'
OUTSIDE = '"button_exit[5,1;2,1;go;Go]"'


@pytest.fixture(autouse=True)
def library(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/init.lua").write_text(PAGES)
    (tmp_path / "pages/old.lua").write_text('pages.background = ""')


@pytest.mark.parametrize(
    "lua",
    [
        SHOW % f"pages.wrap({OUTSIDE})",
        "local ui = pages " + SHOW % f"ui.wrap({OUTSIDE})",
        SHOW % f'"formspec_version[6]size[4,3]" .. pages.background .. {OUTSIDE}',
    ],
)
def test_a_form_is_whole_once_its_library_is_found(faults, lua):
    assert faults(lua, "depends = pages") == [(1, "outside-form")]
    assert faults(lua) == []


def test_the_faults_of_a_library_are_not_its_users(faults):
    assert faults(SHOW % '"size[4,3]" .. pages.broken()', "depends = pages") == []


def test_a_button_under_a_librarys_slots_is_the_authors_fault(faults):
    lua = SHOW % 'pages.with_slots("button_exit[0,0;2,1;go;Go]")'
    assert faults(lua, "depends = pages") == [(1, "covered-control")]


def test_typed_text_that_a_library_does_not_escape_is_reported_at_the_call(faults):
    lua = f"""core.register_on_player_receive_fields(function(player, name, fields)
        local safe = pages.safe_title(fields.text)
        local unsafe = pages.title(fields.text)
        {SHOW % 'pages.wrap(safe .. unsafe .. "field[2,0;1,0.8;text;;]")'}
    end)"""
    assert faults(lua, "depends = pages") == [(3, "missing-escape")]


def test_the_way_without_an_optional_library_is_still_checked(faults):
    lua = SHOW % f'pages and pages.wrap("") or "formspec_version[6]size[4,3]" .. {OUTSIDE}'
    assert faults(lua, "optional_depends = pages") == [(1, "outside-form")]


def test_a_tooltip_may_be_for_a_button_that_only_one_branch_has(faults):
    form = '"size[4,3]tooltip[%s;Tip]" .. (ready and "button_exit[1,1;2,1;go;Go]" or "")'
    assert faults(SHOW % form % "go") == []
    assert faults(SHOW % form % "og") == [(1, "unbound-name")]


@pytest.mark.parametrize(("word", "line"), [("Rest", 3), ("Count", 2), ("size", 2)])
def test_what_a_library_builds_is_placed_in_the_authors_file(word, line):
    lua = (
        b'local gui = flow.widgets\nflow.make_gui(function()\ngui.Label{label = "Rest; sail"} end)'
    )
    files = [LuaFile(Path("init.lua"), lua)]
    form = r"size[4,3]label[0,0;Count: 1]label[0,1;Rest\; sail]"
    assert handed_over(form, form.index(word), "flow", files).line == line
    assert handed_over(form, form.index(word), "sfinv", files) is None


def test_a_form_that_a_library_sends_has_its_origin_in_the_mod(mod, tmp_path):
    user = mod('\npages.show{label = "Harbour"}', "depends = pages")
    sender = tmp_path / "pages/init.lua"
    place = Origins(form := "size[9,9]label[0,0;Harbour]", [sender, user], (sender, 2))(
        len(form) - 3
    )
    assert (place.file, place.line) == (str(user / "init.lua"), 2)

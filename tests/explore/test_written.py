"""Which of the elements in a mod's Lua have been on screen."""

import pytest

from formspec_anim.playing.explore.written import WrittenElements

LUA = """\
local OWN = "list[current_player;main;0,5;8,4;]"
local function home(name, is_admin)
	local form = "size[8,9]label[0,0;Hello " .. name .. "]" .. OWN
	if is_admin then
		form = form .. "button[0,1;2,1;wipe;Wipe]"
	end
	core.show_formspec(name, "toy:home", form)
end
local function secret(name)
	core.show_formspec(name, "toy:secret", "size[8,9]label[0,0;Secret]button[0,1;2,1;ok;OK]" .. OWN)
end
local function sign(pos)
	local form = "size[4,1]field[0,0;4,1;text;;${text}]list[context;main;0,0;1,1;]"
	core.show_formspec("a", "toy:sign", (form:gsub("${text}", "x"):gsub("context", pos)))
end
"""
OWN = "list[current_player;main;0,5;8,4;]"
HOME = f"size[8,9]label[0,0;Hello Ann]{OWN}"
SIGN = "size[4,1]field[0,0;4,1;text;;x]list[nodemeta:1,2,3;main;0,0;1,1;]"


@pytest.fixture
def written(tmp_path, monkeypatch):
    (tmp_path / "init.lua").write_text(LUA)
    (tmp_path / "form.spec.lua").write_text(
        'core.show_formspec("a", "b", "size[1,1]box[0,0;1,1;red]")'
    )
    monkeypatch.chdir(tmp_path)
    return WrittenElements({"toy": tmp_path})


def test_forms_and_buttons_that_were_never_shown_are_listed(written):
    written.see(HOME)
    written.see(SIGN)
    assert written.summary() == (
        "Saw 7 of the 10 elements that the Lua spells out (70%). "
        "Never shown: 1 form (init.lua:10); 1 button (`wipe` at init.lua:5)."
    )


def test_all_was_shown(written):
    for form in HOME, SIGN, "button[0,1;2,1;wipe;Wipe]label[0,0;Secret]button[0,1;2,1;ok;OK]":
        written.see(form)
    assert written.summary() == "Saw all 10 elements that the Lua spells out."


def test_a_mod_with_no_forms_has_nothing_to_say(tmp_path):
    (tmp_path / "init.lua").write_text("local x = 1")
    assert WrittenElements({"toy": tmp_path}).summary() == ""

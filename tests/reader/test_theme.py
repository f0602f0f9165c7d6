"""tests/capture also holds Minetest Game's theme against what the running game sets."""

import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.theme import Theme, load_theme


def game_with(folder, mods):
    for mod, source in mods.items():
        (folder / "mods" / mod).mkdir(parents=True)
        (folder / "mods" / mod / "init.lua").write_bytes(source.encode())
    return folder


def test_the_branch_for_current_clients_is_taken(tmp_path):
    source = """\r
        local look = [[\r\nbgcolor[#111] ]] -- look = "a comment"\r
        --[[ look = "a long comment" ]]\r
        if new then look = look .. "new[]" else look = look .. "old[]" end\r
        player:set_formspec_prepend(look)"""
    game = game_with(tmp_path, {"default": source})
    assert load_theme(game) == Theme("bgcolor[#111] new[]", [game])


@pytest.mark.parametrize(
    "joined",
    ["vars.a ..\n 'b[]'", 'table.concat({vars.a, "b[]"})', 'table.concat({\nvars.a,\n"b[]",\n})'],
)
def test_pieces_from_another_mod(tmp_path, joined):
    mods = {
        "CORE/mcl_init": f'vars = {{}}\nvars.a = "a[]"\nvars.both = {joined}\nvars.c = "c[\\\\;]"',
        "HUD/mcl_formspec_prepend": "player:set_formspec_prepend(vars.both .. vars.c)",
    }
    assert load_theme(game_with(tmp_path, mods)).prepend == "a[]b[]c[\\;]"


@pytest.mark.parametrize(
    "mods",
    [
        {"other": 'player:set_formspec_prepend("a[]")'},
        {"default": 'x = "a[]"\nx = x .. compute()\nplayer:set_formspec_prepend(x)'},
    ],
)
def test_a_look_that_cannot_be_read_points_to_capture(tmp_path, mods):
    with pytest.raises(FormspecError, match="formspec-anim capture"):
        load_theme(game_with(tmp_path, mods))


def test_a_folder_that_is_no_game(tmp_path):
    with pytest.raises(FormspecError, match="not a game's folder"):
        load_theme(tmp_path)

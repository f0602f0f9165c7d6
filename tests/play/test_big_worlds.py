"""Stories that are far larger than usual."""

import pytest

import formspec_anim
from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError


def test_more_players_than_a_plain_server_takes_can_join_up_to_the_limit(mod, monkeypatch):
    monkeypatch.setattr(limits, "PLAYERS", limits.PLAYERS._replace(most=17))
    with formspec_anim.play(mods=[mod("")]) as player:
        for number in range(16):
            player.join(f"p{number}")
        with pytest.raises(FormspecError, match="17 players"):
            player.join("late")
        assert player.lua("#core.get_connected_players()") == 17
        assert player.lua("core.settings:get('max_users')") == "15"  # the engine's default


def test_lua_that_is_too_long_to_send_is_refused_and_the_world_goes_on(mod):
    with formspec_anim.play(mods=[mod("")]) as player:
        with pytest.raises(FormspecError, match="65,535") as refusal:
            player.lua("x = 1 " * 20_000)
        assert len(str(refusal.value)) < 1000
        assert player.lua("x = 1 " * 10_000 + "return x") == 1

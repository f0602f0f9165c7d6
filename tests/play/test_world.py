"""Several players in one world."""

import pytest

from formspec_anim.playing.server.failures import ModError
from formspec_anim.playing.story.runner import StepRunner, playing
from formspec_anim.playing.story.server_screen import ServerScreen
from formspec_anim.playing.story.steps import ChatStep, ClickStep, GiveStep, LuaStep, WaitStep
from formspec_anim.project.options import Options

BELL = """
local function show(name, text)
	core.show_formspec(name, "bell", "size[4,2]button[0,0;2,1;ring;" .. text .. "]")
end
core.register_craftitem("toy:coin", {})
core.register_chatcommand("bell", {func = function(name) show(name, "For " .. name) end})
core.register_on_player_receive_fields(function(player)
	core.chat_send_player("player", player:get_player_name() .. " rang")
	core.after(1, show, "player", "Rung")
end)
"""


def test_each_player_has_a_form_a_chat_and_an_inventory_but_all_share_the_clock(mod):
    options = Options()
    with playing(mod(BELL) / "init.lua", options) as admin:
        world = admin.player.world
        bob = StepRunner(ServerScreen(world.join("bob"), admin.client, options, filmed=False))
        bob.run(ChatStep("/bell"))
        assert "For bob" in bob.player.form.text
        assert admin.player.form is None
        bob.run(ClickStep("ring"))
        bob.run(WaitStep(1000))
        assert "Rung" in admin.player.form.text
        assert "For bob" in bob.player.form.text
        assert admin.screen.time == bob.screen.time
        assert "bob rang" in admin.player.chat_lines
        assert "bob rang" not in bob.player.chat_lines
        bob.run(GiveStep("toy:coin"))
        assert [each.player.lists()["main"][0] for each in (admin, bob)] == ["", "toy:coin"]
        is_admin = LuaStep("core.check_player_privs(player, 'privs') == true")
        assert (admin.run(is_admin), bob.run(is_admin)) == (True, False)


def test_an_error_says_whether_the_time_ran_out(mod):
    with playing(mod("") / "init.lua", Options(timeout=0.3)) as runner:
        for code, timed_out in ("while true do end", True), ("error('allows more')", False):
            with pytest.raises(ModError) as caught:
                runner.run(LuaStep(code))
            assert caught.value.timed_out == timed_out

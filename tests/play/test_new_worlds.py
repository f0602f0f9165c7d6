"""Worlds that are loaded ahead, and the work that they share."""

import tempfile
from contextlib import closing

from formspec_anim.playing.server.setup import setup_for
from formspec_anim.playing.story.new_worlds import NewWorlds
from formspec_anim.playing.story.runner import client_for
from formspec_anim.playing.story.steps import ChatStep, GiveStep, KeyStep, WaitStep
from formspec_anim.project.options import Options

LUA = """count = 0
core.register_globalstep(function() count = count + 1 end)
core.register_craftitem("toy:gem", {})
core.register_chatcommand("bag", {func = function(name)
    core.show_formspec(name, "toy:bag", "size[8,4]list[current_player;main;0,0;8,4]")
end})
core.register_chatcommand("photo", {func = function(name)
    local path = core.get_worldpath() .. "/a.png"
    core.safe_file_write(path, core.encode_png(1, 1, {"#00ff00"}))
    core.dynamic_add_media({filepath = path, to_player = name, ephemeral = true}, function() end)
end})"""


def new_worlds(folder):
    setup = setup_for(None, options := Options(mods=(folder,)))
    return closing(NewWorlds(setup, options, client_for(setup, options)))


def test_a_world_that_has_waited_is_like_the_first_and_none_is_left(mod, tmp_path, monkeypatch):
    (temporary := tmp_path / "t").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    states = []
    with new_worlds(mod(LUA)) as worlds:
        for _ in range(4):
            with worlds.playing() as runner:
                states.append(runner.player.lua("{count, core.get_gametime(), math.random(1e6)}"))
                runner.run(WaitStep(500))
    assert states == states[:1] * 4
    assert not [*temporary.iterdir()]


def test_a_file_that_a_mod_has_made_stays_in_its_world(mod):
    with new_worlds(mod(LUA)) as worlds:
        for is_made in False, True, False:
            with worlds.playing() as runner:
                if is_made:
                    runner.run(ChatStep("/photo"))
                assert bool(runner.client.media.find("a.png")) == is_made


def test_a_form_that_is_sent_again_is_laid_out_again_only_for_other_stacks(mod):
    with new_worlds(mod(LUA)) as worlds, worlds.playing() as runner:
        layouts = []
        for step in WaitStep(50), WaitStep(50), GiveStep("toy:gem"):
            for each in step, ChatStep("/bag"):
                runner.run(each)
            layouts.append(runner.screen.open.layout)
            runner.run(KeyStep("escape"))
    assert layouts[1] is layouts[0]
    firsts = [each.scene.stacks("current_player", "main")[0] for each in layouts]
    assert firsts == ["", "", "toy:gem"]

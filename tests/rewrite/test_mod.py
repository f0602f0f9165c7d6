"""The formspec_anim mod, played on a real server. What the player sees must be what we render."""

import random
import shutil
from pathlib import Path

import pytest
from in_process import run, write
from PIL import Image

import formspec_anim
from formspec_anim.syntax.lua_strings import quoted

HEAD = "formspec_version[6]size[4,4]"
LOOP = "animated_image[0,0;2,2;dial:3,100,50,200]"
ONCE = "animated_image[2,2;1,1;dial:3,150;true]"
ODD_ONCE = "animated_image[3,2;1,1;odd:3,150;true]"
OPTIONS = {"window": "320x240", "full_window": True}
TICK = 50  # the server's step while it is played


@pytest.fixture(scope="module")
def mods(tmp_path_factory, media):
    folder = tmp_path_factory.mktemp("mods")
    run("mod", "-o", folder)
    shutil.copytree(media, folder / "art/textures/more")
    Image.frombytes("RGB", (4, 12), random.Random(2).randbytes(144)).save(
        folder / "art/textures/strip.png"
    )
    write(folder / "art/mod.conf", "name = art\ndepends = formspec_anim\n")
    write(
        folder / "art/init.lua",
        """art = {sent = 0, info = core.get_player_information}
        local show = core.show_formspec
        function core.show_formspec(...) art.sent = art.sent + 1 return show(...) end
        core.register_on_player_receive_fields(function(_, _, fields)
            art.fields = fields
            return true
        end)""",
    )
    return [folder / "formspec_anim", folder / "art"]


@pytest.fixture(scope="module")
def joined(mods, server):
    with formspec_anim.play(mods=mods, **OPTIONS) as player:
        yield player


@pytest.fixture
def player(joined):
    joined.lua('core.settings:remove("formspec_anim.mode") core.get_player_information = art.info')
    return joined


def show(player, form):
    player.lua('core.close_formspec("player", "") art.sent = 0')
    player.lua(f'formspec_anim.show_formspec("player", "art:f", {quoted(form)})')


def watch(player, mods, form, **options):
    """Returns how many forms the server sent."""
    show(player, form)
    for time in range(0, 800, TICK):
        wanted = formspec_anim.render(form, media=mods[1], time=time, **OPTIONS, **options)
        assert player.render().tobytes() == wanted.tobytes(), time
        player.wait(TICK)
    return player.lua("return art.sent")


@pytest.mark.parametrize(
    "form",
    [
        HEAD + LOOP + "\n formspec_ast:centered_label[0,3;4,1;a\\]b]",
        HEAD + "animated_image[0,0;1,1;(dial_%s.png^\\[opacity:99)^\\[colorize:red:40:3,150]",
        HEAD + "animated_image[0,0;1,1;dial_1.png^\\[lowpart:%s0:dial_2.png:9,50]",
        HEAD + "animated_image[0,0;1,1;\\[combine:7x5:0,0=dial_%s.png\\\\^\\[invert\\\\:r:2,150]",
        HEAD + "animated_image[0,0;1,1;strip.png^\\[verticalframe:3:%s:2,100]",
        HEAD + "animated_image[0,0;1,1;odd_%s.png^\\[resize:4x4:3,100]",
        HEAD + "style_type[image;noclip=true]animated_image[-1,0;2,2;dial:3,100]",
        "size[4,4]animated_image[-1,0;2,2;dial:3,100]label[0,2.5;Hi]button[0,3;3,1;b;B]",
    ],
)
def test_the_client_plays_a_loop_by_itself(player, mods, form):
    assert watch(player, mods, form) == 1


@pytest.mark.parametrize(
    ("form", "sent"),
    [
        (HEAD + ODD_ONCE, 3),
        (HEAD + ODD_ONCE + ONCE + "animated_image[0,0;2,2;dial:3,200]", 3),
        (HEAD + LOOP + ODD_ONCE + "animated_image[3,0;1,1;own;strip.png;3;50;2]", 3),
        (HEAD + "animated_image[0,0;2,2;odd:3,200]", 5),  # no strip holds frames of three sizes
        ("size[4,4]image[0,0;1,1;odd_1.png]animated_image[0,0;2,2;dial:2,400]", 3),
        ("size[4,4]animated_image[0,0;2,2;dial:2,400]button[0,0;3,1;b;B]", 3),
    ],
)
def test_the_server_sends_the_rest(player, mods, form, sent):
    assert watch(player, mods, form) == sent


def test_typed_text_stays_and_the_mod_adds_no_field(player):
    show(player, HEAD + LOOP + "field[0,2.5;3,0.6;words;;]button[0,3.2;3,0.7;go;Go]")
    player.type("words", "hi")
    player.wait(1000)
    player.click("go")
    assert player.lua("return art.fields") == {"words": "hi", "go": "Go"}


@pytest.mark.parametrize(("client", "sent"), [("5.0", 8), ("5.1", 8), ("5.2", 1), ("5.6", 1)])
def test_an_older_client_and_a_mod_that_only_depends_on_ours(joined, mods, client, sent):
    with formspec_anim.play(mods=mods[1:], client=client, **OPTIONS) as player:
        assert watch(player, mods, HEAD + LOOP, client=client) == sent


@pytest.mark.parametrize("mode", ["still", "client"])
def test_the_fallback(player, mods, mode):
    player.lua(f'core.settings:set("formspec_anim.mode", "{mode}")')
    if mode == "client":  # and that one cannot
        player.lua("core.get_player_information = function() return {formspec_version = 1} end")
    assert watch(player, mods, HEAD + LOOP + ONCE, client_support=False) == 1


def test_it_stops_when_the_form_closes_or_another_opens(player):
    player.lua('core.settings:set("formspec_anim.mode", "server")')
    show(player, HEAD + LOOP)
    player.wait(200)
    player.key("escape")
    player.wait(1000)
    assert player.form is None
    assert player.lua("return art.fields") == {"quit": "true"}
    show(player, HEAD + LOOP)
    player.lua('core.show_formspec("player", "art:other", "size[1,1]")')
    player.wait(1000)
    assert player.form.name == "art:other"


@pytest.mark.parametrize("clip", ["dial", "dial:3", "dial:3,0.1", "dial:3,1,2", ":1,1", "a:"])
def test_what_cannot_be_read_is_sent_as_it_is(player, clip):
    show(player, form := f"{HEAD}animated_image[0,0;1,1;{clip}]")
    assert player.form.formspec == form


def test_another_mod_of_that_name_is_not_replaced_unasked():
    theirs = write("mods/formspec_anim/init.lua", "-- theirs")
    assert "--force" in run("mod", "-o", "mods", status=2).stderr
    assert list(Path("mods/formspec_anim").iterdir()) == [theirs]
    run("mod", "-o", "mods", "--force")
    run("mod", "-o", "mods")
    assert "formspec_anim.show_formspec" in theirs.read_text()

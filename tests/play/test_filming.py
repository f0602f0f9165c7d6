"""What a played story's film adds: whose screen it is, the chat, and a form from the start."""

from pathlib import Path

from drawing import same
from in_process import write
from PIL import Image, ImageChops

import formspec_anim
from formspec_anim.film.pipeline import load_film
from formspec_anim.load import load
from formspec_anim.paint.ops import Glyphs
from formspec_anim.project.options import Options

TOY = """
local form = "formspec_version[6]size[6,3]button[1,1;2,1;go;Go]"
core.register_chatcommand("form", {func = function(name)
	core.show_formspec(name, "toy:a", form)
end})
core.register_chatcommand("later", {func = function(name)
	core.after(1, core.chat_send_player, name, "Done")
end})
"""
# What the 5.17 client was sent for its screenshot, chat.png.
CHAT = r"""
lua [[
for i = 1, 3 do core.chat_send_all("old line " .. i) end
core.chat_send_all("Exchanged! " .. core.colorize("#ffcc00", "5 apples") .. " for you")
core.chat_send_all("two\nlines")
core.chat_send_all(("The quick brown fox jumps over the lazy dog. "):rep(6))
core.chat_send_all("<bob> thanks")
local form = "formspec_version[6]size[8,12]bgcolor[#08080877;both;#00000088]"
core.show_formspec("player", "a:b", form)
]]
"""


def texts(film, time):
    return ["".join(char for _, char in op.chars) for op in film.at(time) if type(op) is Glyphs]


def test_the_chat_is_the_clients(mod):
    story = write(mod("") / "a.story", CHAT)
    ours = formspec_anim.render(story, show_chat=True, full_window=True).convert("RGB")
    theirs = Image.open(Path(__file__).with_name("chat.png")).convert("RGB")
    difference = ImageChops.difference(ours.crop((0, 0, *theirs.size)), theirs)
    assert max(most for _, most in difference.getextrema()) <= 16


def test_chat_shows_when_asked_from_its_time_and_for_a_minute(mod):
    steps = 'camera off\nchat "set-up"\ncamera on\nchat "/form"\nchat "/later"\nwait 62s'
    story = write(mod(TOY) / "a.story", steps)
    film = load_film(story, Options(show_chat=True))
    shown = [texts(film, time) for time in (800, 1200, 60_800, 61_500)]
    assert shown == [["Go"], ["Go", "Done"], ["Go", "Done"], ["Go"]]
    assert texts(load_film(story, Options()), 1200) == ["Go"]


def test_each_player_has_a_name_tag_and_their_own_chat(mod):
    steps = 'camera off\njoin bob\ncamera on\nchat "/form"\nwait 1s\nas bob\nchat "/form"\n'
    story = write(mod(TOY) / "a.story", f'{steps}chat "/later"\nas player\nwait 1s')
    film = load_film(story, Options(show_chat=True))
    assert texts(film, 2500) == ["Go", "Done", "player", "bob"]
    assert texts(film, 3500) == ["Go", "player", "bob"]
    assert film.at(0) == film.at(3500) != film.at(1500)


def test_the_film_starts_with_the_first_form_and_keeps_its_times(mod):
    story = write(mod(TOY) / "a.story", 'wait 2s\nchat "/form"\nwait 1s')
    shots = load(story, Options()).shots
    assert shots[0].showing and sum(shot.duration for shot in shots) == 3000


def test_python_has_the_steps(mod):
    with formspec_anim.play(mods=mod(TOY)) as player:
        player.camera("off")
        player.chat("/form")
        player.camera("on")
        plain = player.render()
        player.highlight("go")
        ringed = player.render()
        player.zoom("go")
        assert not same(ringed, plain) and not same(player.render(), ringed)
        player.caption("Press Go")
        assert player.render().height > plain.height
        player.caption("")
        player.highlight(None)
        player.zoom("none")
        assert same(player.render(), plain)

"""formspec_anim.play(), on a real server with the empty game."""

from pathlib import Path

import pytest
from PIL import Image

import formspec_anim
from formspec_anim import FormspecError

TOY = Path(__file__).parent.resolve() / "toy"


@pytest.fixture
def player(server):
    with formspec_anim.play(mods=[TOY]) as player:
        yield player


def line_of(text):
    lines = (TOY / "init.lua").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_a_click_reaches_the_handler(player):
    assert player.form is None
    player.chat("/toy")
    assert player.form.name == "toy:form"
    assert {"Note", "Go on"} <= set(player.form.texts)
    assert [each.name for each in player.form.elements][2:4] == ["field", "button"]
    text = 'a "quote", a \\ and ü ' * 40  # more than one packet holds
    player.type("note", text)
    player.click("Go on")
    assert player.lua("toy.heard") == {"note": text, "go": "Go on"}
    assert player.render().size == formspec_anim.render(player.form.formspec).size
    assert player.check() == []
    player.key("escape")
    assert player.form is None
    assert player.lua("toy.heard") == {"quit": "true"}
    player.snapshot("nothing.png")
    assert Image.open("nothing.png").convert("RGB").getcolors() == [(1280 * 720, (74, 106, 138))]


def test_steps_wait_for_a_form_that_comes_later(player):
    player.chat("/toy late")
    assert player.form.texts == ["Late"]
    player.chat("/toy")
    player.click("slow")
    assert player.form.name == "toy:form"
    player.click("next")
    assert player.lua("toy.heard") == {"next": "Next"}


def test_a_job_from_loading_runs_before_the_player_joins(mod):
    lua = "core.after(0, function() late = 1 end)\n"
    lua += "core.register_on_joinplayer(function() n = late end)"
    with formspec_anim.play(mods=[mod(lua)]) as player:
        assert player.lua("n") == 1


def test_time_passes_only_when_the_story_lets_it(player):
    clocks = "{toy.steps, os.time(), core.get_gametime(), math.floor(core.get_us_time() / 1e6)}"
    player.open("toy:box")
    before = player.lua(clocks)
    player.lua("for _ = 1, 2e6 do end")
    assert player.lua(clocks) == before
    player.wait(60_000)
    assert player.lua(clocks) == pytest.approx([each + 60 for each in before], abs=1e-6)
    assert player.inventories["context"]["main"] == ["toy:gem 6", ""]
    assert player.lua("toy.actions") == 12


def test_random_numbers_and_the_date_are_the_same_on_each_run(server):
    def run():
        with formspec_anim.play() as player:
            return player.lua("{math.random(), math.random(1000), os.date()}")

    assert run() == run()


def test_nodes_are_placed_by_the_player_anywhere(player):
    player.give("toy:gem 5")
    player.open("toy:box", at=(100, -20, 8))
    assert player.lua("core.get_meta(vector.new(100, -20, 8)):get_string('owner')") == "player"
    player.click("current_player:main[1]")
    player.click("context:main[2]")
    assert player.inventories["context"]["main"] == ["", "toy:gem 5"]
    assert not any(player.inventories["current_player"]["main"])
    player.put("context:main[1]", "toy:gem 2")
    assert player.inventories["context"]["main"][0] == "toy:gem 2"
    player.lua("core.remove_node(vector.new(100, -20, 8))")
    assert player.form is None


def test_an_item_is_used_with_either_button(player):
    player.give("toy:box")
    player.use("toy:gem")
    assert player.form.texts == ["Left"]
    player.use("toy:gem", button="right")
    assert player.form.texts == ["Right"]
    assert player.inventories["current_player"]["main"][:3] == ["toy:gem", "toy:box", ""]


def test_the_inventory_follows_its_form(player):
    player.inventory()
    assert player.form.name == ""
    player.lua("player:set_inventory_formspec('size[4,4]label[1,1;New]')")
    assert player.form.texts == ["New"]


def test_a_handlers_error_has_its_place_and_the_server_goes_on(player):
    player.chat("/toy")
    with pytest.raises(FormspecError) as caught:
        player.click("fail")
    first, *rest = str(caught.value).splitlines()
    assert first.startswith(f"{TOY / 'init.lua'}:{line_of('toy.missing')}: attempt to index")
    assert rest[:3] == ["The last steps:", '  chat "/toy"', "  click fail"]
    player.click("go")
    assert "go" in player.lua("toy.heard")


def test_a_failed_step_says_what_there_is(player):
    with pytest.raises(FormspecError, match=r"no node `toy:bx`; did you mean `toy:box`\?"):
        player.open("toy:bx")
    with pytest.raises(FormspecError, match="there is no node at 8,8,8"):
        player.open()
    player.chat("/toy quiet")
    assert player.messages == ["Nothing to show"]
    with pytest.raises(FormspecError, match="no form is open; the last chat was `Nothing to show`"):
        player.click("go")
    player.chat("/toy")
    with pytest.raises(FormspecError, match="toy:form has note, go, fail, slow"):
        player.click("xyzzy")
    with pytest.raises(FormspecError, match="does not show `Missing`"):
        player.expect("Missing")
    with pytest.raises(FormspecError, match="lua:1: unexpected symbol"):
        player.lua("x = = 1")
    player.close()
    with pytest.raises(FormspecError, match="the server has been closed"):
        player.chat("/toy")


def test_the_server_learns_the_options(server):
    options = {"language": "de", "client": "5.4", "settings": ["toy.size=3"]}
    with formspec_anim.play(**options) as player:
        known = player.lua("core.get_player_information('player')")
        assert (known["lang_code"], known["formspec_version"]) == ("de", 4)
        assert known["address"] == "127.0.0.1"
        assert player.lua("core.settings:get('toy.size')") == "3"
    with pytest.raises(FormspecError, match="bind_address cannot be changed"):
        formspec_anim.play(settings=["bind_address=127.0.0.1"])


def test_the_text_of_a_lua_files_form():
    pytest.importorskip("lupa")
    Path("form.lua").write_text('return "size[" .. 2 * 2 .. ",2]"')
    assert formspec_anim.text_of(Path("form.lua")) == "size[4,2]"


def test_no_chat_line_is_dropped_however_fast_they_come(mod):
    counter = "n = 0 core.register_chatcommand('n', {func = function() n = n + 1 end})"
    with formspec_anim.play(mods=[mod(counter)]) as player:
        for _ in range(30):
            player.chat("/n")
        assert player.lua("return n") == 30


def test_a_mod_that_fails_to_load_is_told_so(mod):
    with pytest.raises(formspec_anim.FormspecError, match=r"while loading.*init\.lua:1"):
        formspec_anim.play(mods=[mod("nothing.dig_metal()")])

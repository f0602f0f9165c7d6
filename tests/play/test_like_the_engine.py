"""What a mod sees in our world, against what it sees on a plain server."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from in_process import run, texture, write

import formspec_anim
from formspec_anim.playing.server import process

WITNESS = Path(__file__).parent.resolve() / "witness"
# What it printed on plain servers 5.6.1 and 5.17.0, after 12 s of real time.
WITNESSED = {
    "abm_calls": 12,
    "abm_objects": 1,
    "gametime_while_loading": "nil",
    "move_of_a_ghost": "nil",
    "settings": {
        "abm_interval": "1.0",
        "active_block_mgmt_interval": "2.0",
        "active_block_range": "4",
        "chat_message_limit_per_10sec": "8.0",
        "dedicated_server_step": "0.09",
        "enable_mod_channels": "false",
        "nodetimer_interval": "0.2",
        "time_speed": "72",
    },
    "step_called_by_a_mod": True,
    "timer_calls": {"0.05": 60, "0.1": 60, "0.25": 30, "0.5": 20, "0.6": 15, "1": 12},
    "timer_elapsed": {
        "0.05": "0.200",
        "0.1": "0.200",
        "0.25": "0.400",
        "0.5": "0.600",
        "0.6": "0.800",
        "1": "1.000",
    },
    "timer_while_loading": "nil",
    "us_time_is_large": True,
}
GREEN, RED = (0, 255, 0, 255), (255, 0, 0, 255)
SHOW_IMAGE = """function show(name)
	core.show_formspec(name, "f", "formspec_version[6]size[2,2]image[0,0;2,2;a.png]")
end
"""
KEEPS_A_COPY = """local show_formspec = core.show_formspec
loaded_as = core.get_current_modname()
core.register_chatcommand("hi", {func = function(name) show_formspec(name, "hi", "size[1,1]") end})
"""


def middle(player):
    image = player.render().convert("RGBA")
    return image.getpixel((image.width // 2, image.height // 2))


def test_a_mod_sees_what_it_sees_on_a_plain_server(each_server):
    with formspec_anim.play(mods=[WITNESS], server=each_server) as player:
        player.lua("witness_start()")
        player.wait(12_000)
        assert player.lua("witness_report()") == WITNESSED


def test_a_games_own_intervals_hold(game, server):
    write("tiny/minetest.conf", "nodetimer_interval = 0.1\nabm_interval = 2\n")
    with formspec_anim.play(mods=[WITNESS], game=game()) as player:
        player.lua("witness_start()")
        player.wait(4000)
        seen = player.lua("witness_report()")
    assert (seen["timer_calls"]["0.1"], seen["abm_calls"]) == (40, 2)


def test_a_chain_of_jobs_keeps_its_pace(mod):
    mod("""local function frame(n)
        core.show_formspec("player", "f", "size[1,1]label[0,0;" .. n .. "]")
        if n < 40 then core.after(0.1, frame, n + 1) end
    end
    core.register_chatcommand("spin", {func = function() frame(0) end})""")
    run(
        "render",
        write("toy/a.story", 'chat "/spin"\nwait 5s\n'),
        "-o",
        "a.png",
        "--trace",
        "t.jsonl",
    )
    events = map(json.loads, Path("t.jsonl").read_text().splitlines())
    times = [event["time"] for event in events if event["event"] == "shown"]
    assert [later - earlier for earlier, later in pairwise(times)] == [100] * 40


def test_ten_runs_give_the_same_bytes(mod):
    mod("""local goods = {apple = 1, bread = 2, coal = 3, diamond = 4, emerald = 5, flint = 6}
    core.register_chatcommand("shop", {func = function(name)
        local words, things = {next(goods)}, {}
        for good in pairs(goods) do things[{name = good}] = true end
        for thing in pairs(things) do words[#words + 1] = thing.name .. math.random(99) end
        for good in next, goods do words[#words + 1] = good end
        local times = ("%d %f %s"):format(core.get_us_time(), os.clock(), os.date())
        core.show_formspec(name, "f", "size[9,3]textarea[0,0;9,3;;;" .. table.concat(words, " ")
            .. " " .. times .. "]")
    end})""")
    story, pictures = write("toy/a.story", 'chat "/shop"\n'), set()
    for _ in range(10):
        run("render", story, "-o", "a.png")
        pictures.add(Path("a.png").read_bytes())
    assert len(pictures) == 1


@pytest.mark.parametrize(("folder", "known_as"), [("mineclonia", "mineclonia"), ("a_game", "a")])
def test_a_game_has_its_own_id(game, each_server, folder, known_as):
    with formspec_anim.play(game=game(folder), server=each_server) as player:
        # Before 5.7 a mod reads it from the world's file.
        in_file = "Settings(core.get_worldpath() .. '/world.mt'):get('gameid')"
        assert (
            player.lua(f"core.get_game_info and core.get_game_info().id or {in_file}") == known_as
        )


@pytest.mark.parametrize(("language", "code"), [(None, ""), ("en", ""), ("de", "de")])
def test_english_has_no_language_code(server, language, code):
    with formspec_anim.play(language=language) as player:
        assert player.lua("core.get_player_information('player').lang_code") == code


def test_the_main_menu_forces_a_games_settings(game, server):
    with formspec_anim.play(
        game=game(conf="disabled_settings = !creative_mode, enable_damage")
    ) as p:
        assert p.lua("{core.is_creative_enabled(''), core.settings:get_bool('enable_damage')}") == [
            True,
            False,
        ]


def test_media_that_is_added_later_arrives(mod, each_server):
    lua = """local path = core.get_worldpath() .. "/a.png"
    core.register_chatcommand("photo", {func = function(name)
        core.safe_file_write(path, core.encode_png(1, 1, {"#00ff00"}))
        core.dynamic_add_media({filepath = path, to_player = name, ephemeral = true}, show)
        os.remove(path)
    end})"""
    with formspec_anim.play(mods=[mod(SHOW_IMAGE + lua)], server=each_server) as player:
        player.chat("/photo")
        player.wait(100)
        assert middle(player) == GREEN


def test_a_texture_that_a_mod_writes_into_its_folder_is_shown(mod, server):
    lua = """is_written = pcall(core.safe_file_write, core.get_modpath("toy") .. "/textures/a.png",
        core.encode_png(1, 1, {"#00ff00"}))"""
    texture("toy/textures/a.png", RED)
    with formspec_anim.play(mods=[mod(SHOW_IMAGE + lua)]) as player:
        player.lua("show('player')")
        assert middle(player) == (GREEN if player.lua("is_written") else RED)


@pytest.mark.parametrize(("conf", "winner"), [("", "base"), ("depends = base", "toy")])
def test_the_texture_of_the_mod_that_loads_last_wins(mod, game, each_server, conf, winner):
    texture("tiny/mods/base/textures/a.png", RED)
    texture("toy/textures/a.png", GREEN)
    lua = f"{SHOW_IMAGE} last = core.get_current_modname()"
    with formspec_anim.play(
        mods=[mod(lua, conf)], game=game(lua=lua), server=each_server
    ) as player:
        player.lua("show('player')")
        assert player.lua("last") == winner
        assert middle(player) == {"base": RED, "toy": GREEN}[winner]


def test_the_form_of_a_games_first_mod_is_seen(game, newest_server):
    folder = game(conf="first_mod = base", lua=KEEPS_A_COPY)
    with formspec_anim.play(game=folder, server=newest_server) as player:
        player.chat("/hi")
        assert (player.form.name, player.lua("loaded_as")) == ("hi", "base")


def test_the_form_of_a_mod_at_the_end_of_the_alphabet_is_seen(each_server):
    folder = write("zzz_tweaks/init.lua", KEEPS_A_COPY).parent
    with formspec_anim.play(mods=[folder], server=each_server) as player:
        player.chat("/hi")
        assert (player.form.name, player.lua("loaded_as")) == ("hi", "zzz_tweaks")


def test_a_client_never_gets_private_metadata(mod, each_server):
    lua = """core.register_node("toy:sign", {on_construct = function(pos)
        local meta = core.get_meta(pos)
        meta:set_string("a", "open") meta:set_string("b", "secret") meta:mark_as_private("b")
        meta:set_string("formspec", "size[5,2]field[0,0;2,1;a;;${a}]field[2,0;2,1;b;;${b}]"
            .. "button[0,1;2,1;ok;OK]")
    end, on_receive_fields = function(_, _, fields) sent = fields end})"""
    with formspec_anim.play(mods=[mod(lua)], server=each_server) as player:
        player.open("toy:sign")
        player.click("ok")
        assert player.lua("sent") == {"a": "open", "b": "", "ok": "OK"}
        player.lua("core.get_meta(vector.new(8, 8, 8)):mark_as_private('formspec')")
        assert player.form is None


@pytest.mark.parametrize(
    ("lua", "reason"),
    [
        ("core.is_protected = function() return true end", "the place is protected"),
        ("def.on_place = function() core.chat_send_all('Admins only') end", "`Admins only`"),
        ("def.on_place = function(stack) return stack end", "put what it needs there first"),
    ],
)
def test_a_node_that_the_game_refuses_is_not_placed(mod, lua, reason):
    with formspec_anim.play(
        mods=[mod(f"local def = {{}} {lua} core.register_node('toy:n', def)")]
    ) as player:
        with pytest.raises(
            formspec_anim.FormspecError, match=f"place `toy:n` at 8,8,8: .*{reason}"
        ):
            player.open("toy:n")
        around = "vector.new(7, 8, 7), vector.new(9, 9, 9)"
        assert player.lua(f"#core.find_nodes_in_area({around}, 'air')") == 18


def test_a_node_for_walls_gets_a_wall(mod):
    lua = """core.register_node("toy:sign", {on_place = function(stack, who, at)
        return at.under.y == at.above.y and core.item_place(stack, who, at) or stack
    end})"""
    with formspec_anim.play(mods=[mod(lua)]) as player:
        player.place("toy:sign")
        assert player.lua("core.get_node(vector.new(8, 8, 8)).name") == "toy:sign"


def test_no_given_stack_is_larger_than_the_item_allows(mod, each_server):
    folder = mod("core.register_craftitem('toy:egg', {stack_max = 16})")
    with formspec_anim.play(mods=[folder], server=each_server) as player:
        player.give("toy:egg 40")
        held = player.inventories["current_player"]["main"][:4]
    assert held == ["toy:egg 16", "toy:egg 16", "toy:egg 8", ""]


@pytest.mark.parametrize("keeper", ["game/mods/base", "worldmods/zzz_tweaks"])
def test_the_recorder_starts_before_a_mod_that_keeps_a_copy(game, each_server, keeper):
    # The recorder has its own function in the place of the engine's by then.
    report = """local show_formspec = core.show_formspec
    local seen = {debug.getinfo(show_formspec, "S").what, core.get_current_modname()}
    local out = io.open(core.get_worldpath() .. "/seen.txt", "w")
    out:write(table.concat(seen, " ")) out:close()
    core.after(0, core.request_shutdown)"""
    write("world/world.mt", "gameid = tiny\nbackend = dummy\n")
    game("world/game", conf="first_mod = base", lua=report if "base" in keeper else "")
    if "zzz" in keeper:
        write(f"world/{keeper}/init.lua", report)
    before = {path: path.read_bytes() for path in Path("world").rglob("*.*")}
    run("record", "world")
    with process.temporary_world() as world:
        shutil.copytree("world", world)
        with process.running(each_server, world, {}, {}) as (server, _):
            server.wait(60)
        assert (world / "seen.txt").read_text() == f"Lua {Path(keeper).name}"
    run("record", "world", "--remove")
    assert {path: path.read_bytes() for path in Path("world").rglob("*.*")} == before

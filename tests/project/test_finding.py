"""Finding what a mod needs, and choosing its game. The rules for loading are the engine's."""

from pathlib import Path

import pytest
from in_process import run, write

from formspec_anim.project import explain, places
from formspec_anim.project.context import EMPTY_GAME, ModFinder
from formspec_anim.project.options import Options
from formspec_anim.project.project import load_project

SHOWS = """
minetest.register_chatcommand("%s", {func = function(name)
    minetest.show_formspec(name, "%s:form", "size[6,2]label[0,0;" .. %s .. "]")
end})
"""


@pytest.fixture(autouse=True)
def only_this_luanti(tmp_path, monkeypatch):
    monkeypatch.setattr(places, "folders_of", lambda kind, _=None: [tmp_path / f"user/{kind}s"])


def mod(folder, conf="", code=""):
    write(f"{folder}/init.lua", code)
    return write(f"{folder}/mod.conf", conf or f"name = {Path(folder).name}").parent


def showing(folder, conf="", label='"Hi"'):
    return mod(folder, conf, SHOWS % (Path(folder).name, Path(folder).name, label))


def game(name, *mods, conf=""):
    write(f"user/games/{name}/game.conf", conf)
    for each in mods:
        mod(f"user/games/{name}/mods/{each}")


def context(folder, **options):
    return ModFinder(Options(**options)).context_of(Path(folder))


def captured(*words):
    return run("capture", "--steps", "0", *words)


def test_dependencies_and_theirs_are_found_beside_in_modpacks_and_installed():
    write("work/outer/modpack.conf", "")
    write("work/pack/modpack.txt", "")
    write("work/pack/inner/modpack.conf", "")
    mod("work/outer/oven", "depends = pan\noptional_depends = pipes, absent")
    mod("work/outer/pan", "depends = heat")
    mod("work/pack/inner/heat-master", "name = heat\ndepends = coal")
    mod("user/mods/coal"), mod("user/mods/heat"), mod("work/unrelated")
    mod("work/pipes", "depends = metal"), mod("work/metal")
    found = context("work/outer/oven/init.lua")
    assert {*found.needed} == {"pan", "heat", "coal"}
    assert {*found.optional} == {"pipes", "metal"}
    assert found.folders["heat"].name == "heat-master"
    assert found.game == EMPTY_GAME
    assert not explain.problems(found)


def test_named_mods_win_and_stand_for_the_optional_ones():
    mod("work/oven", "depends = heat, pan\noptional_depends = pipes")
    mod("work/heat"), mod("work/pan"), mod("work/pipes"), mod("elsewhere/heat")
    found = context("work/oven", mods=["elsewhere/heat"])
    assert {*found.mods} == {"oven", "heat", "pan"}
    assert found.folders["heat"].parent.name == "elsewhere"
    assert "pipes" in context("work/oven", mods=["pipes"]).mods


@pytest.mark.parametrize(
    ("conf", "code", "expected"),
    [
        ("name = oven", "-- default.x\nlocal y = x.default.z", "empty_game"),
        ("name = oven", "default.node_sound_stone_defaults()", "minetest_game"),
        ("depends = default", "", "minetest_game"),
        ("optional_depends = default, mcl_core", "", "minetest_game"),
        ("optional_depends = test_only", "", "empty_game"),
        ("depends = mcl_core", "", "clone"),
        ("depends = default, mcl_core", "", "both"),
        ("depends = default\nsupported_games = fork", "", "fork"),
        ("depends = default\nunsupported_games = minetest_game, both", "", "fork"),
        ("supported_games = old_name", "", "clone"),
        ("supported_games = *", "", "empty_game"),
    ],
)
def test_the_game_fits_the_mod(conf, code, expected):
    game("minetest_game", "default"), game("fork", "default"), game("devtest", "test_only")
    game("clone", "mcl_core", conf="aliases = old_name")
    if "both" in conf + expected:
        game("both", "default", "mcl_core")
    assert context(mod("work/oven", conf, code)).game.name == expected
    assert context("work/oven", game="fork").game.name == "fork"
    assert context("work/oven", game="none").game == EMPTY_GAME


def test_a_game_that_is_too_new_for_the_server_comes_last():
    game("minetest_game", "default", conf="min_minetest_version = 5.8"), game("fork", "default")
    oven = mod("work/oven", "depends = default")
    assert ModFinder(None, lambda: (5, 6, 1)).context_of(oven).game.name == "fork"
    assert ModFinder(None, lambda: (5, 8, 0)).context_of(oven).game.name == "minetest_game"


def test_a_mod_in_a_game_is_played_in_it():
    game("minetest_game", "default"), game("fork", "default")
    found = context(mod("user/games/fork/mods/oven", "depends = default"))
    assert (found.game.name, found.roots, found.added) == ("fork", [], {})


def test_all_that_is_missing_is_named_at_once(monkeypatch):
    mod("work/heat", "depends = coal")
    monkeypatch.chdir(mod("work/oven", "depends = default, heat, pan"))
    said = run("capture", "--server", "nowhere", status=2).stderr
    assert "--server nowhere" in said
    assert "heat needs coal; oven needs default, pan" in said
    assert "default with Minetest Game" in said
    assert "coal at https://content.luanti.org/modnames/coal/" in said


def test_a_cycle_is_named_and_an_optional_mod_that_makes_one_is_left_out():
    mod("work/a", "depends = b"), mod("work/b", "depends = c"), mod("work/c", "depends = a")
    assert context("work/a").cycle in ([*"abca"], [*"bcab"], [*"cabc"])
    mod("work/oven", "optional_depends = addon, lame, pipes")
    mod("work/addon", "depends = oven"), mod("work/lame", "depends = absent"), mod("work/pipes")
    found = context("work/oven")
    assert ({*found.optional}, {*found.left_out}) == ({"pipes"}, {"addon", "lame"})
    assert not explain.problems(found)


def test_of_two_mods_with_one_name_only_a_clear_winner_is_taken():
    mod("work/oven", "depends = heat"), mod("work/oven copy", "name = oven")
    mod("work/heat-1", "name = heat"), mod("work/heat-2", "name = heat")
    (problem,) = explain.problems(context("work/oven"))
    assert "heat-1" in problem
    assert "heat-2" in problem
    assert not explain.problems(context("work/oven", mods=["work/heat-2"]))
    mod("work/heat")
    assert context("work/oven").folders["heat"].name == "heat"


def test_a_chain_of_500_mods_among_broken_ones():
    for number in range(500):
        mod(f"work/m{number}", f"depends = m{number - 1}" if number else "")
    mod("work/broken", "depends = absent").joinpath("mod.conf").write_bytes(b"\xff\0name==\n\xfe")
    assert len(context("work/m499").needed) == 499


def test_a_name_is_found_inside_a_modpack_and_for_an_old_modpack():
    write("user/mods/old/modpack.txt", ""), write("user/mods/pack/modpack.conf", "")
    inner = mod("user/mods/pack/inner").resolve()
    assert places.find_mods([Path("inner")]) == [inner]
    assert places.find_mods([Path("old")])[0].name == "old"


@pytest.mark.usefixtures("server")
class TestPlaying:
    def test_it_starts_with_nothing_typed_and_says_what_it_chose(self, monkeypatch):
        game("minetest_game", "default")
        mod("work/heat", code='heat = "hot"'), mod("work/pipes", code='pipes = "piped"')
        mod("work/broken", code="this is not Lua")
        conf = "depends = default, heat\noptional_depends = pipes"
        monkeypatch.chdir(showing("work/oven", conf, "heat .. pipes"))
        line, _coverage = captured().stderr.splitlines()
        assert all(word in line for word in ("Luanti 5.", "minetest_game", "heat", "pipes"))
        assert "hotpiped" in Path("captured/oven_form.formspec").read_text()

    def test_it_goes_on_without_an_optional_mod_that_fails(self, monkeypatch):
        mod("work/pipes", code='pipes = "piped"'), mod("work/wires", code='error("sparks")')
        monkeypatch.chdir(showing("work/oven", "optional_depends = pipes, wires", "pipes"))
        said = captured().stderr
        assert "without the optional wires, since" in said
        assert "sparks" in said
        assert "piped" in Path("captured/oven_form.formspec").read_text()

    def test_capture_loads_the_mod_here_beside_a_named_one(self, monkeypatch):
        showing("elsewhere/pan", label='"Pan"')
        monkeypatch.chdir(showing("oven"))
        captured("--mod", "../elsewhere/pan")
        assert {file.stem for file in Path("captured").glob("*.formspec")} == {
            "oven_form",
            "pan_form",
        }

    def test_render_saves_equal_pictures_once(self):
        texts = {"a": '"Hi"', "b": '"Hi]label[0,1;"', "c": '"Ho"'}
        mod("oven", code="".join(SHOWS % (name, name, text) for name, text in texts.items()))
        run("render", "oven", "--play", "-o", "out")
        assert sorted(file.name for file in Path("out").iterdir()) == ["a_form.png", "c_form.png"]


def test_a_link_to_itself_hides_no_neighbour(link):
    mod("work/oven", "depends = pan"), mod("work/pan")
    link("work/loop", "work/loop")
    assert {*context("work/oven").needed} == {"pan"}


def test_a_folder_is_listed_once_for_all_named_mods(monkeypatch):
    names = [mod(f"work/m{number}").name for number in range(5)]
    listed, mods_in = [], places.mods_in
    monkeypatch.setattr(places, "mods_in", lambda folder: listed.append(folder) or mods_in(folder))
    assert {*context(mod("work/oven"), mods=names).own} == {"oven", *names}
    assert len(listed) == 1


def test_thousands_of_missing_mods_get_a_short_error():
    mod("work/oven", "depends = " + ",".join(f"m{number}" for number in range(5000)))
    [error] = explain.problems(context("work/oven"))
    assert "4,950 more are missing" in error
    assert len(error) < 5000


def test_a_folder_that_is_no_mod_does_not_hide_the_mod_of_its_name():
    mod("work/doc"), mod("work/oven", "optional_depends = doc")
    write("work/oven/doc/manual.md", "")
    project = load_project(write("work/oven/formspec-anim.toml", 'mods = [".", "doc"]'))
    found = ModFinder(project.options({})).context_of(Path("work/oven"))
    assert found.folders["doc"] == Path("work/doc").resolve()


@pytest.mark.parametrize("written", ['"pan"', "pan # hot", "Pan", "pan; pot"])
def test_a_misspelt_list_of_dependencies_is_named_as_the_cause(written):
    mod("work/oven", f"depends = {written}"), mod("work/pan")
    [error] = explain.problems(context("work/oven"))
    assert "cannot be a mod's name" in error

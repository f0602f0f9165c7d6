"""A played mod sees and changes only copies."""

import shutil
from pathlib import Path

from in_process import texture, write

import formspec_anim
from formspec_anim.playing.server.copies import Copies
from formspec_anim.playing.server.world_folder import WorldFolder

# Tries each way to write in each folder that it can name, while loading and later.
VANDAL = """
local function spoil(folder)
	pcall(function() io.open(folder .. "/data.txt", "w"):close() end)
	pcall(function() io.open(folder .. "/textures/a.png", "w"):close() end)
	pcall(core.safe_file_write, folder .. "/new.txt", "new")
	pcall(core.mkdir, folder .. "/new")
	pcall(os.remove, folder .. "/mod.conf")
	pcall(function() Settings(folder .. "/new.conf"):write() end)
	pcall(function() AreaStore():to_file(folder .. "/areas.dat") end)
end
local world = core.get_worldpath()
local folders = {core.get_builtin_path() .. "../mod_data/toy", world .. "/game"}
for _, name in ipairs({"toy", "base"}) do
	folders[#folders + 1] = core.get_modpath(name)
end
folders[#folders + 1] = core.get_mod_data_path and core.get_mod_data_path()
found = {}
function vandalise()
	for _, folder in ipairs(folders) do
		pcall(function() found[io.open(folder .. "/presets.txt"):read("*a")] = true end)
		spoil(folder)
	end
	for _, inner in ipairs({"worldmods/toy", "game/mods/base"}) do
		core.mkdir(world .. "/stage/" .. inner)
		core.safe_file_write(world .. "/stage/" .. inner .. "/data.txt", "spoilt")
	end
	pcall(core.cpdir, world .. "/stage", world)
end
vandalise()
"""


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def vandal(mod, game):
    write("toy/data.txt", "mine")
    write("tiny/mods/base/data.txt", "the game's")
    texture("toy/textures/a.png", "red")
    return {"mods": [mod(VANDAL, "depends = base")], "game": game()}


def test_a_mod_changes_no_file_of_its_own_or_of_the_game(mod, game, each_server):
    options = vandal(mod, game)
    before = contents()
    with formspec_anim.play(server=each_server, **options) as player:
        player.lua("vandalise()")
    assert contents() == before


def test_a_portable_luanti_keeps_its_mod_data_to_itself(mod, game, newest_server):
    options = vandal(mod, game)
    write("luanti/mod_data/toy/presets.txt", "my presets")
    shutil.copytree(newest_server.parents[1] / "builtin", "luanti/builtin")
    Path("luanti/bin").mkdir()
    for file in newest_server, *newest_server.parent.glob("*.dll"):
        shutil.copy(file, "luanti/bin")
    before = contents()
    with formspec_anim.play(server="luanti", **options) as player:
        player.lua("vandalise()")
        assert not player.lua("found")
    assert contents() == before


def test_a_mod_still_finds_its_media(mod, each_server):
    write("toy/textures/b.png", "second")
    write("toy/textures/a.png", "first")
    write("toy/sounds/deep/a.ogg", "sound")
    write("toy/models/a.obj", "mesh")
    lua = """path = core.get_modpath("toy")
    names = core.get_dir_list(path .. "/textures", false)
    function read(file) return io.open(file):read("*a") end"""
    with formspec_anim.play(mods=[mod(lua)], server=each_server) as player:
        assert player.lua("names") == ["a.png", "b.png"]
        assert player.lua("read(path .. '/models/a.obj')") == "mesh"
        player.lua("core.cpdir(path .. '/sounds', core.get_worldpath() .. '/s')")
        assert player.lua("read(core.get_worldpath() .. '/s/deep/a.ogg')") == "sound"


def test_a_copy_has_what_a_server_needs_to_start(game, tmp_path):
    names = "init.lua api/a.lua .git/HEAD env/pyvenv.cfg a.png locale/t.de.tr locale/t.fr.tr"
    for name in names.split():
        write(f"toy/{name}", name).chmod(0o444)
    WorldFolder(tmp_path / "home/w", game(), [tmp_path / "toy"], "de")
    copy = tmp_path / "home/w/worldmods/toy"
    copied = {each.relative_to(copy).as_posix() for each in copy.rglob("*.*")}
    assert copied == {"init.lua", "api/a.lua", "locale/t.de.tr"}


def test_a_link_is_followed_to_a_mod_but_to_nothing_else(game, link, tmp_path):
    write("secret/key.txt", "secret")
    write("elsewhere/init.lua", "-- a mod")
    link("tiny/mods/linked", "elsewhere")
    for name, target in ("keys", "secret"), ("key.txt", "secret/key.txt"), ("loop", "elsewhere"):
        link(f"elsewhere/{name}", target)
    WorldFolder(tmp_path / "home/w", game(), [])
    copy = tmp_path / "home/w/game/mods/linked"
    assert [(each.name, each.is_symlink()) for each in copy.iterdir()] == [("init.lua", False)]


def test_two_mods_may_have_one_folder_name(server):
    write("a/src/mod.conf", "name = named\n")
    mods = [write(f"{each}/src/init.lua", "").parent for each in "ab"]
    with formspec_anim.play(mods=mods) as player:
        assert {"named", "src"} <= set(player.lua("core.get_modnames()"))


def test_a_mod_gets_no_picture_from_outside_by_naming_its_folder(game, tmp_path):
    texture("private/photo.png", "red")
    world = WorldFolder((tmp_path / "home/w").resolve(), game(), [])
    write("home/w/wanted1", "flat game/../../../private/")
    world.serve()
    assert Path("home/w/copied1").exists()
    assert not [*world.written_media()]


def test_a_mod_is_told_to_keep_waiting_before_the_copying_starts(game, tmp_path, monkeypatch):
    world, seen = WorldFolder((tmp_path / "home/w").resolve(), game(), []), []
    monkeypatch.setattr(Copies, "complete", lambda *_, deep: seen.extend(world.path.glob("cop*")))
    write("home/w/wanted1", "flat game/")
    world.serve()
    assert [each.name for each in seen] == ["copying1"]

"""What differs on Windows. Most of it can be tested everywhere; .ci/windows runs the rest."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from in_process import run, texture, write
from PIL import Image

import formspec_anim
from formspec_anim.base import paths
from formspec_anim.base.source import Place
from formspec_anim.playing.server import failures, process
from formspec_anim.playing.server.connection import LOOPBACK, Connection
from formspec_anim.project import places

windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")
COMMAND = [sys.executable, "-m", "formspec_anim"]
EXE = ".exe" * (sys.platform == "win32")
RED = (255, 0, 0, 255)


@pytest.fixture(autouse=True)
def in_a_new_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "USERPROFILE", "LOCALAPPDATA":
        monkeypatch.setenv(variable, str(tmp_path))


def program(name):
    (path := write(name + EXE, "")).chmod(0o755)
    return path.absolute()


def test_backslashes_in_a_story_and_a_scene_work_everywhere():
    texture("my art/red/a.png", RED)
    write("my forms/new.formspec", "formspec_version[6]size[1,1]image[0,0;1,1;a.png]")
    write("my forms/big.json", json.dumps({"version": 1, "media": [r"..\my art\red"]}))
    story = r'show "my forms\new.formspec" scene="my forms\big.json"', r"snapshot out\a.png"
    run("render", write("a.story", "\r\n".join([*story, "wait 1s"])), "-o", "a.gif", "--strict")
    with Image.open("out/a.png") as image:
        assert image.convert("RGBA").getpixel((image.width // 2, image.height // 2)) == RED


@pytest.mark.parametrize("ending", ["\\", "\\z"])
def test_a_lua_string_may_go_on_after_a_crlf(ending):
    lines = ["-- in C:\\", f'a = "label[1,1;a{ending}', 'b]box[0,0;1,1;gren]"']
    (fault,) = formspec_anim.check(write("init.lua", "\r\n".join(lines)))
    assert (fault.line, fault.column) == (3, 15)


def test_a_program_in_the_current_folder_is_not_run(monkeypatch):
    program("git")
    monkeypatch.setenv("PATH", os.pathsep.join(["", "tools"]))
    assert paths.find_program("git") is None
    installed = program("tools/git")
    assert paths.find_program("git") == installed


def test_luanti_is_found_by_any_of_its_names():
    found = program("luanti-5.17.0-win64/luanti-5.17.0-win64/bin/luanti")
    for given in (found, found.with_name("luanti"), *found.parents[:3]):
        assert places.find_server(given) == found


@pytest.mark.parametrize("folder", ["Downloads/luanti-{}-win64", "luanti/{}"])
def test_the_newest_luanti_comes_first(folder):
    files = [write(f"{folder.format(v)}/games/own/game.conf", "") for v in ("5.9.1", "5.17.0")]
    assert places.find_game(Path("own")) == files[1].parent.resolve()


def test_an_error_is_placed_though_its_path_has_both_slashes():
    file = write("toy/api/a.lua", "")
    sources = {Path("fsa1/w/worldmods/toy").absolute(): Path("toy").resolve()}
    error = failures.mod_error(r"...a1\w\worldmods\toy/api/a.lua:3: oh", None, sources)
    assert (error.place, error.cause) == (Place(str(file), 3, 1), "oh")


def test_the_connection_outlives_a_port_that_is_closed_at_first():
    """Windows reports that as a reset, at the next `recv`."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind((LOOPBACK, 0))
        address = server.getsockname()
    with closing(Connection(address[1])) as connection:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
            server.bind(address)
            server.settimeout(60)
            hello, player = server.recvfrom(100)
            server.sendto(hello[:7] + b"\1welcome", player)
        assert connection.received.get(timeout=60) == b"welcome"


def test_a_pipe_gets_any_letters():
    form = write("форма 表.formspec", "size[1,1]lable[0,0;é]")
    done = subprocess.run([*COMMAND, "check", form], capture_output=True)
    assert "форма 表.formspec:1:10" in done.stdout.decode()


def test_an_argument_is_not_expanded():
    write("a.txt", "")
    done = subprocess.run([*COMMAND, "fmt", "%HOME%.formspec"], capture_output=True)
    assert b"cannot read %HOME%.formspec" in done.stderr


def test_a_closed_pipe_ends_a_command_quietly():
    write("a.formspec", "size[1,1]" + "label[0,0;some words]" * 5000)
    pipe = subprocess.PIPE
    with subprocess.Popen([*COMMAND, "parse", "a.formspec"], stdout=pipe, stderr=pipe) as command:
        command.stdout.close()
        assert command.stderr.read() == b""


def test_a_picture_that_a_viewer_holds_open_is_replaced():
    texture("a.png", RED)
    with Path("a.png").open("rb"):
        run("render", write("a.formspec", "size[1,1]"), "-o", "a.png")
    with Image.open("a.png") as image:
        assert image.width > 4
    assert sorted(each.name for each in Path().glob("*a.*")) == ["a.formspec", "a.png"]


def test_a_world_is_removed_though_a_file_stays_open_for_a_moment():
    with process.temporary_world() as folder:
        threading.Timer(0.1, write(folder / "log", "").open().close).start()
    assert not folder.parent.exists()


@windows
def test_a_star_finds_files():
    for name in "a", "b":
        write(f"forms [old]/{name}.formspec", "size[1,1]")
    assert "2 " in run("check", r"forms [old]\*.formspec").output


@windows
def test_a_path_on_another_drive_stays_whole():
    assert paths.relative(Path("D:/docs/a.png"), Path("C:/mod")) == Path("D:/docs/a.png")

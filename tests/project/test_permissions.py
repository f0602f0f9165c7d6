"""A checkout runs no program, lifts no mod security and writes nothing outside, unless allowed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from in_process import run, texture, write

CONFIG = "m/formspec-anim.toml"
PHOTO = Path("outside/photo.png")
MOD = """
local text = "insecure=" .. tostring(core.request_insecure_environment() ~= nil)
    .. " http=" .. tostring(core.request_http_api() ~= nil)
    .. " a=" .. (core.settings:get("a") or "")
core.register_chatcommand("s", {func = function(name)
    core.show_formspec(name, "m:f", "size[9,2]label[0,1;" .. text .. "]")
end})
"""


def project(source="s.story", output="s.png", top="", own=""):
    write(CONFIG, f'{top}\n[[picture]]\nsource = "{source}"\noutput = "{output}"\n{own}\n')


def outside():
    return {path: path.read_bytes() for path in Path("outside").rglob("*") if path.is_file()}


def commit():
    if not shutil.which("git"):
        pytest.skip("needs git")
    for words in "init -q", "add -A", "-c user.name=t -c user.email=t@t commit -qm 1":
        subprocess.run(["git", "-C", "m", *words.split()], check=True)


@pytest.fixture(autouse=True)
def before(in_an_empty_folder):
    write("m/mod.conf", "name = m\n")
    write("m/init.lua", MOD)
    write("m/a.formspec", "size[2,2]")
    write("m/s.story", "show a.formspec\nwait 100ms\n")
    write("m/played.story", 'chat "/s"\n')
    texture(PHOTO, "red")
    return outside()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
@pytest.mark.parametrize("place", ["top", "own"])
def test_a_server_runs_only_if_the_command_line_names_it(place, before, server):
    script = f'#!/bin/sh\ntouch "{PHOTO.parent.absolute()}/ran"\nexec "{server}" "$@"\n'
    write("m/server.sh", script).chmod(0o755)
    project("played.story", **{place: 'server = "./server.sh"'})
    commit()
    commands = [("build", "m"), ("build", "m", "--check"), ("diff", "m", "--rev", "HEAD")]
    commands += [("check", "m/played.story")] * (place == "top")
    for words in commands:
        assert "--server " in run(*words, status=2).stderr
    run("render", "m/a.formspec", "-o", "a.png")  # what needs no server still works
    assert outside() == before
    run("build", "m", "--server", "m/server.sh")
    assert Path("outside/ran").exists()
    run("diff", "m", "--rev", "HEAD", "--server", server)


def test_the_installed_server_needs_no_consent(server):
    project("played.story", top=f"server = '{server}'")
    run("build", "m")


def test_mod_security_is_lifted_only_by_the_command_line(server):
    write("m/t.story", 'chat "/s"\nexpect "insecure=true"\nexpect "a=kept"\n')
    project("t.story", top='settings = ["a=kept", " secure.trusted_mods = m"]')
    for words in ("check", "m/t.story"), ("build", "m"):
        assert "--setting " in run(*words, status=2).stderr
        run(*words, "--setting", "secure.trusted_mods=m")


def test_a_games_own_settings_do_not_lift_mod_security(server):
    write("m/game/game.conf", "title = G\n")
    lines = "secure.trusted_mods = m\nsecure.http_mods = m\nsecure.enable_security = false\n"
    write("m/game/minetest.conf", f"{lines}a = read\n")
    write("m/t.story", 'chat "/s"\nexpect "insecure=false http=false a=read"\n')
    project(top='game = "game"')
    run("check", "m/t.story")


@pytest.mark.parametrize(
    "name",
    ["../outside/photo.png", "../outside/%d.png", "file.png", "folder/new.png", ".git/a.png"],
)
def test_an_output_stays_in_the_project(name, before, link):
    link("m/file.png", PHOTO)
    link("m/folder", "outside")
    project(output=name)
    assert "--allow-write " in run("build", "m", status=2).stderr
    assert outside() == before
    run("build", "m", "--allow-write", "outside", "--allow-write", "m/.git")


@pytest.mark.parametrize("name", ["../outside/photo.png", "file.png"])
def test_a_snapshot_stays_in_the_mod_or_the_project(name, before, link):
    link("m/file.png", PHOTO)
    write("m/s.story", f"show a.formspec\nwait 100ms\nsnapshot {name}\n")
    render = "render", "m/s.story", "-o", "s.gif"
    assert "--allow-write " in run(*render, status=2).stderr
    project()
    for words in render, ("build", "m"):
        assert "--allow-write " in run(*words, status=2).stderr
    assert outside() == before
    run(*render, "--allow-write", "outside")
    assert outside() != before


def test_a_snapshot_may_go_anywhere_in_its_mod():
    write("m/tests/s.story", "show ../a.formspec\nwait 100ms\nsnapshot ../docs/a.png\n")
    run("render", "m/tests/s.story", "-o", "s.gif")
    assert Path("m/docs/a.png").is_file()


def test_a_project_file_above_a_checkout_does_not_widen_it(before):
    write("formspec-anim.toml", "")
    write("m/.git/HEAD", "")
    write("m/s.story", "show a.formspec\nwait 100ms\nsnapshot ../outside/photo.png\n")
    run("render", "m/s.story", "-o", "s.gif", status=2)
    assert outside() == before


def test_a_trace_stays_in_the_project(before):
    project(top='trace = "../outside/t.jsonl"')
    for words in ("build", "m"), ("check", "m/s.story"), ("render", "m/s.story", "-o", "s.gif"):
        assert "--allow-write " in run(*words, status=2).stderr
    assert outside() == before
    run("check", "m/s.story", "--trace", "outside/t.jsonl")
    assert outside() != before


def test_a_project_file_cannot_consent_for_the_user():
    project(top='allow_write = ".."')
    assert "only be given on the command line" in run("build", "m", status=2).stderr


@pytest.mark.parametrize(("name", "target"), [("", "outside"), ("/s.png.diff.png", PHOTO)])
def test_sheets_of_changes_follow_no_link_out_of_the_project(name, target, before, link):
    project()
    commit()
    link(f"m/review{name}", target)
    write("m/a.formspec", "size[3,3]")
    run("build", "m", "--check", "--diffs", "m/review", status=2)
    run("diff", "m", "--rev", "HEAD", "-o", "m/review", status=2)
    assert outside() == before


def test_checking_and_comparing_write_no_trace():
    project(top='trace = "trace.jsonl"')
    commit()
    run("build", "m", "--check", status=1)
    run("diff", "m", "--rev", "HEAD")
    run("diff", "m/s.story", "m/s.story")
    assert not Path("m/trace.jsonl").exists()
    run("build", "m")
    assert Path("m/trace.jsonl").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_git_runs_no_program_that_a_folder_of_the_checkout_names(before):
    project()
    commit()
    for path in list(Path("m/.git").iterdir()):  # a clone can bring all this, outside any .git
        path.rename(Path("m", path.name))
    Path("m/.git").rmdir()
    touch = f"touch {PHOTO.parent.absolute()}/ran; cat"
    core = "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n"
    write("m/config", f'{core}[filter "x"]\nsmudge = "{touch}"\n')
    write("m/info/attributes", "* filter=x\n")
    run("diff", "m", "--rev", "HEAD", status=2)
    assert outside() == before

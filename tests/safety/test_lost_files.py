"""No writer replaces an input, or a file that is not of its kind."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from in_process import run, texture, write

import formspec_anim

FORM = "formspec_version[6]size[3,2]box[0,0;1,1;red]"
MOVING = "formspec_version[6]size[3,2]animated_image[0,0;1,1;a;strip.png;2;100]"
MINE = "my notes\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX owners and links")


def project(output="docs/a.png", source="a.formspec"):
    write("a.formspec", FORM)
    write("formspec-anim.toml", f'[[picture]]\nsource = "{source}"\noutput = "{output}"\n')


@pytest.mark.parametrize("name", ["stamps.json", ".gitignore"])
@pytest.mark.parametrize("exists", [True, False])
def test_the_cache_follows_no_link(name, exists, link):
    project()
    outside = write(f"../{name}", "{}") if exists else Path("..", name)
    link(f".formspec-anim-cache/{name}", outside)
    assert f"{name} is a link" in run("build").stderr
    assert outside.read_text() == "{}" if exists else not outside.exists()


def test_the_cache_folder_is_no_link(link):
    project()
    Path("../other").mkdir()
    link(".formspec-anim-cache", "../other")
    run("build")
    assert not list(Path("../other").iterdir())


@pytest.mark.parametrize("words", [["build"], ["render", "a.formspec", "-o", "docs/a.png"]])
@pytest.mark.parametrize("linked", [True, False])
def test_a_picture_replaces_only_a_picture(words, linked, link):
    project()
    notes = write("../notes.txt" if linked else "docs/a.png", MINE)
    if linked:
        link("docs/a.png", notes)
    said = run(*words, "--allow-write", "..", status=2).stderr
    assert "not a picture" in said and notes.name in said
    assert notes.read_text() == MINE


@pytest.mark.parametrize("words", [["build"], ["render", "s.story", "-o", "a.gif"]])
def test_a_snapshot_replaces_only_a_picture_and_then_nothing_is_written(words):
    project("a.gif", "s.story")
    write("s.story", "show a.formspec\nwait 100ms\nsnapshot shot.png\n")
    write("shot.png", MINE)
    assert "not a picture" in run(*words, status=2).stderr
    assert Path("shot.png").read_text() == MINE and not Path("a.gif").exists()


def test_the_api_is_guarded_too():
    write("a.png", MINE)
    with pytest.raises(formspec_anim.FormspecError, match="not a picture"):
        formspec_anim.animate(FORM).save("a.png")


def test_an_output_outside_the_project_is_named_by_its_real_path(link):
    project()
    Path("../site").mkdir()
    link("docs", "../site")
    real = Path("../site/a.png").resolve()
    assert f"wrote {real}\n" in run("build", "--allow-write", "../site").stdout
    assert f"wrote {real}\n" in run("render", "a.formspec", "-o", "docs/a.png").stderr


@pytest.mark.parametrize(
    ("given", "target", "output"),
    [
        ("a.formspec", "frames", "a.json"),
        ("a.formspec", "engine", "strip.png"),
        ("a.formspec", "lua", "init.lua"),
        ("a.formspec", "lua", "formspec-anim.toml"),
        ("a.formspec", "frames", "other.json"),
        ("s.story", "lua", "a.formspec"),
        ("s.story", "frames", "a.json"),
    ],
)
def test_convert_keeps_what_is_not_its_own(given, target, output):
    project()
    write("a.formspec", MOVING)
    texture("strip.png", "red", (4, 8))
    write("s.story", "show a.formspec\nwait 200ms\n")
    write("init.lua", "-- See `formspec-anim convert`.\nprint(1)")
    for name in "a.json", "other.json":
        write(name, '{"prepend": ""}')
    before = Path(output).read_bytes()
    assert output in run("convert", given, "--to", target, "-o", output, status=2).stderr
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize("target", ["engine", "frames", "lua"])
@pytest.mark.parametrize("form", [FORM, "size[3,2]\n-- stray", ""])
def test_convert_replaces_its_own_output_under_any_name(target, form):
    write("a.formspec", form)
    run("convert", "a.formspec", "--to", target, "-o", "out.txt")
    write("a.formspec", FORM + "label[1,1;new]")
    run("convert", "a.formspec", "--to", target, "-o", "out.txt")
    assert "new" in Path("out.txt").read_text()


def test_an_input_is_known_under_another_name():
    """As where the disk ignores case."""
    write("a.formspec", "size[3,2]image[0,0;1,1;coin.png]")
    texture("coin.png", "red")
    os.link("coin.png", "../COIN.png")
    assert "made from coin.png" in run("render", "a.formspec", "-o", "../COIN.png", status=2).stderr


@pytest.mark.parametrize("name", ["frames.json", "1.png"])
def test_a_sequence_keeps_foreign_files(name):
    write("a.formspec", FORM)
    foreign = write(f"q/{name}", '{"frames": [{"filename": "a", "duration": 1}]}')
    run("render", "a.formspec", "-o", "q/%d.png", status=2)
    assert list(Path("q").iterdir()) == [foreign] and "filename" in foreign.read_text()


def test_build_paints_a_stale_sequence_once(monkeypatch):
    from formspec_anim.film import frames

    project("q/%d.png")
    calls, paint = [], frames.frames_of
    monkeypatch.setattr(frames, "frames_of", lambda *given: calls.append(1) or paint(*given))
    run("build")
    assert len(calls) == 1 and json.loads(Path("q/frames.json").read_text())["frames"]


def test_saves_at_once_are_all_kept():
    words = [sys.executable, "-m", "formspec_anim", "anim", "save"]
    savers = [subprocess.Popen([*words, f"clip{number}", "dot:2,100"]) for number in range(12)]
    assert [saver.wait() for saver in savers] == [0] * 12
    assert len(tomllib.loads(Path("animations.toml").read_text())["sequences"]) == 12
    assert [*Path().iterdir()] == [Path("animations.toml")]


def test_fmt_keeps_a_read_only_file():
    write("a.formspec", FORM).chmod(0o444)
    assert "read-only" in run("fmt", "--write", "a.formspec", status=2).stderr
    assert Path("a.formspec").read_text() == FORM


def test_fmt_follows_no_link_to_another_kind_of_file(link):
    link("a.formspec", notes := write("notes.md", text := "See [this] and [that]."))
    assert "not a formspec" in run("fmt", "--write", ".", status=2).stderr
    assert notes.read_text() == text


def test_fmt_keeps_hard_links():
    os.link(write("a.formspec", FORM + "\n" * 50), "b.formspec")
    run("fmt", "--write", "a.formspec")
    assert Path("b.formspec").read_text() == FORM.replace("]", "]\n")


@posix
def test_fmt_keeps_the_owner_and_the_mode():
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(file := write("a.formspec", FORM), 1234, 4321)
    file.chmod(0o640)
    run("fmt", "--write", file)
    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 4321, 0o640)


def test_windows_writes_a_file_that_another_program_holds_open(monkeypatch):
    from formspec_anim.base import disk, files

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    file = write("a.formspec", "a longer text")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(disk, "_PAUSES", (0,))
        patch.setattr(Path, "replace", refuse)
        files.write_text(file, "new")
    assert file.read_text() == "new" and [*Path().iterdir()] == [file]

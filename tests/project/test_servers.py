"""Choosing among installed servers. Scripts stand in for them, and for `flatpak`."""

import os
from pathlib import Path

import pytest
from in_process import write

from formspec_anim.project import places
from formspec_anim.project.servers import choose_server, launch, version_of

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)


def program(name, version=""):
    path = write(name, f"#!/bin/sh\necho 'Luanti {version} (Linux)'\n")
    path.chmod(0o755)
    return path.absolute()


def test_the_newest_that_is_allowed_is_chosen():
    old = program("path/luantiserver", "5.99.0")
    new = program("Applications/Luanti-x86_64.AppImage", "5.100.0")
    program("Applications/other.AppImage", "9.0.0")
    assert choose_server() == new
    assert choose_server(newest=(5, 99)) == old
    assert choose_server(old) == old
    assert launch(new, Path("/h"), {})[0] == [str(new), "--server"]


def test_a_flatpak_gets_our_folder_and_variables_inside_its_sandbox(tmp_path):
    flatpak = program("path/flatpak", "5.100.0")
    app = program(".local/share/flatpak/exports/bin/org.luanti.luanti")
    assert choose_server() == places.find_server(Path("flatpak")) == app
    command, environment = launch(app, Path("/tmp/a:b"), {"HOME": "/tmp/a:b"})
    assert command == [
        *(str(flatpak), "run", "--die-with-parent", "--command=luanti.bin"),
        *("--filesystem=/tmp/a\\:b", "--env=HOME=/tmp/a:b", "org.luanti.luanti", "--server"),
    ]
    assert environment["HOME"] == str(tmp_path)


def test_a_slow_program_is_asked_for_its_version_once_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    image = write("Luanti.AppImage", "#!/bin/sh\necho x >> asked\necho Luanti 5.12.0\n")
    image.chmod(0o755)
    ask = version_of.__wrapped__  # as a new run would
    assert ask(image.absolute()) == ask(image.absolute()) == (5, 12, 0)
    assert Path("asked").read_text() == "x\n"
    assert ask(program("Luanti.AppImage", "5.13.1")) == (5, 13, 1)

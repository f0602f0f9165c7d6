"""A junction is a link to a folder that Python's `is_symlink` does not know."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from in_process import run, write

from formspec_anim.base.filetypes import files_under
from formspec_anim.playing.server.copies import Copies

STATUS = SimpleNamespace(st_mode=0o40777, st_reparse_tag=0xA0000003)  # from Microsoft's list


class JunctionEntry:
    """What `os.scandir` gives for a junction."""

    def __init__(self, entry):
        self.name, self.path = entry.name, entry.path
        self.is_dir, self.is_file = entry.is_dir, entry.is_file

    def __fspath__(self):
        return self.path

    def is_symlink(self):
        return False

    def stat(self, *, follow_symlinks=True):
        return os.stat(self.path) if follow_symlinks else STATUS  # noqa: PTH116


@pytest.fixture
def junction(tmp_path, monkeypatch):
    """Makes a real junction on Windows. Elsewhere, links are made to look like junctions."""
    monkeypatch.chdir(tmp_path)
    if sys.platform == "win32":
        return make_junction
    is_link, stat, scandir = os.path.islink, Path.stat, os.scandir

    def stat_as_junction(path, *, follow_symlinks=True):
        return STATUS if not follow_symlinks and is_link(path) else stat(path)

    @contextmanager
    def scan_as_junctions(folder):
        with scandir(folder) as entries:
            yield [JunctionEntry(each) if each.is_symlink() else each for each in entries]

    monkeypatch.setattr(os.path, "islink", lambda path: False)
    monkeypatch.setattr(Path, "stat", stat_as_junction)
    fake_os = SimpleNamespace(**{**vars(os), "scandir": scan_as_junctions})
    monkeypatch.setattr("formspec_anim.media.folders.os", fake_os)
    return make_link


def make_link(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).symlink_to(Path(target).absolute())


def make_junction(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cmd", "/c", "mklink", "/J", Path(name), Path(target)], capture_output=True)
    if not Path(name).is_dir():
        pytest.skip("this system makes no junctions")


def test_a_cycle_is_entered_once_and_another_folder_is_followed(junction):
    write("mods/own/init.lua", "")
    write("shop/init.lua", "")
    junction("mods/own/again", "mods")
    junction("mods/shop", "shop")
    found = files_under(Path("mods"), [".lua"])
    assert found == [Path("mods/own/init.lua"), Path("mods/shop/init.lua")]


def test_nothing_is_changed_beyond_a_junction(junction):
    outside = write("shop/a.formspec", form := "size[8,9]label[1,1;a]")
    junction("mods/shop", "shop")
    assert "a link leads to" in run("upgrade", "--write", "mods", status=2).stderr
    assert outside.read_text() == form


def test_a_server_gets_no_copy_of_a_cycle_or_of_another_folder(junction, tmp_path):
    write("shop/init.lua", "")
    write("private/diary.txt", "")
    junction("shop/again", "shop")
    junction("shop/notes", "private")
    Copies([tmp_path / "shop"], tmp_path / "home").add(tmp_path / "shop", tmp_path / "home/shop")
    assert [each.name for each in Path("home/shop").iterdir()] == ["init.lua"]

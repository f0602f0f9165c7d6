import os
import subprocess
import sys

import pytest

from formspec_anim.syntax.parser_cache import tables_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX folders and modes")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/formspec-anim"


def parse_in_a_new_process():
    program = "from formspec_anim.syntax.parser import *; print(len(parse_nodes('a[1]b[2]')))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    return done.stdout, done.stderr


def test_the_tables_go_to_a_private_folder_outside_the_package(cache):
    assert parse_in_a_new_process() == ("2\n", "")
    assert list(cache.iterdir()) == [tables_file()]
    assert cache.stat().st_mode & 0o777 == 0o700


def test_later_runs_use_the_tables(cache):
    parse_in_a_new_process()
    before = tables_file().stat()
    assert parse_in_a_new_process() == ("2\n", "")
    after = tables_file().stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_broken_tables_are_made_anew_in_silence(cache):
    parse_in_a_new_process()
    whole = tables_file().read_bytes()
    tables_file().write_bytes(whole[: len(whole) // 2])
    assert parse_in_a_new_process() == ("2\n", "")
    assert tables_file().stat().st_size > len(whole) // 2


def test_a_folder_that_others_can_write_is_not_used(cache):
    cache.mkdir(parents=True)
    cache.chmod(0o777)
    assert tables_file() is None
    assert parse_in_a_new_process() == ("2\n", "")
    assert not list(cache.iterdir())


def test_another_users_folder_is_not_used(cache, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: cache.stat().st_uid + 1)
    assert tables_file() is None


def test_parsing_needs_no_cache_folder(cache):
    cache.parent.write_text("a file is in the way")
    assert parse_in_a_new_process() == ("2\n", "")

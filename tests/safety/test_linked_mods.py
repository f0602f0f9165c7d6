"""A checkout can hold a link to any folder. Only what the user names is changed."""

import json

import pytest
from in_process import run, write

FORM = "size[8,9]label[1,1;a; b]"
FILES = {"init.lua": f'core.show_formspec("a", "b", "{FORM}")', "a.formspec": FORM}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("is_folder", [True, False])
@pytest.mark.parametrize(
    ("words", "name", "status"),
    [
        (["check", "--fix"], "init.lua", 1),
        (["check", "--fix"], "a.formspec", 1),
        (["upgrade", "--write"], "init.lua", 2),
        (["upgrade", "--write"], "a.formspec", 2),
        (["fmt", "--write"], "a.formspec", 2),
    ],
)
def test_a_linked_mod_is_changed_only_if_it_is_named(words, name, status, is_folder, link):
    outside, own = (write(f"{each}/{name}", FILES[name]) for each in ("shop", "mods/own"))
    named = "mods/shop" if is_folder else f"mods/shop/{name}"
    link(named, outside.parent if is_folder else outside)
    assert "a link leads to" in run(*words, "mods", status=status).stderr
    assert outside.read_text() == FILES[name] != own.read_text()
    run(*words, named)
    assert outside.read_text() == own.read_text()


@pytest.mark.parametrize("name", FILES)
def test_standard_input_has_the_saved_files_fixes_and_makes_none(name):
    file, words = write(f"shop/{name}", FILES[name]), ["check", "--format", "json"]
    saved = run(*words, file, "--no-run", status=1).stdout
    typed = run(*words, "-", "--stdin-filename", file, "--fix", stdin=FILES[name], status=1).stdout
    assert json.loads(typed) == json.loads(saved)
    assert file.read_text() == FILES[name]

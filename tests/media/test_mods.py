from pathlib import Path

import pytest

from formspec_anim.media.mods import info_of, name_of, needs_of


@pytest.fixture
def oven(tmp_path):
    (tmp_path / "oven").mkdir()
    (tmp_path / "oven/init.lua").touch()
    return tmp_path / "oven"


def test_a_mod_without_a_name_has_that_of_its_folder_from_within(oven, monkeypatch):
    monkeypatch.chdir(oven)
    assert name_of(Path()) == "oven"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("mod.conf", "depends = default, fire\noptional_depends = pipes , wires,\n"),
        ("depends.txt", "default\r\npipes? \r\n\r\nfire\r\nwires?"),
    ],
)
def test_optional_needs_are_told_from_the_others(oven, file, text):
    (oven / file).write_bytes(text.encode())
    assert needs_of(oven) == {"default", "fire", "pipes", "wires"}
    assert info_of(oven).depends == {"default", "fire"}

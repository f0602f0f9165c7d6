from pathlib import Path

import pytest

from formspec_anim.media.mods import name_of, needs_of
from formspec_anim.playing.explore.scope import fits_in_game
from formspec_anim.project.options import Options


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
    assert needs_of(oven, optional=False) == {"default", "fire"}


def test_an_old_mod_fits_in_a_game_that_lacks_only_its_optional_needs(oven):
    (oven / "depends.txt").write_text("pipes?\n")
    assert fits_in_game(oven, Options())
    (oven / "depends.txt").write_text("pipes\n")
    assert not fits_in_game(oven, Options())

import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from drawing import same
from in_process import run
from PIL import Image

import formspec_anim
from formspec_anim.base.data import data_path
from formspec_anim.cli import cli

DEMO = data_path("assets", "demo")


@pytest.mark.parametrize(
    ("words", "name", "loop"),
    [
        ([], "demo.gif", 0),
        (["--oneshot"], "demo.gif", None),
        (["--oneshot", "-o", "a.webp"], "a.webp", 1),
    ],
)
def test_demo_writes_an_animation(tmp_path, monkeypatch, words, name, loop):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(cli, ["demo", *words], catch_exceptions=False)
    assert (result.exit_code, result.output) == (0, f"wrote {name}\n")
    with Image.open(name) as file:
        assert file.n_frames > 10
        assert file.info.get("loop") == loop


@pytest.mark.parametrize("name", ["still.formspec", "chest.formspec", "still.story"])
def test_nothing_is_faulty_or_retimed(name):
    animation = formspec_anim.animate(DEMO / name)
    assert (animation.diagnostics, animation.notes) == ([], [])
    assert animation.duration < 12_000


def test_the_textures_are_what_the_script_draws(tmp_path):
    for script in DEMO.glob("*.py"):
        shutil.copy(script, tmp_path)
    (drawn := tmp_path / "textures").mkdir()
    subprocess.run([sys.executable, tmp_path / "draw.py"], check=True)
    names = sorted(file.name for file in (DEMO / "textures").iterdir())
    assert sorted(file.name for file in drawn.iterdir()) == names
    for name in names:
        with Image.open(drawn / name) as new, Image.open(DEMO / "textures" / name) as old:
            assert same(new, old), name


def test_check_finds_no_fault():
    assert run("check", "--strict", DEMO).stdout == "Found no faults in 4 files.\n"

import subprocess
import sys
from pathlib import Path

import pytest

from formspec_anim.base.errors import FormspecError
from formspec_anim.inputs.server import places


@pytest.fixture(scope="session")
def server():
    try:
        return places.find_server()
    except FormspecError:
        pytest.skip("no Luanti server is installed (Debian: minetest-server)")


@pytest.fixture(scope="session")
def minetest_game(server):
    try:
        return places.find_game(Path("minetest_game"))
    except FormspecError:
        pytest.skip("Minetest Game is not installed (Debian: minetest-data)")


@pytest.fixture(scope="session")
def empty_game(tmp_path_factory):
    game = tmp_path_factory.mktemp("a game")
    (game / "mods").mkdir()
    (game / "game.conf").write_text("title = Empty\n")
    return game


@pytest.fixture(scope="session")
def probe():
    return Path(__file__).parent.resolve() / "probe"


@pytest.fixture(scope="session")
def cli():
    def run(*words, status=0, cwd=None):
        command = [sys.executable, "-m", "formspec_anim", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
        assert done.returncode == status, done.stderr
        return done

    return run

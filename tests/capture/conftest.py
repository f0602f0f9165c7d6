import subprocess
import sys
from pathlib import Path

import pytest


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

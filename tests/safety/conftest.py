from contextlib import suppress
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    (tmp_path / "mod").mkdir()
    monkeypatch.chdir(tmp_path / "mod")


@pytest.fixture
def link():
    def make(name, target):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            Path(name).symlink_to(Path(target).absolute())
        if not Path(name).is_symlink():
            pytest.skip("this system makes no links")

    return make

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
        try:
            Path(name).symlink_to(Path(target).absolute())
        except OSError:
            pytest.skip("this system makes no links")

    return make

import pytest


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    (tmp_path / "mod").mkdir()
    monkeypatch.chdir(tmp_path / "mod")

import random

import pytest
from PIL import Image


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """Noise with every kind of alpha, so that a shifted or blended texel shows."""
    folder, dice = tmp_path_factory.mktemp("media"), random.Random(1)
    sizes = {f"dial_{n}": (7, 5) for n in (1, 2, 3)} | {"odd_1": (3, 6), "odd_2": (6, 3)}
    sizes["odd_3"] = (2, 6)
    for name, size in sizes.items():
        noise = dice.randbytes(size[0] * size[1] * 4)
        Image.frombytes("RGBA", size, noise).save(folder / f"{name}.png")
    return folder


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

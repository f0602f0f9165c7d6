from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from formspec_anim.base.errors import FormspecError
from formspec_anim.project import places

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def link():
    def make(name, target):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            Path(name).symlink_to(Path(target).absolute())
        if not Path(name).is_symlink():
            pytest.skip("this system makes no links")

    return make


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

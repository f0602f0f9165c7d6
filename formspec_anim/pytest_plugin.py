"""For a mod's own tests: a player on a real server, a check of forms, and picture snapshots.

pytest loads this in every run of every project, so it imports nothing of ours until it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from os import PathLike
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from formspec_anim import Player

__all__ = ["assert_valid"]

_UPDATE = "--formspec-update"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("formspec-anim").addoption(
        _UPDATE, action="store_true", help="Save new pictures for formspec_snapshot."
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "formspec_player(**options): options for the fixture")


@pytest.fixture
def formspec_player(request: pytest.FixtureRequest) -> Iterator[Player]:
    """A player in a new world, with the mod that holds the test and the options of its project."""
    from formspec_anim import Player

    marks = reversed(list(request.node.iter_markers("formspec_player")))  # the nearest wins
    with Player(request.path, {k: v for mark in marks for k, v in mark.kwargs.items()}) as player:
        yield player


def _player(form: object, options: dict[str, Any]) -> Player | None:
    if isinstance(form, str | PathLike):
        return None
    from formspec_anim import Player

    if isinstance(form, Player) and options:
        raise TypeError("a player has its options already; give them to its fixture or to play()")
    return form if isinstance(form, Player) else None


def assert_valid(form: Any, *, strict: bool = False, **options: Any) -> None:
    """Fail if `formspec_anim.check` finds an error, or with `strict` a warning."""
    __tracebackhide__ = True
    from formspec_anim import check
    from formspec_anim.lint.report import FORMATS, failing

    found = player.check() if (player := _player(form, options)) else check(form, **options)
    if faults := failing(found, strict=strict):
        raise AssertionError(f"the formspec is not valid\n\n{FORMATS['full'](faults).rstrip()}")


@pytest.fixture
def assert_valid_formspec() -> Callable[..., None]:
    """assert_valid_formspec(form, strict=False, **options): fail if the form has an error."""
    return assert_valid


@pytest.fixture
def formspec_snapshot(request: pytest.FixtureRequest) -> Callable[..., None]:
    """formspec_snapshot(form, name=None, **options): fail if the form's picture has changed."""
    from formspec_anim.pictures import snapshots

    numbers, taken = count(1), set()
    module = request.path
    test = request.node.nodeid.partition("::")[2]

    def match(form: Any, name: str | None = None, **options: Any) -> None:
        __tracebackhide__ = True
        file = snapshots.file_name(test, name, 0 if name else next(numbers))
        path = module.parent / "snapshots" / module.stem / file
        if path in taken:
            raise AssertionError(f"this test has two snapshots called {name!r}")
        taken.add(path)
        scratch = request.getfixturevalue("tmp_path_factory").mktemp("formspec-snapshot")
        update = request.config.getoption(_UPDATE)
        player = _player(form, options)
        save = player.snapshot if player else partial(snapshots.save_form, form, options)
        if complaint := snapshots.compare(save, path, scratch, update=update):
            raise AssertionError(f"{complaint}\nIf the new picture is right, run pytest {_UPDATE}")

    return match

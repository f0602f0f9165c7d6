"""For a mod's own tests: an assertion that a form is valid, and picture snapshots.

pytest loads this in every run of every project, so it imports nothing of ours until it is used.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from os import PathLike
from typing import Any

import pytest

__all__ = ["assert_valid"]

_UPDATE = "--formspec-update"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("formspec-anim").addoption(
        _UPDATE, action="store_true", help="Write the pictures of formspec_snapshot anew."
    )


def assert_valid(form: str | PathLike[str], *, strict: bool = False, **options: Any) -> None:
    """Fail if `formspec_anim.check` finds an error, or with `strict` a warning."""
    __tracebackhide__ = True
    from formspec_anim import check
    from formspec_anim.lint.report import FORMATS, failing

    if faults := failing(check(form, **options), strict=strict):
        raise AssertionError(f"the formspec is not valid\n\n{FORMATS['full'](faults).rstrip()}")


@pytest.fixture
def assert_valid_formspec() -> Callable[..., None]:
    """assert_valid_formspec(form, strict=False, **options): fail if the form has an error."""
    return assert_valid


@pytest.fixture
def formspec_snapshot(request: pytest.FixtureRequest) -> Callable[..., None]:
    """formspec_snapshot(form, name=None, **options): fail if the form's picture has changed."""
    from formspec_anim.tools.pictures import snapshots

    numbers, taken = count(1), set()
    module = request.path
    test = request.node.nodeid.partition("::")[2]

    def match(form: str | PathLike[str], name: str | None = None, **options: Any) -> None:
        __tracebackhide__ = True
        file = snapshots.file_name(test, name, 0 if name else next(numbers))
        path = module.parent / "snapshots" / module.stem / file
        if path in taken:
            raise AssertionError(f"this test has two snapshots called {name!r}")
        taken.add(path)
        scratch = request.getfixturevalue("tmp_path_factory").mktemp("formspec-snapshot")
        update = request.config.getoption(_UPDATE)
        if complaint := snapshots.compare(form, options, path, scratch, update=update):
            raise AssertionError(f"{complaint}\nIf the new picture is right, run pytest {_UPDATE}")

    return match

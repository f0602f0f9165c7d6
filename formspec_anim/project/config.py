"""Finding formspec-anim.toml, and putting its defaults under what the user gave.

Every command starts here, so the reader is imported only once a file is found.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from formspec_anim.base.paths import relative, slashed
from formspec_anim.project.options import Options, checked
from formspec_anim.syntax.form_files import STDIN

if TYPE_CHECKING:
    from formspec_anim.project.project import Project

FILE_NAME = "formspec-anim.toml"


def find_config(start: Path | None) -> Path | None:
    """The nearest formspec-anim.toml at or above a file or a folder."""
    if start is None or start == STDIN:
        return None
    # Strings, since a game asks for each of its hundreds of folders.
    folder, name = os.path.abspath(start), "."  # noqa: PTH100  # drops `..`, keeps links
    while name:
        if os.path.isfile(f"{folder.rstrip(os.sep)}{os.sep}{FILE_NAME}"):  # noqa: PTH113  # never raises
            found = Path(folder, FILE_NAME)
            return found if start.is_absolute() else relative(found)
        folder, name = os.path.split(folder)
    return None


class Projects:
    """The project files of one run. Each is read once."""

    def __init__(self) -> None:
        self._load = cache(_load)

    def settings_for(
        self, file: Path | None, given: Mapping[str, Any]
    ) -> tuple[Options, Mapping[str, Any]]:
        """What the user gave, over the defaults of the file's project, and its [lint] table."""
        given, project = checked(given), self._load(find_config(file))
        return (project.options(given), project.lint) if project else (Options(**given), {})

    def without_excluded(self, paths: Iterable[Path]) -> list[Path]:
        config_in = cache(find_config)
        return [
            path
            for path in paths
            if path == STDIN or not _is_excluded(path, self._load(config_in(path.parent)))
        ]


def _load(path: Path | None) -> Project | None:
    if path is None:
        return None
    from formspec_anim.project.project import load_project

    return load_project(path)


def _is_excluded(path: Path, project: Project | None) -> bool:
    """A pattern with no `/` is for a file or a folder of that name at any depth."""
    if project is None or not project.exclude:
        return False
    parts = relative(path, project.path.parent).parts
    starts = ["/".join(parts[: end + 1]) for end in range(len(parts))]
    patterns = (slashed(each).rstrip("/") for each in project.exclude)
    return any(
        fnmatchcase(name, pattern.removeprefix("./").lstrip("/"))
        for pattern in patterns
        for name in (starts if "/" in pattern else parts)
    )


def settings_for(file: Path | None, given: Mapping[str, Any]) -> tuple[Options, Mapping[str, Any]]:
    return Projects().settings_for(file, given)


def options_for(file: Path | None, given: Mapping[str, Any]) -> Options:
    return settings_for(file, given)[0]


def lint_settings_for(file: Path | None) -> Mapping[str, Any]:
    """The `select`, `ignore` and `client` that a file's project sets."""
    project = _load(find_config(file))
    return project.lint if project else {}

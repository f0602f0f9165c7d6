"""The kinds of input file, which their endings tell apart, and finding them in a folder."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

FORMSPEC, LUA, RECORDING, STORY = ENDINGS = ".formspec", ".lua", ".recording", ".story"
# The forms of these come of running or replaying them, and are not their text.
NOT_PLAIN = LUA, RECORDING


def ending_of(given: str | Path) -> str:
    """A string is a formspec itself, and has none."""
    return given.suffix.lower() if isinstance(given, Path) else ""


def scene_beside(form: Path) -> Path:
    """NAME.json, which need not exist. Windows makes no difference to NAME.JSON, so nor do we."""
    names = [form.with_suffix(ending) for ending in (".json", ".JSON", ".Json")]
    return next(filter(os.path.isfile, names), names[0])


def files_under(
    folder: Path, endings: Collection[str], shunned: Callable[[Path], bool] | None = None
) -> list[Path]:
    """At any depth, but for hidden files, and the folders that are hidden or `shunned`."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        seen = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in seen if not (shunned and shunned(Path(parent, name)))]
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        found += filter(os.path.isfile, (path for path in paths if ending_of(path) in endings))
    return found


def holds_recorded_forms(folder: Path) -> bool:
    """A capture keeps each shot of NAME.recording in NAME/ as well."""
    return os.path.isfile(f"{folder}{RECORDING}")  # noqa: PTH113  # never raises


def builds_a_form(lua: str) -> bool:
    """A guess, to spare running most of a mod's files."""
    return re.search(r"(?<![\w.])(?:size|formspec_version)\[|\\nsize\[", lua) is not None

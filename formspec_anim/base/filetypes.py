"""The kinds of input file, which their endings tell apart, and finding them in a folder."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

FORMSPEC, LUA, RECORDING, STORY = ENDINGS = ".formspec", ".lua", ".recording", ".story"
# These files are run or replayed to get their forms. Their text is not a form.
NOT_PLAIN = LUA, RECORDING


def ending_of(given: str | Path) -> str:
    """A string is a formspec itself, and has none."""
    return given.suffix.lower() if isinstance(given, Path) else ""


def scene_beside(form: Path) -> Path:
    """NAME.json, which need not exist. Windows makes no difference to NAME.JSON, so nor do we."""
    names = [form.with_suffix(ending) for ending in (".json", ".JSON", ".Json")]
    return next(filter(os.path.isfile, names), names[0])


def files_under(
    folder: Path,
    endings: Collection[str],
    skipped: Callable[[Path], bool] | None = None,
    on_error: Callable[[OSError], None] | None = None,
) -> list[Path]:
    """At any depth, except for hidden files, and the folders that are hidden or `skipped`."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=on_error):
        seen = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in seen if not (skipped and skipped(Path(parent, name)))]
        fitting = (name for name in names if name.lower().endswith(tuple(endings)))
        paths = (Path(parent, name) for name in sorted(fitting) if not name.startswith("."))
        # What we may not look at is kept, so that whoever reads it can say so.
        found += (each for each in paths if os.path.isfile(each) or not os.access(parent, os.X_OK))  # noqa: PTH113
    return found


def holds_recorded_forms(folder: Path) -> bool:
    """A capture keeps each shot of NAME.recording in NAME/ as well."""
    return os.path.isfile(f"{folder}{RECORDING}")  # noqa: PTH113  # never raises


def is_captured(form: Path) -> bool:
    """Recognised by its scene, which starts in a way that no person would write."""
    try:
        with scene_beside(form).open("rb") as scene:
            return re.match(rb'\{\r?\n "version": 1,\r?\n "', scene.read(32)) is not None
    except OSError:
        return False


def builds_a_form(lua: str) -> bool:
    """A guess, to avoid running most of a mod's files."""
    return re.search(r"(?<![\w.])(?:size|formspec_version)\[|\\nsize\[", lua) is not None

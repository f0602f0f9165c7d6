"""The kinds of input file, which their endings tell apart, and finding them in a folder."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.paths import is_link

FORMSPEC, LUA, RECORDING, STORY = ENDINGS = ".formspec", ".lua", ".recording", ".story"
PICTURES = ".png", ".apng", ".gif", ".webp"  # those that we can both write and read


class InputKind(NamedTuple):
    """What the commands need to know about a kind of input. `load.py` says how each is loaded."""

    is_form: bool = False  # its text is a formspec, so it can be fixed, formatted and edited
    is_lua: bool = False  # it is checked together with the rest of its mod
    is_story: bool = False
    runs_lua: bool = False  # it takes --call and --args, and may read other inputs


_KINDS = {
    LUA: InputKind(is_lua=True, runs_lua=True),
    STORY: InputKind(is_story=True, runs_lua=True),
    RECORDING: InputKind(),
}


def ending_of(given: str | Path) -> str:
    """A file's ending in lower case. A string is a formspec itself, and has none."""
    return given.suffix.lower() if isinstance(given, Path) else ""


def kind_of(given: str | Path) -> InputKind:
    return _KINDS.get(ending_of(given)) or InputKind(is_form=True)


def may_be_mod(path: Path) -> bool:
    return kind_of(path).is_lua or os.path.isdir(path)  # noqa: PTH112  # never raises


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
    """The files with these endings, at any depth. Hidden and `skipped` ones are left out.

    Links to folders are followed, as the engine does, but each folder is entered once.
    """
    found: list[Path] = []
    entered = [Path(os.path.realpath(folder))]

    def is_entered(inner: Path) -> bool:
        if inner.name.startswith(".") or (skipped and skipped(inner)):
            return False
        if not is_link(inner):
            return True
        target = Path(os.path.realpath(inner))
        if any(each.is_relative_to(target) or _is_seen_in(each, target) for each in entered):
            return False
        entered.append(target)
        return True

    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_entered(Path(parent, name))]
        fitting = (name for name in names if name.lower().endswith(tuple(endings)))
        paths = (Path(parent, name) for name in sorted(fitting) if not name.startswith("."))
        # What we may not look at is kept, so that whoever reads it can say so.
        found += (each for each in paths if os.path.isfile(each) or not os.access(parent, os.X_OK))  # noqa: PTH113
    return found


def _is_seen_in(folder: Path, inner: Path) -> bool:
    return inner.is_relative_to(folder) and not any(
        name.startswith(".") for name in inner.relative_to(folder).parts
    )


def holds_recorded_forms(folder: Path) -> bool:
    """Whether a folder is the NAME/ in which a capture keeps the shots of NAME.recording."""
    return os.path.isfile(f"{folder}{RECORDING}")  # noqa: PTH113  # never raises


def is_captured(form: Path) -> bool:
    """Whether `capture` wrote a form. Its scene then starts as no person would write it."""
    try:
        with scene_beside(form).open("rb") as scene:
            return re.match(rb'\{\r?\n "version": 1,\r?\n "', scene.read(32)) is not None
    except OSError:
        return False


def builds_a_form(lua: str) -> bool:
    """Guesses whether some Lua builds a form, to avoid running most of a mod's files."""
    return re.search(r"(?<![\w.])(?:size|formspec_version)\[|\\nsize\[", lua) is not None

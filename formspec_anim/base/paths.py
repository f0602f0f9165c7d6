"""Paths and programs, where Windows differs from other systems."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

_PROGRAM_ENDINGS = (".exe", ".bat", ".cmd")
_JUNCTION = 0xA0000003  # `stat` has its name, IO_REPARSE_TAG_MOUNT_POINT, only on Windows


def slashed(written: str) -> str:
    """A path from a user's file. One that was written on Windows then works everywhere."""
    return written.replace("\\", "/")


def relative(path: Path, start: Path = Path()) -> Path:
    """The way from `start`, or the whole path if it is on another drive."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return path.absolute()


def without_dots(path: str | Path) -> Path:
    """The whole path, with no `..` in it. Unlike `Path.resolve`, this keeps links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_link(path: Path | os.DirEntry[str]) -> bool:
    """Whether it is a link or a junction, which is the link that any Windows user may make."""
    try:
        if path.is_symlink():
            return True
        status = path.is_dir() and path.stat(follow_symlinks=False)
    except OSError:
        return False
    return getattr(status, "st_reparse_tag", None) == _JUNCTION


def shortest(path: Path) -> Path:
    """The path from the current folder if it lies under that, else the path as it is."""
    here = Path.cwd().resolve()
    return path.relative_to(here) if here != here.parent and path.is_relative_to(here) else path


def free_name(wanted: str, names: Iterable[str], mark: str = "_") -> str:
    """`wanted`, with `mark` and a number added if Windows would take it for one of `names`."""
    name, number, taken = wanted, 1, {each.lower() for each in names}
    while name.lower() in taken:
        name = f"{wanted}{mark}{(number := number + 1)}"
    return name


def find_program(name: str, folders: Iterable[str | Path] | None = None) -> Path | None:
    """Finds a program in `folders`, or on the PATH.

    Windows itself would look in the current folder first, which may be a stranger's mod.
    """
    lacks_ending = sys.platform == "win32" and not name.lower().endswith(_PROGRAM_ENDINGS)
    for folder in filter(None, os.get_exec_path() if folders is None else folders):
        for ending in _PROGRAM_ENDINGS if lacks_ending else ("",):
            if shutil.which(str(program := Path(folder, name + ending).absolute())):
                return program
    return None

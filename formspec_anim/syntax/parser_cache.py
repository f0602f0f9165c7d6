"""Where Lark keeps its tables between runs."""

import os
import sys
from pathlib import Path

from lark import __version__ as lark_version

_WRITABLE_BY_OTHERS = 0o022


def tables_file() -> Path | None:
    """A file in the user's own cache folder, or None where there is no safe one.

    The tables are a pickle, so nobody else may be able to write them. Inside the package they
    would outlive an uninstall, and that folder would then hide a later editable install.
    """
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    try:
        home = Path(chosen) if Path(chosen).is_absolute() else Path.home() / ".cache"
        (folder := home / "formspec-anim").mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except (OSError, RuntimeError):
        return None
    if sys.platform != "win32" and (
        status.st_uid != os.geteuid() or status.st_mode & _WRITABLE_BY_OTHERS
    ):
        return None
    if not os.access(folder, os.W_OK):
        return None
    return folder / f"lark-{lark_version}.{sys.implementation.cache_tag}.tables"

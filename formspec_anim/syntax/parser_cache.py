"""Where Lark keeps its tables between runs."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lark import __version__ as lark_version

_WRITABLE_BY_OTHERS = 0o022


def tables_file(name: str = "lark") -> Path | None:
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
    return folder / f"{name}-{lark_version}.{sys.implementation.cache_tag}.tables"


def _seal(tables: bytes) -> bytes:
    return zlib.crc32(tables).to_bytes(4)


@contextmanager
def checked_tables(name: str = "lark") -> Iterator[str | None]:
    """The file for Lark to read, or a draft for it to write.

    Lark would trust damaged tables. So ours end with a checksum, which it never reads.
    """
    path, data = tables_file(name), b""
    if path:
        with suppress(OSError):
            data = path.read_bytes()
    if path is None or data[-4:] == _seal(data[:-4]):
        yield str(path) if path else None
        return
    draft = path.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        yield str(draft)
        with suppress(OSError):
            draft.write_bytes((data := draft.read_bytes()) + _seal(data))
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()

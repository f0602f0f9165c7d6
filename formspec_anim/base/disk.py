"""Putting a finished draft in a file's place, and taking turns at a file, on every system."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from formspec_anim.base.errors import FormspecError

_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds
_WRITABLE_BY_OTHERS = 0o022


def move(origin: Path, destination: Path) -> None:
    """Renames a file. Windows refuses while either is open, as in a virus scan, so we retry."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            origin.replace(destination)
            return
        time.sleep(pause)
    origin.replace(destination)


def publish(draft: Path, target: Path, *, editing: bool) -> None:
    """Puts a draft in place. The target keeps its mode and owner, and in `editing` its links."""
    if not target.exists():
        move(draft, target)
        return
    old = target.stat()
    if not _took_over(draft, target, old) or (editing and old.st_nlink > 1):
        _overwrite(draft, target)
        return
    try:
        move(draft, target)
    except PermissionError:
        if sys.platform != "win32":
            raise
        try:  # most programs that forbid renaming a file still let others write it
            _overwrite(draft, target)
        except PermissionError as error:
            raise OSError(error.errno, "another program has it open; close it there") from None


def _took_over(draft: Path, target: Path, old: os.stat_result) -> bool:
    if sys.platform != "win32":
        new = draft.stat()
        try:
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(old.st_mode)
        except OSError:
            return False
    if sys.platform == "linux":  # its access lists are among these
        with suppress(OSError):
            for name in os.listxattr(target):
                with suppress(OSError):
                    os.setxattr(draft, name, os.getxattr(target, name))
    return True


def _overwrite(draft: Path, target: Path) -> None:
    """The same file gets new bytes. If that is interrupted, it gets the old ones back."""
    new = draft.read_bytes()
    with target.open("r+b", buffering=0) as file:
        old = file.read()

        def put(data: bytes) -> None:
            file.seek(0)
            while (done := file.tell()) < len(data):
                file.write(data[done:])
            file.truncate()

        try:
            put(new)
        except BaseException:
            put(old)
            raise


def private_folder() -> Path | None:
    """Our folder in the user's cache, or None if there is none that only they can write."""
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
    return folder


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. A file that Windows will not let go of is left behind."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="formspec-anim-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Others wait while the block reads, changes and writes `path`. It leaves no file there."""
    try:
        handle = _lock(Path(os.path.realpath(path)).parent)
    except OSError as error:
        raise FormspecError(f"cannot write {path}: {error.strerror}") from None
    try:
        yield
    finally:
        os.close(handle)


if sys.platform == "win32":

    def _lock(folder: Path) -> int:
        import msvcrt
        import tempfile
        import zlib

        name = f"formspec-anim-{zlib.crc32(os.fsencode(os.path.normcase(folder))):08x}.lock"
        handle = os.open(Path(tempfile.gettempdir(), name), os.O_RDWR | os.O_CREAT)
        for _ in range(3000):
            with suppress(OSError):
                msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
                return handle
            time.sleep(0.02)
        os.close(handle)
        raise OSError(None, "another formspec-anim has been changing it for a minute")

else:

    def _lock(folder: Path) -> int:
        """The folder is locked, since the file is replaced by another."""
        import fcntl

        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        return handle

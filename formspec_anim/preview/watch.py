"""Noticing saved files.

Folders are watched, never files, because editors save by renaming a draft. Each folder is watched
by itself, without its subfolders, because a form may well lie in a home folder.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.guard import identity_of, real_path
from formspec_anim.media.folders import entries_of

_MOST_FOLDERS = 3_000
_MOST_ENTRIES = 50_000
_QUIET_MS = 10  # so long without a change ends a save
_CLOCK_SLACK = 0.02  # seconds by which a file's time may lag behind the clock


def walk(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Yield each folder with its files' names, shallow ones first. Stop early in a huge tree."""
    pending, seen, budget = deque([root]), {real_path(root)}, _MOST_ENTRIES
    while pending and budget > 0:
        folder, names = pending.popleft(), []
        for entry in entries_of(folder):
            budget -= 1
            if entry.name.startswith("."):
                continue
            with suppress(OSError):  # a link to itself
                if entry.is_file():
                    names.append(entry.name)
                elif entry.is_dir() and (target := real_path(Path(entry))) not in seen:
                    seen.add(target)
                    if len(seen) <= _MOST_FOLDERS:
                        pending.append(Path(entry))
        yield folder, names


def _existing(folder: Path) -> Path:
    """Return the folder or, if it is missing, its nearest parent that exists."""
    return next(filter(os.path.isdir, (folder, *folder.parents)), folder)


def _changed_since(folders: Iterable[Path], time: float) -> Iterator[Path]:
    for folder in folders:
        for entry in entries_of(folder):
            with suppress(OSError):
                if max((status := entry.stat()).st_mtime, status.st_ctime) >= time - _CLOCK_SLACK:
                    yield Path(entry)


class Watcher:
    """Watches folders in its own thread, and calls `report` with the real paths that change."""

    def __init__(self, report: Callable[[set[Path]], None]) -> None:
        try:
            import watchfiles
        except ImportError:
            raise FormspecError(
                "the preview needs the package watchfiles; in formspec-anim's folder, run "
                '`pip install ".[preview]"`'
            ) from None
        self._watch, self._deleted, self._report = (
            watchfiles.watch,
            watchfiles.Change.deleted,
            report,
        )
        self._folders: frozenset[Path] = frozenset()
        # The folders whose parent is not watched, with what tells each from another of its name.
        self._tops: dict[Path, object] = {}
        self._threads: dict[threading.Thread, threading.Event] = {}
        self._lock = threading.Lock()
        self._closed = False

    def cover(self, folders: Iterable[Path], since: float) -> None:
        """Watch these real folders too. Changes in them from `since` on are not missed."""
        with self._lock:
            new = set(map(_existing, set(folders) - self._folders)) - self._folders
            if not new or self._closed:
                return
            self._folders |= new
            self._tops |= {top: identity_of(top) for top in new if top.parent not in self._folders}
            self._threads = {each: end for each, end in self._threads.items() if each.is_alive()}
            stop, earlier = threading.Event(), list(self._threads.values())
            thread = threading.Thread(
                target=self._run, args=(self._folders, new, since, stop, earlier), daemon=True
            )
            self._threads[thread] = stop
            thread.start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for thread, stop in self._threads.items():
            stop.set()
            thread.join()

    def _run(
        self,
        folders: frozenset[Path],
        new: set[Path],
        since: float,
        stop: threading.Event,
        earlier: list[threading.Event],
    ) -> None:
        for paths in self._changes(folders, stop):
            # Only now is this watch sure to be running.
            paths.update(_changed_since(new, since))
            new.clear()
            while earlier:
                earlier.pop().set()
            if paths:
                self._report(paths)

    def _forget(self, gone: set[Path]) -> set[Path]:
        """Drop the watches of folders that were moved or made again, and of those inside."""
        with self._lock:
            gone |= {top for top, was in self._tops.items() if identity_of(top) != was}
            if not (gone := gone & (self._folders | self._tops.keys())):
                return gone
            lost = {each for each in self._folders if not gone.isdisjoint((each, *each.parents))}
            self._folders -= lost
            self._tops = {top: was for top, was in self._tops.items() if top not in lost}
            return lost

    def _changes(self, folders: frozenset[Path], stop: threading.Event) -> Iterator[set[Path]]:
        polling = None
        while not stop.is_set() and (folders := frozenset(filter(os.path.isdir, folders))):
            try:
                for changes in self._watch(
                    *folders,
                    watch_filter=None,
                    debounce=10 * _QUIET_MS,
                    step=_QUIET_MS,
                    stop_event=stop,
                    rust_timeout=10 * _QUIET_MS,
                    yield_on_timeout=True,
                    force_polling=polling,
                    recursive=False,
                    ignore_permission_denied=True,
                ):
                    gone = {Path(path) for kind, path in changes if kind == self._deleted}
                    yield {Path(path) for _, path in changes} | self._forget(gone)
            except (OSError, RuntimeError) as error:
                if not isinstance(error, FileNotFoundError):
                    polling = True  # the system has no more watches to give
                stop.wait(0.1)

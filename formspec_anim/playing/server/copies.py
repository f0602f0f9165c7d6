"""Copies of the user's folders. The server sees only these, so no mod can change a real file.

Links would not do: a mod may write through them, and few Windows users may make them. Most of a
game's files are media, which only a client needs, so those wait until a mod asks for them.
"""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import is_link
from formspec_anim.media.folders import LOCALE_EXTENSIONS, MEDIA_EXTENSIONS, entries_of, walked
from formspec_anim.media.mods import mods_under

_MEDIA = (*MEDIA_EXTENSIONS, ".ogg", ".blend", ".xcf", ".gif", ".jpeg", ".mp4", ".md", ".pot")
_PAPERS = re.compile(r"(?i)(licen[cs]e|readme|template|changelog|credits|description).*\.txt")
_CODE = (".lua", ".conf", ".txt")
_MEDIA_FOLDERS = ("textures", "sounds", "models", "locale")
# The server reads these itself, so they may be links to anywhere.
_UNGUARDED = ("init.lua", "mod.conf", "depends.txt", "modpack.conf", "game.conf")
_UNTOUCHED = 10**9  # the time that a late copy gets, to tell it from a file that a mod has written


class ServerView:
    """What a server gets to see in the folders of a game and its mods.

    Links are followed only to those folders: mod security would hide any other target.
    """

    def __init__(self, folders: Iterable[Path]) -> None:
        roots = [*dict.fromkeys(root for each in folders for root in (each, *mods_under(each)))]
        self._roots = tuple(os.path.realpath(root) + os.sep for root in roots)
        self._on_the_way = {str(path) for root in roots for path in (root, *root.parents)}

    def entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        return iter(walked((self, folder), lambda: [*filter(self._is_usable, entries_of(folder))]))

    def _is_usable(self, entry: os.DirEntry[str]) -> bool:
        if is_link(entry):
            is_inside = (os.path.realpath(entry) + os.sep).startswith(self._roots)
            is_own = entry.name in _UNGUARDED and os.path.realpath(entry).endswith(entry.name)
            is_allowed = is_inside or is_own or entry.path in self._on_the_way
            if not (is_allowed and os.path.exists(entry)):  # noqa: PTH110
                return False
        if not entry.is_dir():
            return entry.is_file()
        is_python = os.path.exists(f"{entry.path}/pyvenv.cfg")  # noqa: PTH110  # never raises
        return not (entry.name.startswith(".") or entry.name == "node_modules" or is_python)


class Copies:
    def __init__(self, folders: Iterable[Path], home: Path, language: str | None = None) -> None:
        """`folders` are all that will be added. `home` holds the copies, and is never copied."""
        folders = tuple(folders)
        self._view = walked((ServerView, folders), lambda: ServerView(folders))
        self._home = os.path.realpath(home)
        # The server translates for the player, from the files that it finds at its start.
        self._wanted = tuple(f".{language or 'en'}{ending}" for ending in LOCALE_EXTENSIONS)
        self._waiting: dict[Path, list[os.DirEntry[str]]] = {}  # by the folder of the copy
        self._empty: set[Path] = set()  # folders that are not made yet, as all in them waits
        self._asked: set[Path] = set()
        self.code_files: list[str] = []  # the sources that decide what the mods do

    def add(self, source: Path, copy: Path) -> None:
        try:
            copy.mkdir(parents=True)
            self._add(str(source), copy, (self._home, os.path.realpath(source)))
        except OSError as error:
            raise FormspecError(f"cannot copy {source} to a temporary world: {error}") from None

    def _add(self, source: str, copy: Path, above: tuple[str, ...]) -> None:
        """`above` ends with the real path of `source`."""
        waiting, needed, folders = (list[os.DirEntry[str]]() for _ in range(3))
        for entry in self._view.entries(source):
            if entry.is_dir():
                folders.append(entry)
            else:
                (waiting if self._can_wait(entry.name) else needed).append(entry)
        self._waiting[copy] = waiting
        if needed or not waiting or copy.name not in _MEDIA_FOLDERS:
            copy.mkdir(parents=True, exist_ok=True)
        else:
            self._empty.add(copy)
        for entry in needed:
            _copy_file(entry, f"{copy}{os.sep}{entry.name}")  # a Path for each file is slow
        self.code_files += (entry.path for entry in needed if entry.name.endswith(_CODE))
        for entry in folders:
            real = os.path.realpath(entry) if is_link(entry) else f"{above[-1]}{os.sep}{entry.name}"
            if real not in above:
                self._add(entry.path, copy / entry.name, (*above, real))

    def _can_wait(self, name: str) -> bool:
        if name.endswith(_MEDIA):
            return not name.endswith(self._wanted)
        return bool(_PAPERS.fullmatch(name))

    def complete(self, folder: Path, *, deep: bool) -> None:
        """Copies what was left out of a folder of the copy and, if `deep`, of those in it."""
        try:
            self._complete(folder, deep)
        except OSError as error:
            raise FormspecError(f"cannot copy a mod's files to {folder}: {error}") from None

    def _complete(self, folder: Path, deep: bool) -> None:
        inside = {each for each in self._waiting if each.is_relative_to(folder)} if deep else set()
        listed = [each for each in self._empty if folder in (each, each.parent) or each in inside]
        for each in listed:
            self._empty.remove(each)
            each.mkdir(parents=True, exist_ok=True)
        for each in folder, *inside:
            self._asked.add(each)
            for entry in self._waiting.pop(each, ()):
                target = each / entry.name
                if each.is_dir() and not target.exists() and _copy_file(entry, target):
                    os.utime(target, (_UNTOUCHED, _UNTOUCHED))

    def written_media(self) -> Iterator[Path]:
        """The files that mods have written into their folders, as older servers allow."""
        for folder in sorted(self._asked):
            for entry in entries_of(folder):
                is_media = entry.name.endswith(MEDIA_EXTENSIONS) and entry.is_file()
                is_copy = entry.name.endswith(self._wanted) or entry.stat().st_mtime == _UNTOUCHED
                if is_media and not is_copy:
                    yield Path(entry)


def _copy_file(entry: os.DirEntry[str], target: str | Path) -> bool:
    """Without its mode: a read-only file would be hard to remove."""
    try:
        with open(entry.path, "rb", 0) as source, open(target, "wb") as copy:  # noqa: PTH123
            shutil.copyfileobj(source, copy)  # `copyfile` first looks at each file four times
    except (FileNotFoundError, PermissionError):  # the server could not read it either
        return False
    return True

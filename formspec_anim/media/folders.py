"""Which files a media folder offers, be it a mod, a modpack, a game or a plain folder."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from formspec_anim.base.paths import is_link
from formspec_anim.media.load_order import folder_order, server_order
from formspec_anim.media.mods import is_game, is_mod, is_modpack

IMAGE_EXTENSIONS = (".png", ".jpg", ".tga")
MESH_EXTENSIONS = (".b3d", ".obj", ".x", ".gltf", ".glb")
LOCALE_EXTENSIONS = (".tr", ".po", ".mo")
FONT_EXTENSIONS = (".ttf", ".woff")
# A server sends no file whose name has other characters.
SENDABLE_NAME = re.compile(r"[A-Za-z0-9_.-]+")

MEDIA_EXTENSIONS = IMAGE_EXTENSIONS + MESH_EXTENSIONS + LOCALE_EXTENSIONS + FONT_EXTENSIONS
OVERRIDES = "override.txt"
_MOD_FOLDERS = ("textures", "sounds", "media", "models", "locale", "fonts")
# A plain folder may be anything, even a home folder, so its walk stops early.
_PLAIN_DEPTH = 4
_PLAIN_ENTRIES = 20_000

Index = dict[str, str]
"""File name to path. Strings, because a game has thousands of files and a form uses a few."""


class ShallowFolder(type(Path())):  # type: ignore[misc]  # Path itself is abstract before 3.12
    """A folder that merely holds a form: its subfolders may have nothing to do with that form."""


_Found = TypeVar("_Found")
_WALKED: ContextVar[dict[object, Any]] = ContextVar("walked")


@contextmanager
def walking_once() -> Iterator[None]:
    """Caches the folders' listings for many forms. Outside it, each form sees new files."""
    token = _WALKED.set(_WALKED.get({}))
    try:
        yield
    finally:
        _WALKED.reset(token)


def walked(key: object, walk: Callable[[], _Found]) -> _Found:
    """What `walk` finds. Within `walking_once`, it runs only once for a key."""
    if key not in (known := _WALKED.get({})):
        known[key] = walk()
    found: _Found = known[key]
    return found


def _once(walk: Callable[[Path], _Found]) -> Callable[[Path], _Found]:
    return lambda folder: walked((walk, type(folder), os.fspath(folder)), lambda: walk(folder))


def entries_of(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _walk(
    root: str | Path, depth: float, budget: float, endings: tuple[str, ...] = MEDIA_EXTENSIONS
) -> Iterator[os.DirEntry[str]]:
    """The media files under `root`, shallow ones first."""
    pending = deque([(str(root), 0)])
    linked: set[str] = set()
    while pending and budget > 0:
        folder, level = pending.popleft()
        entries = entries_of(folder)
        budget -= len(entries)
        for entry in entries:
            try:
                is_file, is_folder = entry.is_file(), entry.is_dir()
            except OSError:  # a link to itself, or into a folder that we may not enter
                continue
            if is_file and entry.name.endswith(endings):
                yield entry
            elif is_folder and level < depth and entry.name[0] not in "_.":
                if is_link(entry):
                    linked = linked or {os.path.realpath(root)}
                    if (target := os.path.realpath(entry)) in linked:
                        continue
                    linked.add(target)
                pending.append((entry.path, level + 1))


def _media_under(
    root: str | Path, depth: float = float("inf"), budget: float = float("inf")
) -> Index:
    return {entry.name: entry.path for entry in reversed(list(_walk(root, depth, budget)))}


def _sent_from(folders: Sequence[str | Path]) -> Index:
    """What a server sends from these folders. The later one wins."""
    return {
        name: path
        for folder in folders
        for name, path in _media_under(folder).items()
        if SENDABLE_NAME.fullmatch(name)
    }


@_once
def _sent_by_mod(mod: Path) -> Index:
    return _sent_from([f"{mod}{os.sep}{name}" for name in reversed(_MOD_FOLDERS)])


def _sent_by(mods: list[Path]) -> Index:
    return {name: path for mod in mods for name, path in _sent_by_mod(mod).items()}


def is_texture_pack(folder: Path) -> bool:
    return os.path.isfile(folder / "texture_pack.conf")  # noqa: PTH113  # never raises


def _is_whole_game(folder: Path) -> bool:
    return not isinstance(folder, ShallowFolder) and is_game(folder)


@_once
def textures_of_game(folder: Path) -> Index:
    """The files in a game's own `textures` folder. Empty for any other folder."""
    return _sent_from([folder / "textures"]) if _is_whole_game(folder) else {}


@_once
def override_files(folder: Path) -> list[Path]:
    """The override.txt files of a texture pack or a game."""
    if _is_whole_game(folder):
        folder /= "textures"
    elif not is_texture_pack(folder):
        return []
    found = _walk(folder, float("inf"), float("inf"), (OVERRIDES,))
    return [Path(entry) for entry in found if entry.name == OVERRIDES]


@_once
def index_of(folder: Path) -> Index:
    """A folder's media files by name, without those of `textures_of_game`."""
    if isinstance(folder, ShallowFolder):
        return _media_under(folder, depth=0)
    if is_texture_pack(folder):
        return _media_under(folder)
    if is_game(folder):
        return _sent_by(server_order(folder, []))
    if is_modpack(folder):
        return _sent_by(folder_order(folder))
    if is_mod(folder):
        return _sent_by([folder])
    # A folder of mods, such as a server's `mods`, has no file that marks it.
    loose = _media_under(folder, _PLAIN_DEPTH, _PLAIN_ENTRIES)
    return loose | _sent_by(folder_order(folder))


def indexes_of(folders: Sequence[Path]) -> list[Index]:
    """Each folder's files. A game and the mods right after it count as one, as on a server."""
    start = max((at for at, each in enumerate(folders) if _is_whole_game(each)), default=None)
    added = [] if start is None else list(takewhile(_is_added_mod, folders[start + 1 :]))
    if start is None or not added:
        return [index_of(folder) for folder in folders]
    game = folders[start]
    foreign = [each for each in added if not each.resolve().is_relative_to(game.resolve())]
    sent = _sent_by(server_order(game, foreign))
    before, after = folders[:start], folders[start + 1 + len(added) :]
    return [*map(index_of, before), *({} for _ in added), sent, *map(index_of, after)]


def _is_added_mod(folder: Path) -> bool:
    is_plain = isinstance(folder, ShallowFolder) or is_texture_pack(folder)
    return not is_plain and (is_mod(folder) or is_modpack(folder))

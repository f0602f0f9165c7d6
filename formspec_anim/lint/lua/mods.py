"""Sorting Lua files into their mods, and telling which media those can count on."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import relative
from formspec_anim.media.mods import is_game, is_modpack, mod_of, mods_under, name_of, needs_of

UNNAMED = Path("<stdin>")  # Lua that is in no file, and so in no mod


class Mod(NamedTuple):
    folder: Path | None  # None for a file that is in no mod
    chosen: list[Path]  # the files to report on

    @property
    def name(self) -> str:
        return name_of(self.folder) if self.folder else ""

    @property
    def files(self) -> list[Path]:
        """All files to read, since one may hold a part of another's form."""
        others = files_under(self.folder, [LUA], _has_mod_conf) if self.folder else []
        return list({os.path.abspath(each): each for each in (*others, *self.chosen)}.values())  # noqa: PTH100

    def translations(self) -> list[str]:
        """The text of each translation file."""
        texts = []
        for file in files_under(self.folder / "locale", [".tr", ".po"]) if self.folder else ():
            with suppress(FormspecError):
                texts.append(read_bytes(file).decode(errors="replace"))
        return texts


def _has_mod_conf(folder: Path) -> bool:
    return os.path.isfile(folder / "mod.conf")  # noqa: PTH113  # never raises


def mods_of(files: Iterable[Path]) -> list[Mod]:
    @cache
    def folder_of(parent: Path) -> Path | None:
        if (mod := mod_of(parent / "_")) is None:
            return None
        # An old mod has no mod.conf, and its subfolder may have an init.lua too.
        while not _has_mod_conf(mod) and (outer := mod_of(mod)) and outer in mod.parents[:2]:
            mod = outer
        return mod if parent.is_absolute() else relative(mod)

    mods: dict[Path, Mod] = {}
    for file in files:
        folder = None if file == UNNAMED else folder_of(file.parent)
        mods.setdefault(folder or file, Mod(folder, [])).chosen.append(file)
    return list(mods.values())


def media_folders(mods: Sequence[Mod], paths: Sequence[Path]) -> list[Path]:
    """The games and modpacks that were named, and the mods outside them."""
    packs = [path for path in paths if is_modpack(path) or is_game(path)]
    inside = {os.path.realpath(mod) for pack in packs for mod in mods_under(pack)}
    folders = (mod.folder for mod in mods if mod.folder)
    return packs + [folder for folder in folders if os.path.realpath(folder) not in inside]


def needs_in(folders: Iterable[Path]) -> dict[str, set[str]]:
    """The available mods, each with those that it depends on."""
    mods = (mod for folder in folders for mod in mods_under(folder))
    return {name_of(mod): needs_of(mod) for mod in mods}


def absent_media(mod: str, needs: dict[str, set[str]]) -> Callable[[str], bool]:
    """Recognises the names that a dependency which is not available may bring."""
    if not mod:
        return lambda name: False
    reached, pending = set[str](), [mod]
    while pending:
        fresh = needs.get(pending.pop(), set()) - reached
        reached |= fresh
        pending += fresh
    absent = reached - needs.keys()
    # Usually, a file's name starts with that of its mod.
    has_prefix = not any(each.startswith(f"{mod}_") for each in absent)
    return lambda name: bool(absent) and not (has_prefix and name.startswith(f"{mod}_"))

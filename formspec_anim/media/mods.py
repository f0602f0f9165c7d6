"""Telling mods, modpacks and games apart, and what they say of themselves."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.paths import without_dots

Version = tuple[int, ...]  # of Luanti; empty if it is not known


def _holds(folder: Path, *names: str) -> bool:
    # Unlike Path.is_file, this does not raise on a folder that we may not enter.
    return any(os.path.isfile(folder / name) for name in names)  # noqa: PTH113


def is_modpack(folder: Path) -> bool:
    return _holds(folder, "modpack.conf", "modpack.txt")


def is_mod(folder: Path) -> bool:
    return _holds(folder, "mod.conf", "init.lua")


def is_game(folder: Path) -> bool:
    return _holds(folder, "game.conf")


def holds_mods(folder: Path) -> bool:
    """Whether the folder is a mod, a modpack or a game."""
    return is_mod(folder) or is_modpack(folder) or is_game(folder)


def mod_of(file: Path) -> Path | None:
    """The folder of the mod that holds `file`."""
    parents = without_dots(file).parents
    # A mod's subfolder may have an init.lua of its own, so mod.conf is the better sign.
    marked = (p for name in ("mod.conf", "init.lua") for p in parents if _holds(p, name))
    return next(marked, None)


def packs_around(mod: Path) -> list[Path]:
    """The modpacks that hold a mod, from the inside out."""
    return [*takewhile(is_modpack, mod.parents)]


def outermost(mod: Path) -> Path:
    """The modpack that is in no other and holds the mod, or else the mod."""
    return [mod, *packs_around(mod)][-1]


def _lines_of(file: Path) -> list[str] | None:
    if not _holds(file.parent, file.name):
        return None
    try:
        return file.read_text("utf-8-sig", errors="replace").splitlines()
    except OSError:
        return None


def settings_of(file: Path) -> dict[str, str] | None:
    """The `key = value` pairs of a .conf file, or None if there is no such file."""
    if (found := _lines_of(file)) is None:
        return None
    settings = {}
    lines = iter(found)
    for line in lines:
        key, equals, value = (part.strip() for part in line.partition("="))
        if equals and not key.startswith("#"):
            if value == '"""':
                value = "\n".join(iter(lambda: next(lines, '"""'), '"""'))
            settings[key] = value
    return settings


def mods_in(folder: Path) -> list[Path]:
    """The mods in a folder and in its modpacks, however deeply those nest."""
    mods = []
    pending, seen = [folder], set()
    while pending:
        pack = pending.pop()
        if (real := os.path.realpath(pack)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(pack) as entries:
                # `is_dir` of an entry would raise for a link to itself, and hide its neighbours.
                names = [e.name for e in entries if e.name[0] != "." and os.path.isdir(e)]  # noqa: PTH112
        except OSError:
            continue
        for child in sorted(pack / name for name in names):
            if is_modpack(child):
                pending.append(child)
            elif is_mod(child):
                mods.append(child)
    return mods


def mods_under(folder: Path) -> list[Path]:
    """The mods in a mod's, a modpack's or a game's folder."""
    return [folder] if is_mod(folder) else mods_in(folder) + mods_in(folder / "mods")


def name_of(mod: Path) -> str:
    return (settings_of(mod / "mod.conf") or {}).get("name") or without_dots(mod).name


def by_name(mods: Iterable[Path]) -> dict[str, Path]:
    return {name_of(mod): mod for mod in mods}


class ModInfo(NamedTuple):
    """What a mod says of itself, in mod.conf or depends.txt."""

    name: str
    folder: Path
    depends: Set[str]
    optional: Set[str]
    settings: Mapping[str, str]

    @property
    def games(self) -> set[str]:
        """The ids of the games that it names as supported."""
        return _ids(self.settings.get("supported_games", ""))

    def supports(self, ids: Set[str]) -> bool:
        """Whether it may run in the game that has these ids."""
        if ids & _ids(self.settings.get("unsupported_games", "")):
            return False
        return not self.games or bool(self.games & {"*", *ids})


def _names(text: str) -> set[str]:
    return {"".join(name.split()) for name in text.split(",")} - {""}


def _ids(text: str) -> set[str]:
    """The engine's id of a game lacks the ending _game."""
    return {name.removesuffix("_game") for name in _names(text)}


def game_ids(game: Path) -> set[str]:
    aliases = (settings_of(game / "game.conf") or {}).get("aliases", "")
    return {game.name.removesuffix("_game"), *_ids(aliases)}


def version_in(text: str) -> Version:
    found = re.search(r"[0-9]{1,4}(\.[0-9]{1,4}){1,2}", text)
    return (*map(int, found[0].split(".")), 0)[:3] if found else ()


def version_range(settings: Mapping[str, str]) -> tuple[Version, Version]:
    """The oldest and the newest Luanti that a .conf file allows, without their third numbers."""
    oldest, newest = (settings.get(f"{end}_minetest_version", "") for end in ("min", "max"))
    return version_in(oldest)[:2], version_in(newest)[:2]


def info_of(mod: Path) -> ModInfo:
    settings = settings_of(mod / "mod.conf") or {}
    if settings.keys() & {"depends", "optional_depends"}:
        depends = _names(settings.get("depends", ""))
        optional = _names(settings.get("optional_depends", ""))
    else:
        lines = {line.strip() for line in _lines_of(mod / "depends.txt") or ()} - {""}
        depends = {line for line in lines if not line.endswith("?")}
        optional = {line.rstrip("?") for line in lines - depends} - {""}
    name = settings.get("name") or without_dots(mod).name
    return ModInfo(name, mod, depends, optional, settings)


def needs_of(mod: Path) -> set[str]:
    """The names of a mod's dependencies, with the optional ones."""
    info = info_of(mod)
    return {*info.depends, *info.optional}

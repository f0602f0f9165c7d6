"""Telling mods from modpacks, and the order in which the engine loads them."""

import os
from collections import defaultdict
from pathlib import Path


def _holds(folder: Path, *names: str) -> bool:
    # Unlike Path.is_file, this does not raise on a folder that we may not enter.
    return any(os.path.isfile(folder / name) for name in names)  # noqa: PTH113


def is_modpack(folder: Path) -> bool:
    return _holds(folder, "modpack.conf", "modpack.txt")


def is_mod(folder: Path) -> bool:
    return _holds(folder, "mod.conf", "init.lua")


def mod_of(file: Path) -> Path | None:
    """The folder of the mod that holds `file`."""
    parents = Path(os.path.abspath(file)).parents  # noqa: PTH100  # drops `..`, keeps links
    # A mod's subfolder may have an init.lua of its own, so mod.conf is the better sign.
    marked = (p for name in ("mod.conf", "init.lua") for p in parents if _holds(p, name))
    return next(marked, None)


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
                children = [pack / e.name for e in entries if e.name[0] != "." and e.is_dir()]
        except OSError:
            continue
        for child in sorted(children):
            if is_modpack(child):
                pending.append(child)
            elif is_mod(child):
                mods.append(child)
    return mods


def mods_under(folder: Path) -> list[Path]:
    """Those of a mod's, a modpack's or a game's folder."""
    return [folder] if is_mod(folder) else mods_in(folder) + mods_in(folder / "mods")


def name_and_needs(mod: Path) -> tuple[str, set[str]]:
    settings = settings_of(mod / "mod.conf") or {}
    lists = [settings[key] for key in ("depends", "optional_depends") if key in settings]
    needs = ",".join(lists).split(",") if lists else _lines_of(mod / "depends.txt") or []
    return settings.get("name", mod.name), {need.strip().rstrip("?") for need in needs}


def load_order(mods: list[Path], first: str | None = None, last: str | None = None) -> list[Path]:
    """Each mod after those it needs, else against the alphabet.

    A dependency that is absent is ignored: the folder is often only a part of a server.
    """
    folders, needs = {}, {}
    for mod in mods:
        name, needed = name_and_needs(mod)
        folders[name], needs[name] = mod, needed
    waiting = {name: needs[name] for name in sorted(folders, key=str.lower)}
    for pinned in (first, last):
        waiting.pop(pinned or "", None)
    dependents = defaultdict(list)
    for name, needed in waiting.items():
        needed.intersection_update(waiting)
        for need in needed:
            dependents[need].append(name)
    order = []
    ready = [name for name, needed in waiting.items() if not needed]
    while ready:
        order.append(loaded := ready.pop())
        for name in dependents[loaded]:
            waiting[name].remove(loaded)
            if not waiting[name]:
                ready.append(name)
    in_a_cycle = [name for name, needed in waiting.items() if needed]
    return [folders[name] for name in (first, *order, *in_a_cycle, last) if name in folders]

"""The order in which the engine loads mods. Of two files of one name, the later mod's wins."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from formspec_anim.media.mods import is_modpack, mods_in, name_of, needs_of, settings_of


def server_order(game: Path | None, added: Sequence[Path]) -> list[Path]:
    """The mods of a game, and of the mods and modpacks that are added to it."""
    settings = (game and settings_of(game / "game.conf")) or {}
    folders = _listed(_tops(game / "mods")) if game else {}
    folders |= _listed(added)  # one of the same name takes the place of the game's
    return _resolved(folders, settings.get("first_mod"), settings.get("last_mod"))


def folder_order(folder: Path) -> list[Path]:
    """The mods in a modpack, or in a folder such as a server's `mods`."""
    return server_order(None, _tops(folder))


def _tops(folder: Path) -> list[Path]:
    return [*{folder / mod.relative_to(folder).parts[0]: None for mod in mods_in(folder)}]


def _listed(tops: Sequence[Path]) -> dict[str, Path]:
    """By name: those in modpacks and then the others, each from A to Z."""
    packs = [top for top in tops if is_modpack(top)]
    mods = [*_unpacked(packs), *_unpacked([top for top in tops if top not in packs])]
    return dict(mods)


def _unpacked(tops: Sequence[Path]) -> list[tuple[str, Path]]:
    mods = []
    for name, top in sorted(((_name(top), top) for top in tops), key=lambda it: it[0].lower()):
        if not is_modpack(top):
            mods.append((name, top))
        else:  # a link may lead back to a modpack around it
            outer = {folder.resolve() for folder in top.parents}
            mods += [] if top.resolve() in outer else _unpacked(_tops(top))
    return mods


def _name(top: Path) -> str:
    return (settings_of(top / "modpack.conf") or {}).get("name") or name_of(top)


def _resolved(folders: dict[str, Path], first: str | None, last: str | None) -> list[Path]:
    """Each after those it needs, else from the end of the list to its start.

    A dependency that is absent is ignored: the folder is often only a part of a server.
    """
    waiting = {name: needs_of(mod) for name, mod in folders.items() if name not in (first, last)}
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

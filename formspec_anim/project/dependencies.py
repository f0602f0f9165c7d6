"""Following the dependencies of mods, by the engine's rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from formspec_anim.media.mods import ModInfo, settings_of

_Find = Callable[[str], Sequence[ModInfo]]


class ModContext(NamedTuple):
    """Each mapping is by the names of mods."""

    game: Path
    own: Mapping[str, ModInfo]  # those that were asked for
    needed: Mapping[str, ModInfo]  # what they depend on, and so on; the game's mods too
    optional: Mapping[str, ModInfo]  # optional dependencies that are there, with what they need
    missing: Mapping[str, Sequence[str]]  # each with the mods that need it
    twins: Mapping[str, Sequence[Path]]  # needed, but several folders have an equal claim
    cycle: Sequence[str]  # each depends on the next
    left_out: Mapping[str, str]  # optional dependencies that cannot load, each with the reason
    roots: Sequence[Path] = ()  # the mods and modpacks that hold `own`, if the game does not

    @property
    def added(self) -> dict[str, ModInfo]:
        """The dependencies that the game does not bring."""
        mods = {**self.needed, **self.optional}.items()
        return {name: mod for name, mod in mods if not mod.folder.is_relative_to(self.game)}

    @property
    def declarations(self) -> dict[str, Mapping[str, str]]:
        """The .conf files of all that must load."""
        files = (self.game / "game.conf", *(root / "modpack.conf" for root in self.roots))
        found = {file.parent.name: settings_of(file) or {} for file in files}
        mods = {**self.needed, **self.own}
        return found | {n: {**found.get(n, {}), **mod.settings} for n, mod in mods.items()}

    @property
    def mods(self) -> dict[str, ModInfo]:
        return {**self.optional, **self.needed, **self.own}

    @property
    def folders(self) -> dict[str, Path]:
        return {name: mod.folder for name, mod in self.mods.items()}


class _Reached(NamedTuple):
    mods: dict[str, ModInfo]
    missing: dict[str, list[str]]
    twins: dict[str, list[Path]]


def resolve(
    game: Path, own: Mapping[str, ModInfo], find: _Find, may_add: Callable[[ModInfo], bool]
) -> ModContext:
    """`find` gives the best mods of a name. `may_add` is asked about each optional mod."""
    needed = _reach(own.values(), own, find)
    base = {**needed.mods, **own}
    extras, left_out = dict[str, dict[str, ModInfo]](), {}
    outside = (mod for mod in base.values() if not mod.folder.is_relative_to(game))
    for name in sorted({n for mod in (*own.values(), *outside) for n in mod.optional} - {*base}):
        if not (found := find(name)) or not may_add(found[0]):
            continue
        reached = _reach(found[:1], {**base, name: found[0]}, find)
        if twin := name if found[1:] else next(iter(reached.twins), ""):
            left_out[name] = f"two mods have the name {twin}"
        elif reached.missing:
            left_out[name] = f"it needs {', '.join(reached.missing)}"
        elif all(map(may_add, reached.mods.values())):
            extras[name] = {**reached.mods, name: found[0]}
    while True:
        optional = {name: mod for mods in extras.values() for name, mod in mods.items()}
        cycle = _cycle_in({**optional, **base})
        if not (blamed := [name for name, mods in extras.items() if mods.keys() & cycle]):
            break
        for name in blamed:
            left_out[name] = f"it makes a cycle: {' -> '.join(cycle)}"
            del extras[name]
    return ModContext(
        game, own, needed.mods, optional, needed.missing, needed.twins, cycle, left_out
    )


def _reach(start: Iterable[ModInfo], known: Mapping[str, ModInfo], find: _Find) -> _Reached:
    """What some mods must have, beyond those that are `known`."""
    reached, pending = _Reached({}, {}, {}), [*start]
    for mod in pending:
        for name in sorted(mod.depends):
            if name in known or name in reached.mods:
                continue
            if not (found := find(name)):
                reached.missing.setdefault(name, []).append(mod.name)
                continue
            if found[1:]:
                reached.twins[name] = [each.folder for each in found]
            reached.mods[name] = found[0]
            pending.append(found[0])
    return reached


def _cycle_in(mods: Mapping[str, ModInfo]) -> list[str]:
    """An optional dependency that is loaded counts too, as it does for the engine."""
    graph = {name: sorted(mod.depends | mod.optional) for name, mod in mods.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []

"""Finding the mods that reading may follow a mod's helpers into."""

from collections.abc import Hashable
from functools import cache
from pathlib import Path

from formspec_anim.lua.reader.libraries import LibraryMod
from formspec_anim.project.context import ModFinder
from formspec_anim.project.dependencies import ModContext
from formspec_anim.project.options import Options


class Libraries:
    """Finds and parses each library once, so keep it for one run."""

    def __init__(self) -> None:
        self._finders: dict[Hashable, ModFinder] = {}
        self._library = cache(LibraryMod)

    def context_of(self, mod: Path, options: Options) -> ModContext:
        if (key := repr((options.game, options.mods, options.server))) not in self._finders:
            self._finders[key] = ModFinder(options)
        return self._finders[key].context_of(mod)

    def of(self, mod: Path | None, options: Options) -> list[LibraryMod]:
        if mod is None:
            return []
        folders, own = self.context_of(mod, options).folders, mod.resolve()
        return [self._library(*each) for each in folders.items() if each[1].resolve() != own]

"""What the probes learn from the Lua of the checked mods."""

from contextlib import suppress
from functools import cached_property

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import shortest
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.playing.explore.scope import ModScope

_MOST_VALUES = 4  # for one field


def lua_files(scope: ModScope) -> dict[str, list[LuaFile]]:
    """By mod."""
    files: dict[str, list[LuaFile]] = {}
    for mod in scope.names:
        for path in files_under(scope.loaded[mod], [LUA]):
            with suppress(FormspecError):
                files.setdefault(mod, []).append(LuaFile(shortest(path)))
    return files


class Sources:
    def __init__(self, scope: ModScope) -> None:
        self._by_mod = lua_files(scope)
        self.files = [file for files in self._by_mod.values() for file in files]

    def mentions(self, word: str) -> bool:
        return any(word in file.text for file in self.files)

    def values_of(self, field: str) -> list[str]:
        """The texts that the mod compares a field with, or else any."""
        return [*self._compared.get(field, ["1"])][:_MOST_VALUES]

    @cached_property
    def _compared(self) -> dict[str, dict[str, None]]:
        values: dict[str, dict[str, None]] = {}
        for mod, files in self._by_mod.items():
            with suppress(FormspecError):
                for each in read_mod(files, mod).facts.comparisons:
                    values.setdefault(each.field, {})[each.text] = None
        return values

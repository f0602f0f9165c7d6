"""The mods that a mod depends on, as far as it builds its forms with them."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.nodes import IfNode, ReturnNode
from formspec_anim.lua.reader.survey import has_elements
from formspec_anim.lua.reader.values import Function, Mutable, Text, Unknown
from formspec_anim.lua.tree import Tree, tree_of

_DEFINITION = re.compile(r"^[ \t]?(?:function[ \t]+\w+[.:](\w+)|\w+\.(\w+)[ \t]*=[ \t]*(.))", re.M)


class LibraryMod:
    """A mod that is read only where another uses it. Keep it for all mods of a run."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder

    def keys_used(self, files: Iterable[LuaFile]) -> set[str]:
        """The keys of the library's table that some files name."""
        return {key for file in files for key in self._keys_in(file.text)}

    def trees_for(self, keys: Iterable[str]) -> list[Tree]:
        """The files that define those of the keys which may be parts of forms."""
        if not (needed := {file for key in keys for file in self._definitions.get(key, ())}):
            return []
        # The mod's table is made in init.lua.
        wanted = (file for file in self._files if file in needed or file is self._files[0])
        return [tree for tree in map(tree_of, wanted) if not tree.root.has_error]

    def _keys_in(self, text: str) -> Iterator[str]:
        if self.name in text:
            own = re.escape(self.name)
            for name in own, *re.findall(rf"local[ \t]+(\w+)[ \t]*=[ \t]*{own}\b(?![.:])", text):
                yield from re.findall(rf"{name}[.:](\w+)", text)

    @cached_property
    def _files(self) -> list[LuaFile]:
        files = []
        for path in files_under(self._folder, [LUA]):
            with suppress(FormspecError):
                files.append(LuaFile(path))
        return sorted(files, key=lambda file: file.path != self._folder / "init.lua")

    @cached_property
    def _definitions(self) -> dict[str, list[LuaFile]]:
        """The files that define each key: as a string, or as anything in a file with elements."""
        found: dict[str, list[LuaFile]] = {}
        for file in self._files:
            builds_forms = has_elements(file)
            for function, key, start in _DEFINITION.findall(file.text):
                if builds_forms or (start and start in "\"'"):
                    found.setdefault(function or key, []).append(file)
        return found


def exported(name: str, table: Mutable, keys: Container[str], depth: int = 2) -> Unknown:
    """What a mod may count on in a library's table: its texts, and helpers that give a value.

    All else stays unknown, even whether the table is there, since the library may be optional.
    """
    outside = Unknown(name)
    for key, value in table.contents.items():
        if not isinstance(key, str) or (depth > 1 and key not in keys):
            continue
        if isinstance(value, Text) or (isinstance(value, Function) and _gives_value(value)):
            outside.contents[key] = value
        elif isinstance(value, Mutable) and depth > 1:
            outside.contents[key] = exported(f"{name}.{key}", value, keys, depth - 1)
    return outside


def _gives_value(function: Function) -> bool:
    block = function.node.body()
    while block and isinstance(block[-1], IfNode):
        block = block[-1].otherwise
    return bool(block) and isinstance(block[-1], ReturnNode) and bool(block[-1].values)

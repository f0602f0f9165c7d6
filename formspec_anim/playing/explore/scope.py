"""Which mods a search is about, and which forms are theirs."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.paths import shortest
from formspec_anim.base.source import Place, Source
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.origins import Origins
from formspec_anim.media.mods import mods_in
from formspec_anim.playing.explore.actions import without_awkward_texts
from formspec_anim.playing.server.joined_player import ServerForm
from formspec_anim.project.context import home_of
from formspec_anim.project.options import Options

_SMALL_MODPACK = 10
_WORD_IN_ELEMENT = re.compile(r"\b[^\W\d]\w*+(?!\[)")


class ModScope:
    def __init__(self, loaded: Mapping[str, Path], names: Iterable[str] | None) -> None:
        """With no `names`, it is about all mods."""
        self.loaded = {name: Path(os.path.realpath(path)) for name, path in loaded.items()}
        self.is_everything = names is None
        self.names = sorted(loaded if names is None else names)
        self._mod_at = cache(self._find_mod)
        self.lua_file = cache(self._find_lua_file)
        self.users_of = cache(self._find_users)

    def mod_of(self, place: Place | None) -> str:
        return self._mod_at(place.file) if place else ""

    def holds(self, place: Place | None) -> bool:
        return self.mod_of(place) in self.names

    def _find_lua_file(self, name: str) -> LuaFile | None:
        """The file that the helper mod calls "mod/file.lua"."""
        mod, _, file = name.partition("/")
        with suppress(FormspecError, KeyError):
            return LuaFile(self.loaded[mod] / file)
        return None

    def lua_of(self, files: Iterable[str]) -> str:
        return "\n".join(file.text for file in map(self.lua_file, files) if file)

    def source(self, form: LaidOutForm, sent: ServerForm, mod: str) -> Source:
        """One mod may send what another has written, as sfinv does. `mod` has opened the form."""
        if not (sender := sent.sender):
            return form.source
        sent_by, file = self.mod_of(sender), Path(sender.file)
        others = [mod] if mod in self.loaded else self.users_of(sent_by)
        if others and len(self.names) <= _SMALL_MODPACK:  # its mods build forms for each other
            others = [*dict.fromkeys([*others, *self.names])]
        folders = [shortest(self.loaded[each]) for each in others if each != sent_by]
        origin = Origins(without_awkward_texts(sent.text), [file, *folders], (file, sender.line))
        return form.source._replace(origin=origin)

    def written_place(self, form: LaidOutForm, sent: ServerForm) -> Place | None:
        """Where our Lua has certainly written a part of another mod's form."""
        if not sent.sender or not self.users_of(self.mod_of(sent.sender)):
            return None
        origin = self.source(form, sent, "").origin
        assert isinstance(origin, Origins)
        # Only a word counts: any mod's title fits another's `"label[0,0;" .. title .. "]"`.
        for word in _WORD_IN_ELEMENT.finditer(form.source.text):
            written = origin.written(word.start(), word.start() + 1)
            is_spelt = written and written.is_sure and written.spelling != "computed"
            if written and is_spelt and self.holds(written.place):
                return written.place
        return None

    def _find_mod(self, file: str) -> str:
        path = Path(os.path.realpath(file))
        return next((name for name, mod in self.loaded.items() if path.is_relative_to(mod)), "")

    def _find_users(self, library: str) -> list[str]:
        """Our mods whose Lua calls another mod."""
        call = re.compile(rf"\b{re.escape(library)}\s*\.\s*\w+\s*[({{]|=\s*{re.escape(library)}\b")

        def calls(path: Path) -> bool:
            with suppress(FormspecError):
                return bool(call.search(LuaFile(path).text))
            return False

        mods = (name for name in self.names if library and name != library)
        return [name for name in mods if any(map(calls, files_under(self.loaded[name], [LUA])))]


def with_mods_at(path: Path, options: Options) -> Options:
    """`path` is a mod, a modpack, a game or a folder of mods, or lies in one."""
    if home_of(path):
        return options._replace(played=path)
    given = [options.mods] if isinstance(options.mods, str | os.PathLike) else options.mods
    return options._replace(mods=(*given, *mods_in(path)))


def scope_at(path: Path, loaded: Mapping[str, Path]) -> ModScope:
    real, folders = Path(os.path.realpath(path)), ModScope(loaded, None).loaded.items()
    names = [name for name, mod in folders if mod.is_relative_to(real) or real.is_relative_to(mod)]
    if not names:
        raise FormspecError(f"{path} is not a mod, a modpack or a game, so it cannot be played")
    return ModScope(loaded, names)

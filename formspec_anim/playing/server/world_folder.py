"""The folder of a temporary world, which holds copies of a game and some mods."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.data import with_shared_lua
from formspec_anim.base.paths import free_name
from formspec_anim.media.mods import by_name, mods_in, name_of, settings_of
from formspec_anim.playing.server.copies import Copies

# Of the mods that depend on nothing, the engine loads the last in the alphabet first.
_HELPER = "zzz_formspec_anim"
_START_HELPER = f'dofile(core.get_modpath("{_HELPER}") .. "/init.lua"); '.encode()
_BEFORE_CODE = re.compile(rb"(\xef\xbb\xbf)?(#.*\n)?")
_SETTINGS = """\
backend = dummy
player_backend = files
mod_storage_backend = dummy
auth_backend = files
"""


def copy_files(sources: Iterable[Path], folder: Path) -> None:
    for source in sources:
        if source.is_file():
            files.write_bytes(folder / source.name, source.read_bytes())


class WorldFolder:
    def __init__(
        self, path: Path, game: Path, mods: Sequence[Path], language: str | None = None
    ) -> None:
        self.path = path
        self.sources = {path / "game": game}  # the user's folder for each copy
        # A mod with no name of its own goes by its folder's, so it must keep that.
        taken = [_HELPER]
        for mod in sorted(dict.fromkeys(mods), key=lambda mod: name_of(mod) != mod.name):
            taken.append(free_name(mod.name, taken))
            self.sources[path / "worldmods" / taken[-1]] = mod
        game_id = game.name.removesuffix("_game") or game.name  # as the engine shortens it
        files.write_text(path / "world.mt", f"gameid = {game_id}\n{_SETTINGS}")
        self._copies = Copies(self.sources.values(), path.parent, language)
        for copy, source in self.sources.items():
            self._copies.add(source, copy)
        self.code_files = [*map(Path, self._copies.code_files)]
        self._requests, self._next_request = 0, path / "wanted1"

    def add_helper(self) -> None:
        """Adds assets/play_mod. Any mod that the engine would load earlier starts it first."""
        first = first_mod_of(self.path / "game")
        early = [first] if first else []
        for mod in mods_in(self.path / "worldmods"):
            replaces_first = first and name_of(mod) == name_of(first)
            if replaces_first or max(mod.name, name_of(mod)).lower() > _HELPER:
                early.append(mod)
        for script in filter(Path.is_file, (mod / "init.lua" for mod in early)):
            code = script.read_bytes()
            start = match.end() if (match := _BEFORE_CODE.match(code)) else 0
            script.write_bytes(code[:start] + _START_HELPER + code[start:])  # lines keep numbers
        (folder := self.path / "worldmods" / _HELPER).mkdir(parents=True)
        for file in filter(Path.is_file, with_shared_lua("play_mod")):
            shutil.copyfile(file, folder / file.name)  # `copy_files` would wait for the disk

    def serve(self) -> None:
        """Completes the folder that assets/play_mod/files.lua is waiting for, if there is one."""
        if not (request := self._next_request).exists():
            return
        self._requests += 1
        self._next_request = self.path / f"wanted{self._requests + 1}"
        (self.path / f"copying{self._requests}").touch()
        depth, _, inner = request.read_text("utf-8", "replace").partition(" ")
        # A mod may name any path. Mod security stops it only after we have been asked.
        if (folder := (self.path / inner).resolve()).is_relative_to(self.path):
            self._copies.complete(folder, deep=depth == "deep")
        (self.path / f"copied{self._requests}").touch()

    def written_media(self) -> Iterator[Path]:
        return self._copies.written_media()


def first_mod_of(game: Path) -> Path | None:
    """The mod that a game asks to have loaded before all others."""
    name = (settings_of(game / "game.conf") or {}).get("first_mod")
    return by_name(mods_in(game / "mods")).get(name) if name else None


def forced_settings(game: Path) -> dict[str, str]:
    """Those that the main menu sets for a game, whatever the player has chosen."""
    listed = (settings_of(game / "game.conf") or {}).get("disabled_settings", "")
    forced = {}
    for word in map(str.strip, listed.split(",")):
        if (name := word.removeprefix("!")) in ("creative_mode", "enable_damage"):
            forced[name] = "true" if word != name else "false"
    return forced

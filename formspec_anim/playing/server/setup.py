"""What to play: the server, the game, the mods and the settings that the options ask for."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import files_under
from formspec_anim.media.mods import (
    by_name,
    is_game,
    is_modpack,
    mod_of,
    mods_in,
    name_of,
    needs_of,
)
from formspec_anim.project import places
from formspec_anim.project.options import Options

_CODE = (".lua", ".conf", ".txt")
EMPTY_GAME = data_path("assets", "empty_game")


class Setup(NamedTuple):
    program: Path
    game: Path
    mods: tuple[Path, ...]
    settings: Mapping[str, str]
    timeout: float

    @property
    def media(self) -> tuple[Path, ...]:
        return self.game, *self.mods

    def code_files(self) -> list[Path]:
        """Those that decide what the mods do."""
        return [file for root in (self.game, *self.mods) for file in files_under(root, _CODE)]


def _holder(file: Path, fits: Callable[[Path], bool]) -> Path | None:
    return next(filter(fits, file.resolve().parents), None)


def _unpacked(mods: list[Path]) -> list[Path]:
    return [one for mod in mods for one in (mods_in(mod) if is_modpack(mod) else [mod])]


def game_and_mods(file: Path | None, options: Options) -> tuple[Path, tuple[Path, ...]]:
    """The game, mod or modpack that holds `file` is added by itself. This needs no server."""
    program = Path(options.server) if options.server else None
    if options.game is not None:
        game = places.find_game(Path(options.game), program)
    else:
        game = (file and _holder(file, is_game)) or EMPTY_GAME
    given = [options.mods] if isinstance(options.mods, str | PathLike) else options.mods
    mods = list(dict.fromkeys(places.find_mod(Path(each), program) for each in given))
    own = file and (mod_of(file) or _holder(file, is_modpack))
    if own and not (own := own.resolve()).is_relative_to(game):
        is_given = own in mods or name_of(own) in by_name(_unpacked(mods))
        mods += [] if is_given else [own]
    return game, (*mods, *_our_mod_if_needed(game, mods))


def _our_mod_if_needed(game: Path, mods: list[Path]) -> list[Path]:
    """formspec_anim, for mods that depend on it and do not bring it."""
    ours = data_path("assets", "lua_player") / "formspec_anim"
    given = _unpacked(mods)
    if not any(ours.name in needs_of(mod) for mod in given):
        return []
    return [] if ours.name in by_name([*given, *mods_in(game / "mods")]) else [ours]


def setup_for(file: Path | None, options: Options) -> Setup:
    game, mods = game_and_mods(file, options)
    settings = {}
    for text in options.settings:
        key, equals, value = text.partition("=")
        if not equals:
            raise FormspecError(f"a setting is written KEY=VALUE, and `{text}` is not")
        settings[key.strip()] = value.strip()
    program = places.find_server(Path(options.server) if options.server else None)
    return Setup(program, game, mods, settings, options.timeout)

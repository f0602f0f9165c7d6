"""The recorder in a user's world."""

import re
import shutil
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.data import data_path, with_shared_lua
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import files_under
from formspec_anim.media.mods import mods_in, name_of, settings_of
from formspec_anim.playing.server.copies import Copies
from formspec_anim.playing.server.world_folder import copy_files, first_mod_of
from formspec_anim.project import places

# Of the mods that depend on nothing, the engine loads the last in the alphabet first: by folder
# in 5.6, by name later. Ours must load before another takes a reference to `core.show_formspec`.
MOD_FOLDER = Path("worldmods", "zzz_formspec_anim_capture")
RECORDINGS = "formspec_anim"
_LAST_NAME = "zzzzzzzzzzzz_formspec_anim_starter"
_STARTER_MARK = "formspec_anim_starter.conf"
_KEPT_COPY = re.compile(rb"\.show_formspec\b(?!\s*\()")


def install_mod(world: Path) -> None:
    _remove(_starters(world))
    copy_files(with_shared_lua("capture_mod"), world / MOD_FOLDER)
    mods = mods_in(world / "worldmods")
    if any(max(mod.name, name_of(mod)).lower() > MOD_FOLDER.name for mod in mods):
        starter = world / "worldmods" / _LAST_NAME
        _add_starter(starter, "")
        files.write_text(starter / "mod.conf", f"name = {_LAST_NAME}\n")
    game = _game_of(world)
    first = game and first_mod_of(game)
    if game and first and name_of(first) not in map(name_of, mods) and _keeps_a_copy(first):
        _stand_in_for(first, game, world)


def _game_of(world: Path) -> Path | None:
    if (world / "game").is_dir():
        return world / "game"
    name = (settings_of(world / "world.mt") or {}).get("gameid")
    try:
        return places.find_game(Path(name), near=[world.parent.parent / "games"]) if name else None
    except FormspecError:  # the recorder works without knowing it
        return None


def _keeps_a_copy(mod: Path) -> bool:
    return any(_KEPT_COPY.search(files.read_bytes(file)) for file in files_under(mod, (".lua",)))


def _stand_in_for(mod: Path, game: Path, world: Path) -> None:
    """A world's mod replaces the game's of the same name. Ours starts the recorder, then that."""
    folder = world / "worldmods" / ".formspec_anim_draft"  # hidden, until it is whole
    _remove([folder] if folder.exists() else [])
    copies = Copies([mod], world / "worldmods")
    copies.add(mod, folder)
    copies.complete(folder, deep=True)
    if not (folder / "mod.conf").exists():
        files.write_text(folder / "mod.conf", f"name = {name_of(mod)}\n")
    (folder / "init.lua").rename(folder / "copied_init.lua")
    _add_starter(folder, f"place_in_game = {mod.relative_to(game).as_posix()}\n")
    folder.rename(folder.with_name(f"formspec_anim_starter_{name_of(mod)}"))


def _add_starter(folder: Path, settings: str) -> None:
    files.write_text(folder / _STARTER_MARK, settings)
    copy_files([data_path("assets", "capture_starter", "init.lua")], folder)


def _starters(world: Path) -> list[Path]:
    return [mark.parent for mark in (world / "worldmods").glob(f"*/{_STARTER_MARK}")]


def remove_mod(world: Path) -> bool:
    """Whether the mod was there. Its recordings stay."""
    was_there = (world / MOD_FOLDER).exists()
    _remove([*_starters(world), *([world / MOD_FOLDER] if was_there else [])])
    return was_there


def _remove(folders: list[Path]) -> None:
    for folder in folders:
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise FormspecError(f"cannot remove {folder}: {error}") from None

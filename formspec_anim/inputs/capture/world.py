"""Our mod in a world: the user's own for recording, or a throw-away one for capture."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError

# Of the mods that depend on nothing, the engine loads the last in the alphabet first: by folder
# in 5.6, by name later. Ours must load before another takes a reference to `core.show_formspec`.
MOD_FOLDER = Path("worldmods", "zzz_formspec_anim_capture")
RECORDINGS = "formspec_anim"

_WORLD_SETTINGS = "gameid = formspec_anim_capture\nbackend = dummy\nplayer_backend = dummy\n"


def install_mod(world: Path) -> None:
    for source in data_path("assets", "capture_mod").iterdir():
        if source.is_file():
            with files.replacing(world / MOD_FOLDER / source.name) as file:
                file.write(source.read_bytes())


def remove_mod(world: Path) -> bool:
    """Whether the mod was there. Its recordings stay."""
    if not (world / MOD_FOLDER).exists():
        return False
    try:
        shutil.rmtree(world / MOD_FOLDER)
    except OSError as error:
        raise FormspecError(f"cannot remove {world / MOD_FOLDER}: {error}") from None
    return True


def _link(source: Path, link: Path) -> None:
    try:
        link.symlink_to(source, target_is_directory=True)
    except OSError:  # Windows lets few users make links
        try:
            shutil.copytree(source, link, ignore=shutil.ignore_patterns(".git"))
        except OSError as error:
            raise FormspecError(f"cannot copy {source} to a temporary world: {error}") from None


def create_world(world: Path, game: Path, mods: Sequence[Path]) -> dict[Path, Path]:
    """Returns the user's folder for each folder in the world that stands for one."""
    install_mod(world)
    files.write_text(world / "world.mt", _WORLD_SETTINGS)
    sources = {world / "game": game}
    for mod in mods:
        other = sources.setdefault(world / "worldmods" / mod.name, mod)
        if other != mod:
            raise FormspecError(f"two mods have the folder name {mod.name}: {other} and {mod}")
    for link, source in sources.items():
        _link(source, link)
    return sources

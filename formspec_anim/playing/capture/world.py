"""The recorder in a user's world."""

import shutil
from pathlib import Path

from formspec_anim.base.data import with_shared_lua
from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.server.world_folder import copy_files

# Of the mods that depend on nothing, the engine loads the last in the alphabet first: by folder
# in 5.6, by name later. Ours must load before another takes a reference to `core.show_formspec`.
MOD_FOLDER = Path("worldmods", "zzz_formspec_anim_capture")
RECORDINGS = "formspec_anim"


def install_mod(world: Path) -> None:
    copy_files(with_shared_lua("capture_mod"), world / MOD_FOLDER)


def remove_mod(world: Path) -> bool:
    """Whether the mod was there. Its recordings stay."""
    if not (world / MOD_FOLDER).exists():
        return False
    try:
        shutil.rmtree(world / MOD_FOLDER)
    except OSError as error:
        raise FormspecError(f"cannot remove {world / MOD_FOLDER}: {error}") from None
    return True

"""The folder of a temporary world, which holds a game and some mods."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from formspec_anim.base import files
from formspec_anim.base.errors import FormspecError

_SETTINGS = """\
gameid = formspec_anim
backend = dummy
player_backend = files
mod_storage_backend = dummy
auth_backend = files
"""


def copy_files(sources: Iterable[Path], folder: Path) -> None:
    for source in sources:
        if source.is_file():
            with files.replacing(folder / source.name) as file:
                file.write(source.read_bytes())


def _copy_folder(source: Path, copy: Path) -> None:
    """Without hidden folders or a Python of its own. Read-only files would be hard to remove."""
    copy.mkdir()
    for path in source.iterdir():
        if path.is_file():
            shutil.copyfile(path, copy / path.name)
        elif path.is_dir() and not (path.name.startswith(".") or (path / "pyvenv.cfg").exists()):
            _copy_folder(path, copy / path.name)


def _link(source: Path, link: Path) -> None:
    with suppress(OSError):
        link.symlink_to(source, target_is_directory=True)
    if not link.is_symlink():  # Windows lets few users make links
        try:
            _copy_folder(source, link)
        except OSError as error:
            raise FormspecError(f"cannot copy {source} to a temporary world: {error}") from None


def create_world(world: Path, game: Path, mods: Sequence[Path]) -> dict[Path, Path]:
    """Returns the user's folder for each folder in the world that stands for one."""
    files.write_text(world / "world.mt", _SETTINGS)
    (world / "worldmods").mkdir(exist_ok=True)
    sources = {world / "game": game}
    for mod in mods:
        other = sources.setdefault(world / "worldmods" / mod.name, mod)
        if other != mod:
            raise FormspecError(f"two mods have the folder name {mod.name}: {other} and {mod}")
    for link, source in sources.items():
        _link(source, link)
    return sources

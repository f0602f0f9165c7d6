"""Finding the server, games and worlds where Luanti's installers put them."""

import os
import shutil
from pathlib import Path

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.media.mods import is_modpack

_PROGRAMS = ("luantiserver", "minetestserver", "luanti", "minetest")
_NAMES = ("luanti", "minetest")


def _installs() -> list[Path]:
    """The folders that may hold `bin/`, `games/` or `worlds/`, the user's own first."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises with no home
    folders = [home / f".{name}" for name in _NAMES]
    parents = [home / "Library/Application Support", home, home / "Games"]
    for variable in ("APPDATA", "LOCALAPPDATA", "ProgramFiles"):
        parents += [Path(os.environ[variable])] if os.environ.get(variable) else []
    parents += map(Path, ("/usr/local/share", "/usr/share/games", "/usr/share", "/opt", "C:/Games"))
    return folders + [parent / name for parent in parents for name in _NAMES]


def _program_in(folders: list[Path], *, path: str = "") -> Path | None:
    search = os.pathsep.join(filter(None, [path, *map(str, folders)]))
    found = (shutil.which(program, path=search) for program in _PROGRAMS)
    return next((Path(program).absolute() for program in found if program), None)


def find_server(given: Path | None = None) -> Path:
    """`given` may be a program, its name on PATH, an install's folder or a macOS app."""
    if given is None:
        folders = [Path("/usr/games"), Path("/usr/local/games")]
        folders += [install / "bin" for install in _installs()]
        folders += [Path(f"/Applications/{name}.app/Contents/MacOS") for name in _NAMES]
        if found := _program_in(folders, path=os.environ.get("PATH", "")):
            return found
        raise FormspecError(
            f"found no Luanti server ({', '.join(_PROGRAMS)}) on PATH or in the usual places; "
            "install Luanti, or name its program with --server"
        )
    if given.is_dir():
        if found := _program_in([given, given / "bin", given / "Contents/MacOS"]):
            return found
    elif program := shutil.which(given.absolute()) or shutil.which(given):
        return Path(program).absolute()
    raise FormspecError(f"--server {given} is not a program, or a folder that holds Luanti's")


def _find(given: Path, kind: str, marker: str) -> Path:
    if (given / marker).is_file():
        return given.resolve()
    installed: dict[str, Path] = {}
    for install in _installs():
        for found in install.glob(f"{kind}s/*/{marker}"):
            installed.setdefault(found.parent.name, found.parent)
    if str(given) in installed:
        return installed[str(given)].resolve()
    if given.exists():
        raise FormspecError(f"{given} is not a {kind}'s folder: it has no {marker}")
    raise FormspecError(f"there is no {kind} {given}{did_you_mean(str(given), installed)}")


def find_game(given: Path) -> Path:
    """A game's folder, from its path or the name of an installed one."""
    return _find(given, "game", "game.conf")


def find_world(given: Path) -> Path:
    """A world's folder, from its path or the name of one of the user's."""
    return _find(given, "world", "world.mt")


def find_mod(given: Path) -> Path:
    if not (is_modpack(given) or (given / "init.lua").is_file()):
        cause = "it has no init.lua or modpack.conf" if given.exists() else "it does not exist"
        raise FormspecError(f"{given} is not a mod's folder: {cause}")
    return given.resolve()

"""Finding the server, games, mods and worlds where Luanti's installers put them."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.paths import find_program
from formspec_anim.media.mods import game_ids, mods_in, settings_of

_PROGRAMS = ("luantiserver", "minetestserver", "luanti", "minetest")
_NAMES = ("luanti", "minetest")
FLATPAKS = ("org.luanti.luanti", "net.minetest.Minetest")
_MARKERS = {
    "game": ("game.conf",),
    "world": ("world.mt",),
    "mod": ("init.lua", "modpack.conf", "modpack.txt"),
}
_HOW_TO_GET = {
    "win32": "get Luanti's zip from https://www.luanti.org/downloads/, unpack it, and name its "
    "folder with --server",
    "darwin": "install Luanti from https://www.luanti.org/downloads/, or name its app with "
    "--server",
}
_HOW_TO_GET_ELSEWHERE = (
    "install the package luanti-server or minetest-server (as in `sudo apt install "
    "minetest-server`), or name the program with --server"
)


def _from_environment(kind: str) -> list[Path]:
    values = (os.environ.get(f"{name.upper()}_{kind.upper()}_PATH", "") for name in _NAMES)
    return [Path(each) for value in values for each in value.split(os.pathsep) if each]


def _matches(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob(pattern))
    return []


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    def version(path: Path) -> list[int]:
        return list(map(int, re.findall("[0-9]+", path.name)))

    return sorted(_matches(folder, pattern), key=version, reverse=True)


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises with no home


def installs() -> list[Path]:
    """The folders that may hold `bin/`, `games/`, `mods/` or `worlds/`, the user's own first."""
    home = _home()
    homes = [home, *(home / ".var/app" / app for app in FLATPAKS)]
    homes += [home / "snap" / name / part for name in _NAMES for part in ("current", "common")]
    folders = [*_from_environment("user"), *(h / f".{name}" for h in homes for name in _NAMES)]
    folders += homes[1 + len(FLATPAKS) :]
    parents = [home / "Library/Application Support", home, home / "Games"]
    for variable in ("APPDATA", "LOCALAPPDATA", "ProgramFiles"):
        parents += [Path(os.environ[variable])] if os.environ.get(variable) else []
    parents += map(Path, ("/usr/local/share", "/usr/share/games", "/usr/share", "/opt", "C:/Games"))
    folders += [parent / name for parent in parents for name in _NAMES]
    # The Windows zip unpacks to a folder such as luanti-5.17.0-win64, or to one inside another.
    usual = ("", "Games", "Desktop", "Downloads", "Documents", "OneDrive/Desktop")
    for parent in (*(home / name for name in usual), Path("C:/Games"), Path("C:/")):
        for name in _NAMES:
            for found in _newest_first(parent, f"{name}-*-win*"):
                folders += [found, found / found.name]
    if local := os.environ.get("LOCALAPPDATA"):  # where the single .exe unpacks itself
        folders += _newest_first(Path(local, "luanti"), "[0-9]*")
    return folders


def _program_in(folders: Sequence[str | Path]) -> Path | None:
    return next(filter(None, (find_program(name, folders) for name in _PROGRAMS)), None)


def _flatpaks() -> list[Path]:
    """The script that Flatpak exports for an app stands for it."""
    data = Path(os.environ.get("XDG_DATA_HOME") or _home() / ".local/share")
    folders = [data / "flatpak/exports/bin", Path("/var/lib/flatpak/exports/bin")]
    return [*filter(None, (find_program(app, folders) for app in FLATPAKS))]


def _app_images() -> list[Path]:
    usual = ("", "Applications", "AppImages", ".local/bin", "bin", "Games", "Desktop", "Downloads")
    folders = [*(_home() / name for name in usual), Path("/opt")]
    files = (file for folder in folders for file in _matches(folder, "*.[Aa]pp[Ii]mage"))
    named = (file for file in files if file.name.lower().startswith(_NAMES))
    return [*filter(None, (find_program(file.name, [file.parent]) for file in named))]


def servers(given: Path | None = None) -> list[Path]:
    """Each installed Luanti, or the `given` program, name on PATH, install or macOS app."""
    if given is None:
        folders = [*os.get_exec_path(), "/usr/games", "/usr/local/games"]
        folders += [str(install / "bin") for install in installs()]
        folders += [f"/Applications/{name}.app/Contents/MacOS" for name in _NAMES]
        programs = (_program_in([each]) for each in filter(os.path.isdir, dict.fromkeys(folders)))
        unique: dict[Path, Path] = {}
        for program in filter(None, (*programs, *_flatpaks(), *_app_images())):
            unique.setdefault(program.resolve(), program)
        return [*unique.values()]
    if str(given) in ("flatpak", *FLATPAKS):
        if apps := [app for app in _flatpaks() if str(given) in ("flatpak", app.name)]:
            return apps
        raise FormspecError(f"--server {given}: Luanti's Flatpak is not installed")
    if given.is_dir():
        inner = ("", "bin", f"{given.name}/bin", "Contents/MacOS")
        if found := _program_in([given / part for part in inner]):
            return [found]
    elif found := find_program(str(given), [Path(), *os.get_exec_path()]):
        return [found]
    raise FormspecError(f"--server {given} is not a program, or a folder that holds Luanti's")


def find_server(given: Path | None = None) -> Path:
    if found := servers(given):
        return found[0]
    raise FormspecError(
        f"found no Luanti server ({', '.join(_PROGRAMS)}) on PATH or in the usual places; "
        + _HOW_TO_GET.get(sys.platform, _HOW_TO_GET_ELSEWHERE)
    )


def folders_of(kind: str, server: Path | None = None) -> list[Path]:
    """The folders of installed games, mods or worlds. The user's come first, then `server`'s."""
    own: list[Path] = []
    with suppress(FormspecError):
        for program in servers(server):
            root = program.resolve().parent.parent
            own += [root, root / "Resources", *(root / "share" / name for name in _NAMES)]
    roots = [*_from_environment("user"), *own, *installs()] if server else [*installs(), *own]
    folders = (*_from_environment(kind), *(root / f"{kind}s" for root in roots))
    return [*dict.fromkeys(each.resolve() for each in folders if os.path.isdir(each))]  # noqa: PTH112


def games_in(folder: Path) -> list[Path]:
    return [file.parent.resolve() for file in _matches(folder, "*/game.conf")]


def _other_names(kind: str, folder: Path) -> list[str]:
    if kind == "game":
        return [name + ending for name in sorted(game_ids(folder)) for ending in ("", "_game")]
    file, key = ("world.mt", "world_name") if kind == "world" else ("mod.conf", "name")
    return [(settings_of(folder / file) or {}).get(key, folder.name)]


def _by_name(parent: Path, kind: str) -> dict[str, Path]:
    """Those in a folder. A folder's own name wins over another name."""
    inside = [file.parent for name in _MARKERS[kind] for file in _matches(parent, f"*/{name}")]
    inside = [*dict.fromkeys([*inside, *(mods_in(parent) if kind == "mod" else ())])]
    pairs = [(folder.name, folder) for folder in inside]
    pairs += [(name, folder) for folder in inside for name in _other_names(kind, folder)]
    found: dict[str, Path] = {}
    for name, folder in pairs:
        found.setdefault(name, folder)
    return found


def _finder(kind: str, server: Path | None, near: Sequence[Path] = ()) -> Callable[[Path], Path]:
    """A function that takes a path or a name. It lists each folder once, however many it finds."""
    markers, listed = _MARKERS[kind], cache(_by_name)
    parents = cache(lambda: (*near, *folders_of(kind, server)))

    def find(given: Path) -> Path:
        if any(os.path.isfile(given / marker) for marker in markers):  # noqa: PTH113  # never raises
            return given.resolve()
        for parent in parents():
            if found := listed(parent, kind).get(str(given)):
                return found.resolve()
        if os.path.exists(given):  # noqa: PTH110
            raise FormspecError(
                f"{given} is not a {kind}'s folder: it has no {' or '.join(markers[:2])}"
            )
        named = [pair for parent in parents() for pair in listed(parent, kind).items()]
        hint = did_you_mean(str(given), dict(named))
        if not hint and kind == "game" and named:
            hint = f"; the installed ones are {', '.join({f.name: None for _, f in named})}"
        raise FormspecError(f"there is no {kind} {given}{hint}")

    return find


def find_game(given: Path, server: Path | None = None, near: Sequence[Path] = ()) -> Path:
    """A game's folder, from its path, or by name in `near` or among the installed."""
    return _finder("game", server, near)(given)


def find_world(given: Path, server: Path | None = None) -> Path:
    """A world's folder, from its path or the name of one of the user's."""
    return _finder("world", server)(given)


def find_mods(
    given: Iterable[Path], server: Path | None = None, near: Sequence[Path] = ()
) -> list[Path]:
    """Folders of mods or modpacks, by path, or by name in `near` or among the installed."""
    return [*map(_finder("mod", server, near), given)]

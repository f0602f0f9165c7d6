"""Which of the installed servers to use, and the command that starts it."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

from formspec_anim.base.disk import private_folder
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import find_program
from formspec_anim.media.mods import Version, version_in
from formspec_anim.project import places

_PATIENCE = 20  # seconds for --version; a Flatpak's first start is slow


def launch(
    program: Path, home: Path, variables: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The start of the command for a server, and the environment to run that in.

    The server gets the `variables`, and has all its files in `home`.
    """
    as_server = [] if "server" in program.name.lower() else ["--server"]
    if program.name not in places.FLATPAKS:
        return [str(program), *as_server], {**os.environ, **variables}
    # A Flatpak sees only the folders that it is given. `flatpak` itself needs the user's own HOME.
    options = [f"--filesystem={_escaped(home)}"]
    options += [f"--env={name}={value}" for name, value in variables.items()]
    return [*_in_flatpak(program.name, options), *as_server], dict(os.environ)


def _escaped(folder: Path) -> str:
    return re.sub(r"[\\:]", r"\\\g<0>", str(folder))


def _in_flatpak(app: str, options: Iterable[str] = ()) -> list[str]:
    if not (flatpak := find_program("flatpak")):
        raise FormspecError(f"cannot start {app}: the program flatpak is not on PATH")
    # The app's own command is a script that would put the user's real folder in place of ours.
    return [str(flatpak), "run", "--die-with-parent", "--command=luanti.bin", *options, app]


@cache
def version_of(program: Path) -> Version:
    """Empty if the program does not say. A slow one is asked once, and again after an upgrade."""
    is_slow = program.name in places.FLATPAKS or program.suffix.lower() == ".appimage"
    if not (is_slow and (folder := private_folder())):
        return _asked_version(program)
    status = (real := program.resolve()).stat()  # a Flatpak's real path has its commit in it
    key = crc32(os.fsencode(f"{real} {status.st_size} {status.st_mtime_ns}"))
    kept = folder / f"luanti-{key:08x}.txt"
    with suppress(OSError, ValueError):
        if version := version_in(kept.read_text("ascii")):
            return version
    version = _asked_version(program)
    with suppress(OSError):
        kept.write_text(".".join(map(str, version)), "ascii")
    return version


def _asked_version(program: Path) -> Version:
    try:
        command = _in_flatpak(program.name) if program.name in places.FLATPAKS else [str(program)]
        done = subprocess.run(
            [*command, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired, FormspecError):
        return ()
    return version_in(done.stdout.decode(errors="replace").partition("\n")[0])


def choose_server(given: Path | None = None, newest: Version = ()) -> Path:
    """The newest server. One that is not past the release `newest` is better than one that is."""
    found = places.servers(given) or [places.find_server(given)]

    def rank(program: Path) -> tuple[bool, Version, bool]:
        version = version_of(program)
        return () < version[:2] <= (newest or version), version, "server" in program.name.lower()

    return max(found, key=rank) if found[1:] else found[0]

"""All that a played story can depend on: the server, and each file of the game and the mods."""

import hashlib
import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from formspec_anim.base.filetypes import kind_of
from formspec_anim.playing.server.setup import setup_for
from formspec_anim.playing.story.script import needs_server, read_steps
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import read_source

CACHE_FOLDER = ".formspec-anim-cache"

Listing = Mapping[str, str | None]  # a digest for each real path


def digest_of(path: str | Path) -> str | None:
    """None for what is not a file that can be read."""
    try:
        if not Path(path).is_file():
            return None
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


class PlayedFiles:
    """Reads each folder and asks each server once, since a project's stories share them."""

    def __init__(self) -> None:
        self._known: dict[Path, Listing] = {}

    def listing(self, source: Path, options: Options) -> Listing:
        """Empty if no server is needed. The game and the mods are found anew, as for playing."""
        if not (kind_of(source).is_story and needs_server(read_steps(read_source(source).text)[0])):
            return {}
        setup = setup_for(source, options)
        listing: dict[str, str | None] = {"setup": repr(setup)}
        for path in setup.program, setup.game, *setup.mods:
            if path not in self._known:
                self._known[path] = dict(_version(path) if path == setup.program else _tree(path))
            listing |= self._known[path]
        return listing


def _version(program: Path) -> Iterator[tuple[str, str | None]]:
    yield str(program), digest_of(program)
    # The program may be a script that stays the same while the server behind it changes.
    said = subprocess.run(
        [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
    )
    yield "version", said.stdout.decode(errors="replace")


def _tree(root: Path) -> Iterator[tuple[str, str | None]]:
    """A mod can read any of its files, and the server follows links."""
    waiting, seen = [os.path.realpath(root)], set()
    while waiting:
        if (folder := waiting.pop()) in seen or Path(folder, "pyvenv.cfg").exists():
            continue
        seen.add(folder)
        for path in Path(folder).iterdir():
            if path.name in (".git", CACHE_FOLDER):
                continue
            real = os.path.realpath(path) if path.is_symlink() else str(path)
            if real != str(path):
                yield f"link {path}", real
            if path.is_dir():
                waiting.append(real)
            else:
                yield real, digest_of(real)

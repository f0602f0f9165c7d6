"""All that a played story can depend on: the server, and each file of the game and the mods."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from formspec_anim.base.filetypes import kind_of
from formspec_anim.base.paths import is_link
from formspec_anim.playing.server.copies import ServerView
from formspec_anim.playing.server.setup import setup_for
from formspec_anim.playing.story.script import needs_server, read_steps
from formspec_anim.project.options import Options
from formspec_anim.project.servers import version_of
from formspec_anim.syntax.form_files import read_source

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
    """Reads a game with its mods once, since a project's stories share them."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, ...], Listing] = {}

    def listing(self, source: Path, options: Options) -> Listing:
        """Empty if no server is needed. The game and the mods are found anew, as for playing."""
        if not (kind_of(source).is_story and needs_server(read_steps(read_source(source).text)[0])):
            return {}
        setup = setup_for(source, options)
        chosen = setup._replace(context=None)  # its sets print in another order on each run
        if (key := (setup.program, *setup.media)) not in self._known:
            view, seen = ServerView(setup.media), set[str]()
            trees = (_tree(str(folder), view, seen) for folder in setup.media)
            self._known[key] = dict(chain(_version(setup.program), *trees))
        return {"setup": repr(chosen), **self._known[key]}


def _version(program: Path) -> Iterator[tuple[str, str | None]]:
    yield str(program), digest_of(program)
    # The program may be a script that stays the same while the server behind it changes.
    yield "version", repr(version_of(program))


def _tree(folder: str, view: ServerView, seen: set[str]) -> Iterator[tuple[str, str | None]]:
    """A mod can read any file that the server sees."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    for entry in view.entries(folder):
        target = f"{real}{os.sep}{entry.name}"
        if is_link(entry):
            yield f"link {entry.path}", (target := os.path.realpath(entry))
        if entry.is_dir():
            yield from _tree(entry.path, view, seen)
        else:
            yield target, digest_of(target)

"""Keeps a portable Luanti, such as the Windows zip, out of its own folder.

Such a program takes the folder above its own for the user's, whatever the environment says. Mods
could read and write the real `mod_data` there. So it runs from a folder of ours.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.playing.server.copies import Copies


def isolated(program: Path, home: Path) -> Path:
    """The program to start in the place of this one."""
    real = program.resolve()
    # Visual Studio builds into bin/Release.
    roots = (root for root in real.parents[1:3] if (root / "builtin" / "init.lua").is_file())
    if not (root := next(roots, None)) or not _is_compiled(real):
        return program
    install = home / "luanti"
    folder = install / real.parent.relative_to(root)
    Copies([root / "builtin"], home).add(root / "builtin", install / "builtin")
    try:
        folder.mkdir(parents=True)
        for file in real, *real.parent.glob("*.dll"), *real.parent.glob("*.so*"):
            _same_file(file, folder / file.name)
    except OSError as error:
        raise FormspecError(f"cannot copy {program} to a temporary folder: {error}") from None
    for libraries in root.glob("lib*"):  # a Linux build may look for them at ../lib
        with suppress(OSError):
            (install / libraries.name).symlink_to(libraries)
    return folder / real.name


def _is_compiled(program: Path) -> bool:
    with suppress(OSError), program.open("rb") as file:
        return file.read(2) != b"#!"
    return False


def _same_file(source: Path, target: Path) -> None:
    """A hard link is safe here, since mod security lets no mod write beside the program."""
    try:
        os.link(source.resolve(), target)
    except OSError:  # on another drive, or another user's
        shutil.copy(source, target)

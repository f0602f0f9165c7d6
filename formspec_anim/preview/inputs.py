"""Which files a picture depends on, and which files of a folder can be previewed."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base import filetypes
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.guard import real_path
from formspec_anim.media.folders import MEDIA_EXTENSIONS, OVERRIDES, ShallowFolder
from formspec_anim.preview.watch import walk

# A file with one of these endings may matter merely by appearing.
_SUPPORT = (*MEDIA_EXTENSIONS, OVERRIDES, ".json", ".toml", ".conf")


class Inputs(NamedTuple):
    """The files and folders that a picture depends on, as real paths."""

    files: frozenset[Path] = frozenset()
    folders: frozenset[Path] = frozenset()
    endings: tuple[str, ...] = _SUPPORT

    def plus(self, files: Iterable[Path] = (), trees: Iterable[Path] = ()) -> "Inputs":
        paths = {path for file in files for path in spellings(file)}
        folders = {path.parent for path in paths}
        for tree in trees:
            inside = [tree] if isinstance(tree, ShallowFolder) else dict(walk(tree))
            folders.update(map(real_path, inside))
        return self._replace(files=self.files | paths, folders=self.folders | folders)

    @staticmethod
    def may_matter(path: Path) -> bool:
        return not path.name.startswith(".") and path.name.endswith(_SUPPORT + filetypes.ENDINGS)

    def concern(self, path: Path) -> bool:
        if path in self.files or path in self.folders:
            return True
        if path.parent not in self.folders:  # it may be a folder above ours that has come back
            return any(path in folder.parents for folder in self.folders)
        return (
            not path.name.startswith(".")
            and (path.name.endswith(self.endings) or os.path.isdir(path))  # noqa: PTH112
        )


def spellings(file: Path) -> set[Path]:
    """Return the paths under which a change to a file is reported: the link and its target."""
    return {real_path(file.parent) / file.name, real_path(file)}


class Listing(NamedTuple):
    files: dict[str, Path]  # by the name that the page knows them by
    inputs: Inputs


def listing_of(root: Path) -> Listing:
    """List the files under a folder that can be previewed. The folder may be missing."""
    files: dict[str, Path] = {}
    folders = dict(walk(root))
    for folder, names in folders.items():
        if folder == root or not filetypes.holds_recorded_forms(folder):
            paths = filter(_is_form, (folder / name for name in names))
            files |= {path.relative_to(root).as_posix(): path for path in paths}
    return Listing(
        files, Inputs(folders=frozenset(map(real_path, folders)), endings=filetypes.ENDINGS)
    )


def _is_form(path: Path) -> bool:
    if not filetypes.kind_of(path).is_lua:
        return filetypes.ending_of(path) in filetypes.ENDINGS
    try:
        return filetypes.builds_a_form(read_bytes(path).decode(errors="replace"))
    except FormspecError:
        return False

"""A mod that has a file open in the editor, and what is kept of it between keystrokes."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from formspec_anim.base import limits
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.film.sketches import likely_reading, sketch_environment
from formspec_anim.form.form import Environment
from formspec_anim.lint.batch import Batch
from formspec_anim.lint.lua.mods import Mod, mods_of
from formspec_anim.lint.lua.reading import ModGroup
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.elements import ElementPattern, patterns_of
from formspec_anim.lua.reader.mod import Reading, read_mod
from formspec_anim.media.folders import walking_once
from formspec_anim.media.mods import is_game
from formspec_anim.project.config import Projects, options_for


def home_of_file(path: Path) -> Path:
    """The mod's folder, or the file itself if it is in no mod."""
    return mods_of([path])[0].folder or path


class OpenMod:
    """Lua files are read anew each time. For other changes on disk, make a new one."""

    def __init__(self, home: Path, opened: Sequence[Path], roots: Sequence[Path]) -> None:
        """A modpack or a game that the editor's `roots` hold brings its media, as for `check`."""
        self.home, self.edits = home, 0
        saved = [] if home in opened else files_under(home, [LUA])
        every = [*dict.fromkeys([*saved, *opened])]
        self.mod = next(each for each in mods_of(every) if home in (each.folder, *each.chosen))
        self._checked = Mod(self.mod.folder, Projects().without_excluded(self.mod.chosen))
        around = (each for each in home.parents if any(map(each.is_relative_to, roots)))
        packs = [*reversed([*around])]
        self._unsaved: dict[Path, bytes] = {}
        self._group = ModGroup(
            self.mod.chosen, [*filter(is_game, packs)][:1] or packs, self._unsaved
        )
        self._options = options_for(opened[0], {})

    def take(self, unsaved: Mapping[Path, bytes]) -> None:
        if unsaved != self._unsaved:
            for path, data in unsaved.items():
                limits.INPUT_BYTES.enforce(len(data), path.name)
            self._unsaved.clear()
            self._unsaved.update(unsaved)
            self.edits += 1
            for outdated in "_files", "reading", "likely_reading", "elements":
                vars(self).pop(outdated, None)

    def is_checked(self, path: Path) -> bool:
        return path in self._checked.chosen

    @walking_once()
    def check(self) -> Batch:
        batch = Batch({}, {})
        if self._checked.chosen:
            batch.check_mod(self._group, self._checked)
        return batch

    @cached_property
    def _files(self) -> list[LuaFile]:
        paths = (
            each for each in self.mod.chosen if each in self._unsaved or os.access(each, os.R_OK)
        )
        return [*map(self._group.file, paths)]

    @cached_property
    def reading(self) -> Reading:
        libraries = partial(self._group.libraries.of, self.mod.folder, self._options)
        return read_mod(self._files, self.mod.name, libraries=libraries)

    @cached_property
    def likely_reading(self) -> Reading:
        """It makes better pictures, but lacks what only shows with a mod that is not installed."""
        return likely_reading(self.mod, self._files, self._options, self._group.libraries)

    @cached_property
    def elements(self) -> list[ElementPattern]:
        patterns = (each for some in self.reading.templates for each in patterns_of(some))
        return [each for each in patterns if not each.is_gap]

    @cached_property
    def environment(self) -> Environment:
        """For pictures and textures: with the mod's dependencies and its game's look."""
        return sketch_environment(self.mod, self._options, self._group.libraries)

"""Checking and fixing the Lua files of one run by reading them."""

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.kept import KeptWork
from formspec_anim.form.form import Environment
from formspec_anim.lint.lua.dependencies import Libraries
from formspec_anim.lint.lua.fixes import Fixes
from formspec_anim.lint.lua.mod_check import ModCheck
from formspec_anim.lint.lua.mods import Mod, absent_media, media_folders, mods_of, needs_in
from formspec_anim.lint.lua.rule_runner import CheckedTexts
from formspec_anim.lint.report import fix_of
from formspec_anim.lint.run import LintOptions
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.libraries import LibraryMod
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.media.library import default_folders
from formspec_anim.media.scene.scene import Scene
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Pauses garbage collection, which only wastes time on the many objects that reading keeps."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class ModGroup:
    """The mods that are checked together, and so see each other's media.

    To read a mod again is quick: only the files and the forms that have changed are worked on.
    """

    def __init__(
        self, files: Iterable[Path], paths: Sequence[Path] = (), unsaved: Mapping[Path, bytes] = {}
    ) -> None:
        """`unsaved` has the contents to take for some files, in place of what is on disk."""
        self.mods, self._unsaved = mods_of(files), unsaved
        self._folders = media_folders(self.mods, paths)
        self.libraries = Libraries()
        self._files, self._texts = KeptWork[LuaFile](), CheckedTexts()
        self._environments: dict[Hashable, Environment] = {}
        self._needs: dict[Hashable, dict[str, set[str]]] = {}

    def environment(self, mod: Mod, options: Options) -> Environment:
        folders = self._folders if mod.folder else default_folders(mod.chosen[0])
        if (key := (*folders, repr(options))) not in self._environments:
            beneath = options.beneath or Scene()
            beneath = beneath._replace(media=(*folders, *beneath.media))
            self._environments[key] = environment_for(None, options._replace(beneath=beneath))
            if len((media := self._environments[key].client.media).folders) > 2:
                media.title = "any of the mods"
        return self._environments[key]

    def read(self, mod: Mod, options: Options, lint: LintOptions) -> "ReadMod":
        folders = self.environment(mod, options).client.media.folders
        if folders not in self._needs:
            self._needs[folders] = needs_in(folders)
        libraries = partial(self.libraries.of, mod.folder, options)
        self._files.next_round()
        self._texts.next_round()
        return ReadMod(mod, lint, self._needs[folders], self.file, libraries, self._texts)

    def file(self, path: Path) -> LuaFile:
        data = self._unsaved[path] if path in self._unsaved else read_bytes(path)
        return self._files.get((path, data), partial(LuaFile, path, data))


class ReadMod:
    def __init__(
        self,
        mod: Mod,
        lint: LintOptions,
        needs: dict[str, set[str]],
        file_at: Callable[[Path], LuaFile],
        libraries: Callable[[], list[LibraryMod]],
        kept: CheckedTexts,
    ) -> None:
        self.failures: list[FormspecError] = []
        self._chosen: dict[str, LuaFile] = {}
        self._check: ModCheck | None = None
        files, chosen = [], set(mod.chosen)
        for path in mod.files:
            try:
                files.append(file := file_at(path))
                if path in chosen:
                    self._chosen[str(path)] = file
            except FormspecError as error:
                self.failures += [error] * (path in chosen)
        with _without_collecting():
            reading = read_mod(files, name := mod.name, self._chosen.values(), libraries=libraries)
            self._fixes = Fixes(reading, partial(read_mod, name=name, libraries=libraries))
            if reading.templates or reading.broken:  # most mods of a game have neither
                may_lack = absent_media(name, needs)
                self._check = ModCheck(reading, lint, may_lack, mod.translations, self._fixes, kept)

    @property
    def count(self) -> int:
        """How many of the chosen files were read."""
        return len(self._chosen)

    def diagnostics(self, environment: Environment) -> list[Diagnostic]:
        found = self._check.diagnostics(environment) if self._check else []
        self.failures += self._check.failures if self._check else []
        chosen = (each for each in found if each.file in self._chosen)
        return sorted(chosen, key=lambda each: (each.file, each.offset))

    def fix(self, found: Sequence[Diagnostic]) -> int:
        """Makes the fixes of these diagnostics, and returns their number."""
        try:
            return self._fixes.save((each.file, fix_of(each)) for each in found if fix_of(each))
        except FormspecError as error:
            self.failures.append(error)
            return 0

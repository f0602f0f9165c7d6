"""All that the editor has open, and `check`'s verdict on it."""

import gc
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, LUA, STORY, ending_of
from formspec_anim.form.form import Environment
from formspec_anim.lint.batch import Batch
from formspec_anim.lint.lua.syntax_errors import syntax_errors
from formspec_anim.lint.run import LintOptions
from formspec_anim.lint.silencing import without_silenced
from formspec_anim.lsp.documents import OpenDocument, OpenDocuments, path_of
from formspec_anim.lsp.open_mod import OpenMod, home_of_file
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.mod import read_mod
from formspec_anim.lua.reader.survey import has_elements
from formspec_anim.paint.allocator import release_freed_memory
from formspec_anim.project.config import FILE_NAME, Projects, lint_settings_for, options_for
from formspec_anim.project.environment import environment_for

# Then a mod starts afresh, which frees what its fonts and media have gathered.
_MOST_EDITS = 50


class CheckResult(NamedTuple):
    """On a mod, or on a file that is in none."""

    found: dict[Path, list[Diagnostic]]
    failures: dict[Path, list[str]]  # why a file is not checked, or not in full


class EditorWorkspace:
    def __init__(self) -> None:
        self.documents = OpenDocuments()
        self.roots: list[Path] = []  # the editor's folders
        self.shows_pictures = True
        self._homes: dict[Path, Path] = {}
        self._mods: dict[Path, OpenMod] = {}

    def open(self, uri: str, text: str) -> OpenDocument | None:
        path = path_of(uri)
        if not path or (ending_of(path) not in (LUA, FORMSPEC, STORY) and path.name != FILE_NAME):
            return None
        self.documents[path] = document = OpenDocument(uri, path, text)
        self._homes.pop(path, None)
        mod = self._mods.get(home := self.home_of(document))
        if mod and path not in mod.mod.chosen:
            del self._mods[home]
        return document

    def close(self, document: OpenDocument) -> None:
        home = self.home_of(document)
        del self.documents[document.path], self._homes[document.path]
        if not self._documents_in(home) or not document.path.exists():
            self._mods.pop(home, None)

    def forget(self, changed: Sequence[Path]) -> None:
        """Drops what a change on disk may outdate. A mod's open Lua is not read from there."""
        self._mods = {
            home: mod
            for home, mod in self._mods.items()
            if changed
            and all(path in self.documents and path in mod.mod.chosen for path in changed)
        }
        self._homes.clear()

    def home_of(self, document: OpenDocument) -> Path:
        """What is checked as one: a Lua file's mod, or else the file."""
        if (path := document.path) not in self._homes:
            self._homes[path] = home_of_file(path) if document.is_lua else path
        return self._homes[path]

    def _documents_in(self, home: Path) -> list[OpenDocument]:
        return [each for each in self.documents.values() if self.home_of(each) == home]

    def mod_of(self, document: OpenDocument) -> OpenMod:
        home = self.home_of(document)
        opened = [each.path for each in self._documents_in(home)]
        if home in self._mods and self._mods[home].edits > _MOST_EDITS:
            del self._mods[home]
            gc.collect()
            release_freed_memory()
        if home not in self._mods:
            self._mods[home] = OpenMod(home, opened, self.roots)
        unsaved = self.documents.unsaved()
        self._mods[home].take({path: unsaved[path] for path in opened})
        return self._mods[home]

    def environment_of(self, document: OpenDocument) -> Environment:
        if document.is_lua:
            environment = self.mod_of(document).environment
        else:
            environment = environment_for(document.path, options_for(document.path, {}))
        environment.client.budget.renew()
        return environment

    def verdict_on(self, home: Path) -> CheckResult:
        if not (documents := self._documents_in(home)):
            return CheckResult({}, {})
        try:
            batch = self._checked(documents[0])
            found, failures = batch.found, [*batch.failures]
            found += (fault for each in documents for fault in self._half_typed(each))
        except FormspecError as error:
            found, failures = [], [str(error)]
        by_file: dict[Path, list[Diagnostic]] = {}
        for each in found:
            path = Path(each.file) if documents[0].is_lua else home
            if each.code != "lua-syntax" or _has_forms(path, each._text):
                by_file.setdefault(path, []).append(each)
        told = (each for each in documents if not each.is_lua or _has_forms(each.path, each.text))
        return CheckResult(by_file, {each.path: failures for each in told} if failures else {})

    def _checked(self, document: OpenDocument) -> Batch:
        if document.is_lua:
            return self.mod_of(document).check()
        batch = Batch({}, {})
        if document.path.name == FILE_NAME:
            lint = LintOptions(**lint_settings_for(document.path))
            _ = lint.codes, lint.minor  # these raise for an unknown rule or client
        elif Projects().without_excluded([document.path]):
            batch.check_text(document.text.encode(), document.path, fixes=True)
        return batch

    def _half_typed(self, document: OpenDocument) -> Iterator[Diagnostic]:
        """The syntax error of a text for which an earlier one has stood in."""
        if not document.is_half_typed or not self.mod_of(document).is_checked(document.path):
            return
        if "lua-syntax" in LintOptions(**lint_settings_for(document.path)).codes:
            files = [LuaFile(document.path, document.text.encode())]
            faults = syntax_errors(read_mod(files, "", files))
            yield from without_silenced(each.diagnostic() for each in faults)


def _has_forms(path: Path, lua: str) -> bool:
    """Other files are left to a language server for Lua."""
    return has_elements(LuaFile(path, lua.encode()))

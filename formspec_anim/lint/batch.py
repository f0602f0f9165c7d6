"""One run of `check`: files and folders to their diagnostics."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from formspec_anim.base.diagnostics import Diagnostic, merge_repeats
from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.base.files import decode
from formspec_anim.base.filetypes import ENDINGS, files_under, kind_of
from formspec_anim.base.guard import require_named
from formspec_anim.base.source import Source
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.checks import check_input, check_source, check_steps, check_unplayed
from formspec_anim.lint.players import ALL, for_each_player, languages_of
from formspec_anim.lint.repeats import same_mistake, same_place
from formspec_anim.lint.report import fix_of
from formspec_anim.lint.run import LintOptions
from formspec_anim.lint.silencing import without_silenced
from formspec_anim.media.folders import walking_once
from formspec_anim.project.config import Projects
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import STDIN, plain_form, read_standard_input
from formspec_anim.syntax.pasted import is_program

if TYPE_CHECKING:
    from formspec_anim.lint.lua.mods import Mod
    from formspec_anim.lint.lua.reading import ModGroup
    from formspec_anim.media.library import Media


@dataclass
class Batch:
    given: Mapping[str, Any]  # options, over those of each file's project
    rules: Mapping[str, Any]  # the same of `select`, `ignore` and `client`
    windows: Sequence[str] = ()
    languages: Sequence[str] = ()
    fix: bool = False
    awkward_text: bool = False
    run: bool = True  # a Lua file that is named is run, if it can be, and a story is played
    play_stories: bool = False  # also those that are only found in a folder
    stdin_name: Path | None = None  # the file that standard input is checked as

    found: list[Diagnostic] = field(default_factory=list)
    checked: int = 0
    fixed: int = 0
    # One unusable file does not hide the faults of the others.
    failures: dict[str, FormspecError] = field(default_factory=dict)
    notes: dict[str, FormspecError | None] = field(default_factory=dict)  # with their causes
    _projects: Projects = field(default_factory=Projects)
    _named: Sequence[Path] = ()  # `fix` changes nothing outside these

    def diagnostics_of(self, path: Path) -> list[Diagnostic]:
        """Checks one file or folder, and raises the first failure."""
        self.check(self.files_of([path]), [path])
        for error in self.failures.values():
            raise error
        return self.found

    def files_of(self, paths: Sequence[Path]) -> list[Path]:
        files: list[Path] = []
        for path in paths:
            with self._noting():
                files += self._projects.without_excluded(self._files_at(path))
        return list(dict.fromkeys(files))

    @walking_once()
    def check(self, files: Sequence[Path], paths: Sequence[Path]) -> None:
        """Checks `files`, which were found at the `paths` that the user has named."""
        self._named = [path for path in paths if path != STDIN]
        if lua := [file for file in files if kind_of(file).is_lua]:
            from formspec_anim.lint.lua.reading import ModGroup

            group = ModGroup(lua, paths)
            for mod in group.mods:
                with self._noting():
                    to_run = [file for file in mod.chosen if self.run and file in paths]
                    self.check_mod(group, mod, to_run, fix=self.fix)
        # Stories come last, so that they see their forms fixed and need not repeat their faults.
        for file in sorted(files, key=lambda file: kind_of(file).is_story):
            if not kind_of(file).is_lua:
                with self._noting():
                    if file == STDIN:
                        name = self.stdin_name
                        self.check_text(read_standard_input(), name, fixes=name is not None)
                    else:
                        self._check_file(file, self.play_stories or (self.run and file in paths))

    def play(self, path: Path, steps: int, progress: Callable[[int], None]) -> None:
        """Adds what playing the mod at `path` finds."""
        from formspec_anim.lint.play.run import merged, play_mod

        def check(options: Options) -> list[Diagnostic]:
            found, summary = play_mod(path, options, lint, steps, progress)
            self.notes[summary] = None
            return found

        with self._noting():
            options, lint = self._settings(path if kind_of(path).is_lua else path / "init.lua")
            languages = [each for each in self.languages if each != ALL]
            found = without_silenced(for_each_player(check, options, self.windows, languages))
            kept = set(self._projects.without_excluded([Path(each.file) for each in found]))
            self.found = merged(self.found, [each for each in found if Path(each.file) in kept])

    def _files_at(self, path: Path) -> list[Path]:
        if path == STDIN or not os.path.isdir(path):  # noqa: PTH112  # never raises
            return [path]
        before = len(self.failures)
        if (
            not (found := files_under(path, ENDINGS, on_error=self._unreadable))
            and len(self.failures) == before
        ):
            raise FormspecError(f"{path} holds no {' or '.join(ENDINGS)} file")
        return found

    def _unreadable(self, error: OSError) -> None:
        if self._projects.without_excluded([Path(error.filename)]):
            self._fail(FormspecError(f"cannot read {error.filename}: {error.strerror}"))

    def _fail(self, *errors: FormspecError) -> None:
        self.failures.update((str(error), error) for error in errors)

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except FormspecError as error:
            self._fail(error)

    def _settings(self, file: Path) -> tuple[Options, LintOptions]:
        options, settings = self._projects.settings_for(file, self.given)
        return options, LintOptions(**{**settings, **self.rules})

    def _languages(self, options: Options, media: Media) -> list[str]:
        given = self.languages or [*filter(None, [options.language])]
        translated = media.languages() if given else []
        languages = languages_of(given, translated)
        for code in set(given) - {ALL, "en", *translated}:
            self.notes[f"nothing is translated to `{code}`: no media folder has a file for it"] = (
                None
            )
        return languages

    def _for_each_player(
        self, check: Callable[[Options], list[Diagnostic]], file: Path, options: Options
    ) -> list[Diagnostic]:
        languages = []
        if self.languages or options.language:
            languages = self._languages(options, environment_for(file, options).client.media)
        return for_each_player(check, options, self.windows, languages)

    def _in_file(self, file: Path, options: Options, lint: LintOptions) -> list[Diagnostic]:
        check = partial(check_input, file, lint=lint, awkward_text=self.awkward_text)
        return self._for_each_player(check, file, options)

    def check_text(self, data: bytes, named: Path | None, *, fixes: bool = False) -> None:
        """Checks what is not saved, as the file `named`. Nothing is run, played or written."""
        is_text = named is None or kind_of(named).is_form or kind_of(named).is_story
        text = decode(data, "<stdin>") if is_text else None
        if text is not None and named and kind_of(named).is_story:
            self.found += check_steps(Source(text, str(named), named), self._settings(named)[1])
            self.checked += 1
        elif text is not None and (named or not is_program(text)):
            options, lint = self._settings(named or STDIN)
            source = plain_form(Source(text, str(named or "<stdin>"), named))
            check = partial(check_source, source, lint=lint._replace(fixes=fixes))
            self.found += self._for_each_player(check, named or STDIN, options)
            self.checked += 1
        elif named is None or kind_of(named).is_lua:
            from formspec_anim.lint.lua.mods import UNNAMED
            from formspec_anim.lint.lua.reading import ModGroup

            group = ModGroup([file := named or UNNAMED], unsaved={file: data})
            self.check_mod(group, group.mods[0], fixes=fixes)
        else:
            raise FormspecError(f"a {named.suffix} file cannot be checked on standard input")

    def _may_fix(self, file: Path) -> bool:
        try:
            require_named(file, self._named)
        except FormspecError as error:
            self.notes[str(error)] = None
            return False
        return True

    def _check_file(self, file: Path, may_play: bool) -> None:
        (options, lint), kind = self._settings(file), kind_of(file)
        if self.fix and kind.is_form and self._may_fix(file):
            from formspec_anim.lint.fixing import fix_file

            self.fixed += fix_file(file, options, lint)
        fresh = check_unplayed(file, lint) if kind.is_story and not may_play else None
        if fresh is None:
            fresh = self._in_file(file, options, lint)
        else:
            self.notes["stories that need the server are only read; --play also plays them"] = None
        if kind.is_story:
            reported = set(map(same_place, self.found))
            fresh = [each for each in without_silenced(fresh) if same_place(each) not in reported]
        self.found += fresh
        self.checked += 1

    def check_mod(
        self,
        group: ModGroup,
        mod: Mod,
        to_run: Sequence[Path] = (),
        *,
        fixes: bool = True,
        fix: bool = False,
    ) -> None:
        """With `fixes`, diagnostics offer them. With `fix`, they are made first."""
        options, lint = self._settings(mod.chosen[0])
        lint = lint._replace(fixes=fixes)
        environment = group.environment(mod, options)
        languages = self._languages(options, environment.client.media)
        read = group.read(mod, options, lint)
        if fix:
            fixable = filter(fix_of, without_silenced(read.diagnostics(environment)))
            fixed = read.fix([each for each in fixable if self._may_fix(Path(each.file))])
            self.fixed += fixed
            self._fail(*read.failures)
            read = group.read(mod, options, lint) if fixed else read
        found = for_each_player(
            lambda own: read.diagnostics(group.environment(mod, own)),
            options,
            self.windows,
            languages,
        )
        self._fail(*read.failures)
        ran_all: list[Diagnostic] = []
        broken = {each.file for each in found if each.code == "lua-syntax"}
        for file in (file for file in to_run if str(file) not in broken):
            if (ran := self._ran(file, options, lint)) is not None:
                # Reading adds the kinds of fault that the run missed, unless one call is meant.
                met = set(RULES) if options.call else {each.code for each in ran}
                found = [each for each in found if each.file != str(file) or each.code not in met]
                ran_all += ran
        self.found += merge_repeats(without_silenced(ran_all + found), same_mistake, count=True)
        self.checked += read.count

    def _ran(self, file: Path, options: Options, lint: LintOptions) -> list[Diagnostic] | None:
        """Runs a Lua file, or gives None. That is a failure, unless the game has what it lacks."""
        from formspec_anim.lua.sandbox.errors import CodeError

        try:
            return self._in_file(file, options, lint)
        except FormspecError as error:
            if options.call or options.args or not os.path.isfile(file):  # noqa: PTH113
                raise
            if isinstance(error, CodeError | LimitError):
                self._fail(error)
            else:
                self.notes[f"{file} is only read, since it cannot be run: {error}"] = error
            return None

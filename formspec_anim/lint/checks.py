"""Any input to its diagnostics: a string, a form's file, a Lua file, a recording or a story."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.base.diagnostics import Diagnostic, locate, same_words
from formspec_anim.base.filetypes import kind_of
from formspec_anim.base.source import Source
from formspec_anim.form.form import lay_out
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.load import load
from formspec_anim.playing.capture.origin import with_captured_origin
from formspec_anim.project.environment import client_settings, environment_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import read_source

if TYPE_CHECKING:
    from formspec_anim.playing.story.story_run import StoryRun


def check_input(
    given: str | Path, options: Options, lint: LintOptions, *, awkward_text: bool = False
) -> list[Diagnostic]:
    options = options._replace(checked_client=lint.client)
    found = check_loaded(load(given, options), lint)
    if awkward_text and kind_of(given).is_lua and "missing-escape" in lint.codes:
        found += _escapes(Path(given), options)
    return found


def check_loaded(loaded: Forms | StoryRun, lint: LintOptions) -> list[Diagnostic]:
    return _check_forms([loaded], lint) if isinstance(loaded, Forms) else check_story(loaded, lint)


def check_source(source: Source, options: Options, lint: LintOptions) -> list[Diagnostic]:
    """The faults of a form that is already read."""
    environment = environment_for(source.file, options._replace(checked_client=lint.client))
    return _check_forms([Forms([TimedForm(source, environment)], plain=True)], lint)


def check_story(run: StoryRun, lint: LintOptions) -> list[Diagnostic]:
    """The script's faults, and then those of the forms that it shows."""
    codes = lint.codes
    own = [each for each in run.diagnostics if each.code in codes]
    return own + _check_forms(run.shown, lint._replace(fixes=False))


def check_unplayed(story: Path, lint: LintOptions) -> list[Diagnostic] | None:
    """The faults that show without a server. None if the story needs no server."""
    from formspec_anim.playing.story.script import needs_server, read_steps

    source = read_source(story)
    return check_steps(source, lint) if needs_server(read_steps(source.text)[0]) else None


def check_steps(story: Source, lint: LintOptions) -> list[Diagnostic]:
    """The faults in how a story's steps are written."""
    from formspec_anim.playing.story.script import read_steps

    return [each for each in locate(read_steps(story.text)[1], story) if each.code in lint.codes]


def _check_forms(files: Iterable[Forms], lint: LintOptions) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    checked: set[tuple[Path | None, str]] = set()
    for forms, animated, plain, _ in files:
        reported: set[Hashable] = set()
        for source, environment, _duration in forms:
            if (source.file, source.text) not in checked:
                checked.add((source.file, source.text))
                source = with_captured_origin(source, environment.scene)
                fixes = lint.fixes and plain and not (source.pasted or source.origin)
                fresh = diagnose(lay_out(source, environment), lint._replace(fixes=fixes))
                found += [each for each in fresh if same_words(each) not in reported]
                if animated:  # its frames repeat one mistake
                    reported.update(map(same_words, fresh))
    return found


def _escapes(path: Path, options: Options) -> list[Diagnostic]:
    from formspec_anim.lua.sandbox.escape_probe import missing_escapes
    from formspec_anim.playing.recorded import lua_source

    probed = missing_escapes(path, options.call, options.args, client_settings(options))
    return [each for sent, fault in probed for each in locate([fault], lua_source(sent, "", path))]

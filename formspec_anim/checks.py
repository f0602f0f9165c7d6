"""Any input to its diagnostics: a string, a form's file, a Lua file, a recording or a story."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.endings import LUA, STORY, WITH_TAKES, ending_of
from formspec_anim.lint.origins import at_origin
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.pipeline.diagnostics import Diagnostic, locate
from formspec_anim.pipeline.form import lay_out
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import setting_for
from formspec_anim.pipeline.source import Source, read_source

if TYPE_CHECKING:
    from formspec_anim.pipeline.shots import Takes
    from formspec_anim.story.director import Acted


def check_input(
    given: str | Path, options: Options, lint: LintOptions, *, awkward_text: bool = False
) -> list[Diagnostic]:
    """A string is a formspec, and a path is a file whose ending says what it holds."""
    ending = ending_of(given)
    if isinstance(given, Path) and ending == STORY:
        from formspec_anim.story.director import rehearse

        return check_story(rehearse(given, options), lint)
    if isinstance(given, Path) and ending in WITH_TAKES:
        from formspec_anim.pipeline.shots import takes_of

        found = _check_takes([takes_of(given, options)], lint)
        probed = awkward_text and ending == LUA and "missing-escape" in lint.codes
        return found + (_escapes(given, options) if probed else [])
    source = read_source(given) if isinstance(given, Path) else Source(given)
    lint = lint._replace(fixes=lint.fixes and not source.pasted)
    return diagnose(lay_out(source, setting_for(source.file, options)), lint)


def check_story(acted: Acted, lint: LintOptions) -> list[Diagnostic]:
    """The script's faults, and then those of the forms that it shows."""
    codes = lint.codes
    own = [each for each in acted.diagnostics if each.code in codes]
    return own + _check_takes(acted.shown, lint)


def _check_takes(files: Iterable[Takes], lint: LintOptions) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    checked: set[tuple[Path | None, str]] = set()
    for takes, animated, *_ in files:
        told: set[tuple[str, str]] = set()
        for source, setting, *_ in takes:
            if (source.file, source.text) not in checked:
                checked.add((source.file, source.text))
                fresh = at_origin(
                    diagnose(lay_out(source, setting), lint._replace(fixes=False)), source
                )
                found += [each for each in fresh if (each.code, each.message) not in told]
                if animated:  # its frames repeat one mistake
                    told |= {(each.code, each.message) for each in fresh}
    return found


def _escapes(path: Path, options: Options) -> list[Diagnostic]:
    from formspec_anim.lua.awkward import missing_escapes
    from formspec_anim.pipeline.shots import source_of

    found = []
    for shot, finding in missing_escapes(path, options.call, options.args):
        source = source_of(shot, str(path), path)
        found += at_origin(locate([finding], source), source)
    return found

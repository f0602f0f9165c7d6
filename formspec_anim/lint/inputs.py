"""Checking whatever holds forms: a string, a file, a folder, a Lua file or a recording."""

import os
from pathlib import Path

from formspec_anim.errors import FormspecError
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.pipeline.diagnostics import Diagnostic, locate
from formspec_anim.pipeline.form import lay_out
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import setting_for
from formspec_anim.pipeline.source import Source, read_source

# Not .lua: most of a mod's Lua files are no forms, and checking one runs it.
_IN_FOLDERS = (".formspec", ".recording")


def forms_under(folder: Path) -> list[Path]:
    """Hidden files and folders are left out."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        forms = (name for name in names if name.lower().endswith(_IN_FOLDERS) and name[0] != ".")
        found += [Path(parent, name) for name in forms]
    return sorted(found)


def holds_takes(path: Path) -> bool:
    """Whether its forms come of running or replaying it, and are not its text."""
    return path.suffix.lower() in (".lua", ".recording")


def check_input(
    given: str | Path, options: Options, lint: LintOptions, *, awkward_text: bool = False
) -> list[Diagnostic]:
    """A string is a formspec, and a path is a file whose ending says what it holds."""
    if isinstance(given, Path) and holds_takes(given):
        probed = awkward_text and given.suffix.lower() == ".lua" and "missing-escape" in lint.codes
        return _check_takes(given, options, lint) + (_escapes(given, options) if probed else [])
    if isinstance(given, Path) and given.suffix.lower() == ".story":
        raise FormspecError(f"{given} is a story, which `render` checks; give `check` its forms")
    source = read_source(given) if isinstance(given, Path) else Source(given)
    lint = lint._replace(fixes=lint.fixes and not source.pasted)
    return diagnose(lay_out(source, setting_for(source.file, options)), lint)


def _check_takes(path: Path, options: Options, lint: LintOptions) -> list[Diagnostic]:
    from formspec_anim.pipeline.shots import takes_of

    takes, animated, *_ = takes_of(path, options)
    found: list[Diagnostic] = []
    texts: set[str] = set()
    told: set[tuple[str, str]] = set()
    for take in takes:
        if take.source.text not in texts:
            texts.add(take.source.text)
            fresh = diagnose(lay_out(take.source, take.setting), lint._replace(fixes=False))
            found += [each for each in fresh if (each.code, each.message) not in told]
            if animated:  # its frames repeat one mistake
                told |= {(each.code, each.message) for each in fresh}
    return found


def _escapes(path: Path, options: Options) -> list[Diagnostic]:
    from formspec_anim.lua.awkward import missing_escapes

    found = []
    for shot, finding in missing_escapes(path, options.call, options.args):
        sent = f" (in the form sent at {shot.origin})" if shot.origin else ""
        finding = finding._replace(message=finding.message + sent)
        found += locate([finding], Source(shot.formspec, str(path), path))
    return found

"""Making the certain fixes in a file."""

from pathlib import Path

from formspec_anim.base.edits import edited
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import FORMSPEC, ending_of
from formspec_anim.base.source import Source
from formspec_anim.form.elements.registry import SHAPES
from formspec_anim.form.form import lay_out
from formspec_anim.lint.report import fix_of
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.lint.safe_fixes import edits_of
from formspec_anim.playing.capture.origin import with_captured_origin
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import read_source, write_source
from formspec_anim.syntax.parser import parse_nodes


def fix_file(path: Path, options: Options, lint: LintOptions) -> int:
    """Makes the fixes that `check` promises, and returns their number."""
    if (source := read_source(path)).pasted:
        return 0
    environment = environment_for(path, options)
    if with_captured_origin(source, environment.scene).origin:  # the fault is in its Lua
        return 0
    found = diagnose(lay_out(source, environment), lint)
    if fixes := list(filter(None, map(fix_of, found))):
        write_form(source, edited(source.text, edits_of(fixes)))
    return len(fixes)


def write_form(source: Source, text: str) -> None:
    """Writes a form back, but refuses another kind of file, such as a README that `*` matched."""
    named = source.file is not None and ending_of(source.file) == FORMSPEC
    if not named and not any(node.name in SHAPES for node in parse_nodes(source.text)[:1]):
        raise FormspecError(f"{source.name} was not changed: it does not start as a formspec does")
    write_source(source, text)

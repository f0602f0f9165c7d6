"""Making the certain mends in a file."""

from pathlib import Path

from formspec_anim.lint.edits import compatible, edited
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.pipeline.form import lay_out
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import setting_for
from formspec_anim.pipeline.source import read_source, write_source

# Mends that touch each other are made one after the other.
_MOST_PASSES = 10


def fix_file(path: Path, options: Options, lint: LintOptions) -> int:
    """Returns the number of faults mended."""
    source, setting, count = read_source(path), setting_for(path, options), 0
    for _ in range(0 if source.pasted else _MOST_PASSES):
        found = diagnose(lay_out(source, setting), lint)
        fixes = [each._finding.fix for each in found if each._finding and each._finding.fix]
        if not (edits := compatible(fixes)):
            break
        count += sum(map(set(edits).issuperset, fixes))
        source = source._replace(text=edited(source.text, edits))
    if count:
        write_source(source, source.text)
    return count

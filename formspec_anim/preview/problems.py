"""The page's list of diagnostics."""

from bisect import bisect_right
from collections.abc import Iterable
from pathlib import PurePath

from formspec_anim.base.diagnostics import Diagnostic, locate, visible
from formspec_anim.form.form import LaidOutForm, lay_out
from formspec_anim.form.layout.display import Display, media_findings
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import Json
from formspec_anim.project.forms import Forms

_MOST_DIAGNOSTICS = 500
_MOST_FORMS = 30  # of an animation's, spread over its length
_WORST_FIRST = ("error", "warning", "note")


def of_form(form: LaidOutForm, shown: Display, lint: LintOptions) -> list[Json]:
    """List what `check` finds, and what only drawing finds, such as an unreadable texture."""
    found = diagnose(form, lint)
    starts = [element.node.start for element in listed(form)]

    def element(each: Diagnostic) -> int | None:
        in_prepend = each._finding is not None and each._finding.span.end == 0
        return max(bisect_right(starts, each.offset) - 1, 0) if starts and not in_prepend else None

    reported = {(each.code, element(each)) for each in found}
    faulty = {element(each) for each in found if each.severity == "error"}
    found += [
        each
        for each in locate(media_findings(shown), form.source)
        if each.code in lint.codes and not each.code.startswith("missing-")
        if (each.code, element(each)) not in reported and element(each) not in faulty
    ]
    return [_entry(each) | {"element": element(each)} for each in found]


def of_other_forms(loaded: Forms, shown: int, lint: LintOptions) -> list[Json]:
    """List the problems of the forms that are not shown. `take` says which form has each."""
    stride = -(-len(loaded.forms) // _MOST_FORMS) if loaded.animated else 1
    return [
        _entry(each) | ({} if loaded.animated else {"take": index})
        for index in range(0, len(loaded.forms), stride)
        if index != shown
        for each in diagnose(lay_out(*loaded.forms[index][:2]), lint)
    ]


def of_story(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    return ordered(map(_entry, diagnostics))


def ordered(own: Iterable[Json], others: Iterable[Json] = ()) -> list[Json]:
    """Sort the problems, worst first, and drop those that another form only repeats."""
    entries = list(own)
    reported = {(each["code"], each["message"]) for each in entries}
    for each in others:
        if (key := (each["code"], each["message"])) not in reported:
            reported.add(key)
            entries.append(each)
    entries.sort(key=lambda each: _WORST_FIRST.index(each["severity"]))
    return entries[:_MOST_DIAGNOSTICS]


def _entry(each: Diagnostic) -> Json:
    return {
        "severity": each.severity,
        "code": each.code,
        "message": visible(each.message),
        "help": visible(each.help),
        "file": PurePath(each.file).name,
        "line": each.line,
        "column": each.column,
        "element": None,
    }

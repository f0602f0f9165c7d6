"""Checks one mod's Lua."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from formspec_anim.base.diagnostics import Diagnostic, merge_repeats
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Severity, Span
from formspec_anim.form.form import Environment
from formspec_anim.lint.catalog import RULES, TUNED_BY_EYE
from formspec_anim.lint.lua.checked_forms import CheckedForms
from formspec_anim.lint.lua.controls import Controls
from formspec_anim.lint.lua.fixes import help_in_lua, in_literals
from formspec_anim.lint.lua.forms import ReadForm, forms_of
from formspec_anim.lint.lua.found import LuaFinding, found_at
from formspec_anim.lint.lua.needs import STRUCTURAL, need_of
from formspec_anim.lint.lua.rule_runner import RuleRunner
from formspec_anim.lint.lua.unescaped import Escapes
from formspec_anim.lint.run import LintOptions
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Spot

_MISSING_MEDIA = "missing-texture", "missing-mesh", "missing-frame"
# Tests spell forms that are never shown, and wrong ones on purpose.
_TESTS = re.compile(r"(?:^|[/._])(?:unit_?)?(?:test|spec)s?(?:/[^/]*|_\w+)?\.lua$")


class ModCheck:
    def __init__(self, reading: Reading, lint: LintOptions, may_lack: Callable[[str], bool]):
        """`may_lack` tells the names of media that a mod which is not available may bring."""
        self._reading, self._may_lack = reading, may_lack
        self._codes, self._forms = lint.codes, forms_of(reading)
        self._runner = RuleRunner(self._forms, lint)

    def diagnostics(self, environment: Environment) -> list[Diagnostic]:
        found = [*self._own, *self._in_forms(environment)]
        found.sort(key=lambda each: each.finding.severity != "error")
        wanted = (each.diagnostic() for each in found if each.finding.code in self._codes)
        return merge_repeats(wanted, lambda each: (each.file, each.offset, each.code))

    @property
    def failures(self) -> list[FormspecError]:
        """The forms that could not be checked whole, so far."""
        return list(self._runner.failures.values())

    @cached_property
    def _own(self) -> list[LuaFinding]:
        reading, controls = self._reading, Controls(self._reading)
        found = [*Escapes(reading, controls).missing_in(each.filled for each in self._forms)]
        found += controls.translated_dropdowns()
        # A file that cannot be read may have any element.
        found += _syntax_errors(reading) if reading.broken else controls.unknown_fields()
        return found

    def _in_forms(self, environment: Environment) -> Iterator[LuaFinding]:
        checked = [(form, list(self._findings_in(form, environment))) for form in self._forms]
        others = CheckedForms(checked)
        for (form, *_), findings in checked:
            for finding in findings:
                if others.is_doubtful(finding, form):
                    continue
                spot = form.spot_of(_blamed(finding))
                fix = in_literals(form, finding.fix, spot)
                if fix and not others.suits_all(fix, spot):
                    fix = ()
                advice = help_in_lua(form, finding)
                finding = finding._replace(span=Span(spot.start, spot.end), help=advice, fix=fix)
                if not form.is_sent and _TESTS.search(spot.file.path.as_posix()):
                    severity: Severity = "warning" if finding.severity == "error" else "note"
                    finding = finding._replace(severity=severity, fix=())
                yield LuaFinding(spot.file, finding)

    def _findings_in(self, form: ReadForm, environment: Environment) -> Iterator[Finding]:
        filled = form.filled
        for finding in self._runner.findings(form, environment):
            code, span = finding.code, finding.span
            is_of_element = need_of(code) == "element" and RULES[code].category in (
                "meaning",
                "animation",
            )
            around = filled.element_at(span.start) if is_of_element else span
            if code not in STRUCTURAL and filled.parameters_in(around):
                continue
            if code in _MISSING_MEDIA:
                if self._may_lack(filled.text[span.start : span.end]):
                    continue
                if len(folders := environment.client.media.folders) > 2:
                    searched = ", ".join(map(str, folders))
                    message = finding.message.replace(searched, "any of the mods")
                    finding = finding._replace(message=message)
            yield finding._replace(severity="note") if code in TUNED_BY_EYE else finding


def _blamed(finding: Finding) -> Span:
    """The span to report. A missing `]` is where its element ends, not where the next starts."""
    if finding.code == "missing-bracket" and finding.name:  # of the element that it swallows
        return Span(finding.span.start - 1, finding.span.start)
    return finding.span


def _syntax_errors(reading: Reading) -> Iterator[LuaFinding]:
    # Some mods have a dialect of their own, which they turn into Lua as they load.
    loads = any(re.search(r"\bloadstring\b", file.text) for file in reading.files)
    for tree in reading.broken:
        if tree.file.is_wide:
            message = "this file is saved as UTF-16 or UTF-32, so the mod does not load"
            yield found_at(Spot(tree.file, 0, 0), "lua-syntax", message, "save it as UTF-8")
            continue
        spot, missing = tree.error() or (Spot(tree.file, 0, 0), "")
        if loads and re.search(r"\w ?(?:[-+*/&|]= |\+\+)", tree.file.text):
            yield found_at(
                spot, "lua-syntax", "this is not plain Lua, so the file is skipped", "", "note"
            )
            continue
        what = (
            f"`{missing}` is missing here"
            if missing
            else "Lua cannot read the code here or shortly before"
        )
        yield found_at(spot, "lua-syntax", f"{what}, so the mod does not load")

"""Checks one mod's Lua."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

from formspec_anim.base.diagnostics import Diagnostic, merge_repeats
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Finding, Severity, Span
from formspec_anim.form.form import Environment
from formspec_anim.lint.catalog import RULES, TUNED_BY_EYE
from formspec_anim.lint.lua.branches import identity_of
from formspec_anim.lint.lua.checked_forms import CheckedForms
from formspec_anim.lint.lua.controls import Controls, names_in
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.fixes import Fixes, LuaFix, help_in_lua, in_literals
from formspec_anim.lint.lua.forms import ReadForm, forms_of
from formspec_anim.lint.lua.found import LuaFinding
from formspec_anim.lint.lua.needs import STRUCTURAL, need_of
from formspec_anim.lint.lua.rule_runner import CheckedTexts, RuleRunner
from formspec_anim.lint.lua.syntax_errors import syntax_errors
from formspec_anim.lint.lua.translations import translation_faults
from formspec_anim.lint.lua.unescaped import Escapes
from formspec_anim.lint.lua.unhandled import unhandled_buttons
from formspec_anim.lint.run import LintOptions
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.reader.elements import ElementPattern, patterns_of
from formspec_anim.lua.reader.mod import Reading
from formspec_anim.lua.template import Template

_MISSING_MEDIA = "missing-texture", "missing-mesh", "missing-frame"
# Tests spell forms that are never shown, and wrong ones on purpose.
_TESTS = re.compile(r"(?:^|[/._])(?:unit_?)?(?:test|spec)s?(?:/[^/]*|_\w+)?\.lua$")


class ModCheck:
    def __init__(
        self,
        reading: Reading,
        lint: LintOptions,
        may_lack: Callable[[str], bool],
        translations: Callable[[], Sequence[str]],
        fixes: Fixes,
        kept: CheckedTexts,
    ):
        """`may_lack` tells the names of media that a mod which is not available may bring."""
        self._reading, self._may_lack, self._translations = reading, may_lack, translations
        self._codes, self._forms = lint.codes, forms_of(reading)
        self._runner = RuleRunner(self._forms, lint, kept)
        self._fixes = fixes

    def diagnostics(self, environment: Environment) -> list[Diagnostic]:
        in_forms, found = list(self._in_forms(environment)), [*self._own]
        proved = self._fixes.proved(fix for _, fix in in_forms)
        for (file, finding), fix in in_forms:
            found.append(LuaFinding(file, finding._replace(fix=proved.get(fix, ()))))
        found.sort(key=lambda each: each.finding.severity != "error")
        wanted = (each.diagnostic() for each in found if each.finding.code in self._codes)
        return merge_repeats(wanted, lambda each: (each.file, each.offset, each.code))

    @property
    def failures(self) -> list[FormspecError]:
        """The forms that could not be checked whole, so far."""
        return list(self._runner.failures.values())

    @cached_property
    def _patterns(self) -> dict[Template, list[ElementPattern]]:
        return {template: patterns_of(template) for template in self._reading.templates}

    @cached_property
    def _names_beside(self) -> dict[tuple[LuaFile, int], list[set[str]]]:
        """By the start of an element, the names in each template that has it."""
        beside = defaultdict(list)
        for elements in self._patterns.values():
            names = {name for each in elements for _, name, _ in names_in(each.text)}
            for each in elements:
                beside[each.pieces[0].spot[:2]].append(names)
        return beside

    def _is_bound_at_times(self, form: FilledForm, name: Span) -> bool:
        """Whether a tooltip or a style is for an element that only some branches have."""
        start = form.spot_of(form.element_at(name.start))[:2]
        word = form.text[name.start : name.end]
        return any(word in names for names in self._names_beside.get(start, ()))

    @cached_property
    def _own(self) -> list[LuaFinding]:
        reading = self._reading
        patterns = self._patterns
        elements = [
            *{_identity(each): each for some in patterns.values() for each in some}.values()
        ]
        controls = Controls(reading, elements)
        found = [*Escapes(reading, controls).missing_in(each.filled for each in self._forms)]
        found += controls.translated_dropdowns()
        own = [each for each in elements if each.pieces[0].spot.file in reading.files]
        found += translation_faults(own, reading.name, self._translations)
        if reading.broken:  # a file that cannot be read may have any element, or any handler
            return [*found, *syntax_errors(reading)]
        return [*found, *controls.unknown_fields(), *unhandled_buttons(reading, patterns)]

    def _in_forms(self, environment: Environment) -> Iterator[tuple[LuaFinding, LuaFix]]:
        checked = [(form, list(self._findings_in(form, environment))) for form in self._forms]
        others = CheckedForms(checked)
        for (form, *_), findings in checked:
            for finding in findings:
                if others.is_doubtful(finding, form):
                    continue
                spot = form.spot_of(_blamed(finding))
                if finding.other and spot.file not in self._reading.files:  # it is a library's
                    spot = form.spot_of(finding.other)
                fix = in_literals(form, finding.fix, spot.file)
                if fix and not others.suits_all(fix):
                    fix = ()
                advice = help_in_lua(form, finding)
                finding = finding._replace(span=Span(spot.start, spot.end), help=advice)
                if not form.is_sent and _TESTS.search(spot.file.path.as_posix()):
                    severity: Severity = "warning" if finding.severity == "error" else "note"
                    finding, fix = finding._replace(severity=severity), ()
                yield LuaFinding(spot.file, finding), fix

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
            if code == "unbound-name" and self._is_bound_at_times(filled, span):
                continue
            if code in _MISSING_MEDIA and self._may_lack(filled.text[span.start : span.end]):
                continue
            yield finding._replace(severity="note") if code in TUNED_BY_EYE else finding


def _identity(element: ElementPattern) -> Hashable:
    return tuple(map(identity_of, element.pieces))


def _blamed(finding: Finding) -> Span:
    """The span to report. A missing `]` is where its element ends, not where the next starts."""
    if finding.code == "missing-bracket" and finding.name:  # of the element that it swallows
        return Span(finding.span.start - 1, finding.span.start)
    return finding.span

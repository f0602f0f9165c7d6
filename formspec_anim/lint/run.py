"""Running the rules on a form."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic, locate
from formspec_anim.base.edits import before_edits, compatible, edited
from formspec_anim.base.findings import Finding
from formspec_anim.form.form import Form
from formspec_anim.lint.catalog import RULES, codes_in
from formspec_anim.lint.rule import Fault, Rule
from formspec_anim.lint.safe_fixes import with_safe_fixes
from formspec_anim.lint.subject import Subject
from formspec_anim.syntax.releases import read_release

# Fixing one fault can uncover another, as in an element that a missing `]` had swallowed.
_MOST_ROUNDS = 4
_MOST_READ_AGAIN = 20_000  # elements
_CAUSES = [each for each in RULES.values() if each.cause]
TEXT_ERRORS = [r for r in RULES.values() if r.severity == "error" and r.category != "media"]


class LintOptions(NamedTuple):
    select: str | Sequence[str] = ()  # codes and categories; none means all
    ignore: str | Sequence[str] = ()
    client: str | None = None  # the oldest client to support, such as "5.4"
    fixes: bool = True  # False where the form is not the text of a file, so none could be made

    @property
    def codes(self) -> set[str]:
        """A rule that is selected by its own code wins over its ignored category."""
        selected, ignored = codes_in(self.select) or set(RULES), codes_in(self.ignore)
        return (selected - ignored) | (_spelt_out(self.select) - _spelt_out(self.ignore))

    @property
    def minor(self) -> int | None:
        return None if self.client is None else read_release(self.client).minor


def _spelt_out(words: str | Sequence[str]) -> set[str]:
    text = words if isinstance(words, str) else ",".join(words)
    return set(map(str.strip, text.split(","))) & RULES.keys()


def diagnose(form: Form, lint: LintOptions = LintOptions()) -> list[Diagnostic]:  # noqa: B008
    """All that the chosen rules have to say, in the order of the text."""
    codes = lint.codes
    rules = [each for each in RULES.values() if each.code in codes]
    found = findings_in(subject := Subject(form, lint.minor), rules)
    if not lint.fixes:
        found = [each._replace(fix=()) for each in found]
    elif any(each.fix for each in found):
        found = with_safe_fixes(subject, found, _errors_in)
    found = [each._replace(element=subject.element_at(each.span.start).node.name) for each in found]
    return locate(found, form.source)


def _errors_in(subject: Subject) -> int:
    return len({each for each in findings_in(subject, TEXT_ERRORS) if each.severity == "error"})


def findings_in(subject: Subject, rules: Collection[Rule], rounds: int = 1) -> list[Finding]:
    """One finding for each fault: the causes, then what remains once they are fixed."""
    causes = _causes(subject, rules)
    edits = compatible(fault.edits for _, fault in causes.values())
    if not edits or rounds == _MOST_ROUNDS or rounds * len(subject.elements) > _MOST_READ_AGAIN:
        reported = [each.finding(fault) for each, fault in causes.values() if each in rules]
        return reported + _unexplained(subject, [each for each in rules if not each.cause], causes)
    fixed, made = subject.rewritten(edited(subject.text, edits)), set(edits)
    # A cause whose fix was not made is found again in the next round, if it still holds.
    reported = [
        each.finding(fault)
        for each, fault in causes.values()
        if each in rules and not made.isdisjoint(fault.edits)
    ]
    # Where an element would lie after a guessed fix is not worth reporting.
    guessed = {start for start, (_, fault) in causes.items() if not fault.certain}
    return reported + [
        each
        for each in before_edits(findings_in(fixed, rules, rounds + 1), edits)
        if RULES[each.code].category != "layout"
        or subject.element_at(each.span.start).node.start not in guessed
    ]


def _causes(subject: Subject, rules: Collection[Rule]) -> dict[int, tuple[Rule, Fault]]:
    """By the start of the element that each explains."""
    causes: dict[int, tuple[Rule, Fault]] = {}
    # An uncertain cause that the user ignores must not change the other findings.
    for each in (each for each in _CAUSES if each.severity == "error" or each in rules):
        for fault in each.faults(subject):
            causes.setdefault(subject.element_at(fault.span.start).node.start, (each, fault))
    return causes


def _unexplained(
    subject: Subject, rules: Iterable[Rule], explained: Collection[int]
) -> list[Finding]:
    """Of an element that the client misreads, the place and the media are not worth reporting."""
    found = [
        (each.category, each.finding(fault), subject.element_at(fault.span.start).node.start)
        for each in rules
        for fault in each.faults(subject)
    ]
    misread = {at for kind, each, at in found if each.severity == "error" and kind != "media"}
    return [
        finding
        for category, finding, start in found
        if start not in explained and not (category in ("layout", "media") and start in misread)
    ]

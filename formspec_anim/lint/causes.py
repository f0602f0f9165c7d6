"""Applying rules to a form so that each fault is reported once: its cause, not its effects."""

from collections.abc import Collection, Iterable, Iterator

from formspec_anim.base.edits import before_edits, compatible, edited
from formspec_anim.base.findings import Finding
from formspec_anim.form.one_shot import FOR_OLD_CLIENTS
from formspec_anim.lint.rule import Fault, Rule
from formspec_anim.lint.rules import FAMILIES, WITHOUT_TEXT_ERRORS, rules_of
from formspec_anim.lint.subject import Subject

# Fixing one fault can uncover another, as in an element that a missing `]` had swallowed.
_MOST_ROUNDS = 4
_MOST_READ_AGAIN = 20_000  # elements
_RULES = rules_of(each for each in FAMILIES if each not in WITHOUT_TEXT_ERRORS)
_CAUSES = [each for each in _RULES if each.cause]
TEXT_ERRORS = [each for each in _RULES if each.severity == "error" and each.category != "media"]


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
    layout = {each.code for each in rules if each.category == "layout"}
    return reported + [
        each
        for each in before_edits(findings_in(fixed, rules, rounds + 1), edits)
        if each.code not in layout or subject.element_at(each.span.start).node.start not in guessed
    ]


def _causes(subject: Subject, rules: Collection[Rule]) -> dict[int, tuple[Rule, Fault]]:
    """The cause of each misread element, by the element's start."""
    causes: dict[int, tuple[Rule, Fault]] = {}
    # An uncertain cause that the user ignores must not change the other findings.
    for each in (each for each in _CAUSES if each.severity == "error" or each in rules):
        for fault in each.faults(subject):
            causes.setdefault(subject.element_at(fault.span.start).node.start, (each, fault))
    return causes


def _unexplained(
    subject: Subject, rules: Iterable[Rule], explained: Collection[int]
) -> list[Finding]:
    """The findings that no cause explains. A misread element gets none on its effects."""
    found = [
        (each.category, each.finding(fault), subject.element_at(fault.span.start).node.start)
        for each in rules
        for fault in each.faults(subject)
    ]
    explained = {*explained, *_for_old_clients(subject)}
    misread = {at for kind, each, at in found if each.severity == "error" and kind != "media"}
    return [
        finding
        for category, finding, start in found
        if start not in explained and not (start in misread and _is_effect(category, finding))
    ]


def _is_effect(category: str, finding: Finding) -> bool:
    is_about_playing = category == "animation" and finding.severity != "error"
    return category in ("layout", "media") or is_about_playing


def _for_old_clients(subject: Subject) -> Iterator[int]:
    """The starts of the elements that hide an animation's still picture on purpose."""
    for index, element in enumerate(subject.elements if FOR_OLD_CLIENTS in subject.text else ()):
        if element.node.text == FOR_OLD_CLIENTS:
            yield from (each.node.start for each in subject.elements[index : index + 3])

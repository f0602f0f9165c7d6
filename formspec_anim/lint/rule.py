"""What a rule is. Its check's docstring is its manual page: a summary, then the explanation."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from formspec_anim.base.findings import Edit, Finding, Severity, Span
from formspec_anim.lint.subject import Subject

Category = Literal["syntax", "meaning", "layout", "animation", "media"]
CATEGORIES: tuple[Category, ...] = ("syntax", "meaning", "layout", "animation", "media")
# How most examples start.
HEAD = "formspec_version[6]size[8,5]"


class Fault(NamedTuple):
    span: Span
    message: str
    help: str = ""
    edits: tuple[Edit, ...] = ()  # the most likely fix
    certain: bool = True  # only then does --fix make it
    severity: Severity | None = None  # where it is not the rule's own
    name: str = ""  # as in Finding
    other: Span | None = None  # likewise


Check = Callable[[Subject], Iterable[Fault]]


class Rule(NamedTuple):
    code: str
    category: Category
    severity: Severity  # the worst that it reports
    doc: str
    bad: str
    good: str
    # None where only painting the form, or running its Lua or its story, finds the fault.
    check: Check | None = None
    # It names why an element was misread. The other rules then see the form with its fixes.
    cause: bool = False
    # What the examples need: options of `check`, or the `command` that finds the fault.
    given: Mapping[str, Any] = {}
    ending: str = ""  # of the file that the examples are, unless they are forms

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]

    @property
    def explanation(self) -> str:
        lines = self.doc.splitlines()[1:]
        return "\n".join(map(str.strip, lines)).strip()

    def faults(self, subject: Subject) -> Iterable[Fault]:
        return self.check(subject) if self.check else ()

    def finding(self, fault: Fault) -> Finding:
        severity, fix = fault.severity or self.severity, fault.edits if fault.certain else ()
        found = Finding(self.code, severity, fault.message, fault.span, fault.help, fix, fault.name)
        return found._replace(other=fault.other)


def rule(category: Category, severity: Severity, **more: Any) -> Callable[[Check], Rule]:
    """Makes a rule of a check. Its code is the check's name, with dashes."""

    def make(check: Check) -> Rule:
        code, doc = check.__name__.replace("_", "-"), check.__doc__ or ""
        return Rule(code, category, severity, doc, check=check, **more)

    return make


def relayed(subject: Subject, code: str) -> list[Fault]:
    """What reading or laying out the form has found under a code."""
    return [
        Fault(each.span, each.message, each.help, each.fix, severity=each.severity)
        for each in subject.reported.get(code, ())
    ]

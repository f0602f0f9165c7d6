"""Running the rules on a form."""

from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.base.diagnostics import Diagnostic, locate
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lint.catalog import RULES, words_in
from formspec_anim.lint.causes import TEXT_ERRORS, findings_in
from formspec_anim.lint.safe_fixes import with_safe_fixes
from formspec_anim.lint.subject import Subject
from formspec_anim.syntax.releases import read_release


class LintOptions(NamedTuple):
    select: str | Sequence[str] = ()  # codes and categories; none means all
    ignore: str | Sequence[str] = ()
    client: str | None = None  # the oldest client to support, such as "5.4"
    fixes: bool = True  # False where the form is not the text of a file, so none could be made

    @property
    def codes(self) -> set[str]:
        """A rule that is selected by its own code wins over its ignored category."""
        select, ignore = set(words_in(self.select)), set(words_in(self.ignore))
        return {
            code
            for code, rule in RULES.items()
            if code not in ignore
            and (code in select or rule.category not in ignore)
            and (not select or code in select or rule.category in select)
        }

    @property
    def minor(self) -> int | None:
        return None if self.client is None else read_release(self.client).minor


def diagnose(form: LaidOutForm, lint: LintOptions = LintOptions()) -> list[Diagnostic]:  # noqa: B008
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

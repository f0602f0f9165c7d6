"""Running the rules on a mod's forms, no more often than it takes."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate

from formspec_anim.base.errors import LimitError
from formspec_anim.base.findings import Finding
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment, lay_out
from formspec_anim.lint.lua.forms import ReadForm
from formspec_anim.lint.lua.needs import STRUCTURAL, Need, need_of
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.syntax.signature import NEWEST_VERSION

_NEWEST = f"formspec_version[{NEWEST_VERSION}]size[20,20]"
_BATCH = 12  # fragments that are tried as one form


class RuleRunner:
    def __init__(self, forms: Sequence[ReadForm], lint: LintOptions) -> None:
        self._lint, self._codes = lint, lint.codes
        self._fragments = [form.text for form in forms if len(form.known) == 1 and form.elements]
        self._suspects: set[str] | None = None
        self._findings: dict[Hashable, list[Finding]] = {}

    def findings(self, form: ReadForm, environment: Environment) -> list[Finding]:
        client = environment.client
        source = Source(form.text, shown_as=form.filled.shown)
        key: Hashable = source, form.known
        if "layout" in form.known:
            key = key, client.window, client.language if "\x1b" in form.text else None
        if key not in self._findings:
            if len(form.known) == 1:
                self._findings[key] = self._in_fragment(form.text, environment)
            else:
                self._findings[key] = self._in_text(source, form.known, environment) or []
        return self._findings[key]

    def _in_fragment(self, text: str, environment: Environment) -> list[Finding]:
        if self._suspects is None:
            self._suspects = self._screened(environment)
        if text not in self._suspects:
            return []
        found = self._in_text(Source(text), ("element",), environment)
        if not found or all(each.code not in STRUCTURAL for each in found):
            return found or []
        # What is right from some version on is not a fault where the version is not known.
        later = self._in_text(Source(_NEWEST + text), ("element",), environment) or []
        places = {(each.code, each.span.start - len(_NEWEST)) for each in later}
        return [each for each in found if (each.code, each.span.start) in places]

    def _screened(self, environment: Environment) -> set[str]:
        """The fragments that may have a fault. Batches are quicker, as most have none."""
        suspects = set()
        for start in range(0, len(self._fragments), _BATCH):
            texts = self._fragments[start : start + _BATCH]
            found = self._in_text(Source(_NEWEST + "".join(texts)), ("element",), environment)
            # A broken element may hide the faults of its neighbours.
            if found is None or any(each.code in STRUCTURAL for each in found):
                suspects.update(texts)
            ends = [*accumulate(map(len, texts[:-1]), initial=len(_NEWEST))][1:]
            suspects.update(texts[bisect_right(ends, each.span.start)] for each in found or ())
        return suspects

    def _in_text(
        self, source: Source, known: Sequence[Need], environment: Environment
    ) -> list[Finding] | None:
        """The findings in a text, or None if it is past a limit."""
        codes = [code for code in self._codes if need_of(code) in known]
        lint = self._lint._replace(select=codes, ignore=())
        environment.client.budget.renew()
        try:
            reported = diagnose(lay_out(source, environment), lint) if codes else []
        except LimitError:
            return None
        return [each._finding for each in reported if each._finding]

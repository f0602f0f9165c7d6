"""Running the rules on a mod's forms, no more often than it takes."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.kept import KeptWork
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment, LaidOutForm, lay_out
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.forms import ReadForm, text_of
from formspec_anim.lint.lua.needs import STRUCTURAL, Need, need_of
from formspec_anim.lint.lua.text_areas import covered_texts
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.syntax.signature import NEWEST_VERSION

_NEWEST = f"formspec_version[{NEWEST_VERSION}]size[20,20]"
_BATCH = 12  # fragments that are tried as one form

CheckedTexts = KeptWork[tuple[LaidOutForm, list[Finding]]]


class RuleRunner:
    def __init__(self, forms: Sequence[ReadForm], lint: LintOptions, kept: CheckedTexts) -> None:
        self._lint, self._codes, self._kept = lint, lint.codes, kept
        self._fragments = [form.text for form in forms if len(form.known) == 1 and form.elements]
        self._suspects: set[str] | None = None
        self._findings: dict[Hashable, list[Finding]] = {}
        self.failures: dict[str, FormspecError] = {}

    def findings(self, form: ReadForm, environment: Environment) -> list[Finding]:
        client = environment.client
        source = Source(form.text, shown_as=form.filled.shown)
        key: Hashable = source, form.known
        if "layout" in form.known:
            key = key, client.window, client.language if "\x1b" in form.text else None
        if key not in self._findings:
            try:
                if len(form.known) == 1:
                    self._findings[key] = self._in_fragment(form.text, environment)
                else:
                    self._findings[key] = self._in_text(
                        source, form.known, environment, form.filled
                    )
            except LimitError as error:
                self._findings[key] = self._past_limit(form, form.elements, error, environment)
        return self._findings[key]

    def _past_limit(
        self, form: ReadForm, elements: Sequence[Span], error: LimitError, environment: Environment
    ) -> list[Finding]:
        """Checks what it can of elements that are past a limit together, and notes the failure."""
        found, is_blamed, half = list[Finding](), False, len(elements) // 2
        for part in (elements[:half], elements[half:]) if half else ():
            try:
                found += self._in_any_version(text_of(form.filled, part), environment)
            except LimitError as inner:
                found += self._past_limit(form, part, inner, environment)
                is_blamed = True
        if not is_blamed:
            file, start, _ = form.filled.spot_of(elements[0])
            line = file.place(start).line
            message = f"{file.path}:{line}: this form is not checked in full: {error}"
            self.failures[message] = LimitError(message, file.path, line)
        return found

    def _in_fragment(self, text: str, environment: Environment) -> list[Finding]:
        if self._suspects is None:
            self._suspects = self._screened(environment)
        return self._in_any_version(text, environment) if text in self._suspects else []

    def _in_any_version(self, text: str, environment: Environment) -> list[Finding]:
        found = self._in_text(Source(text), ("element",), environment)
        if all(each.code not in STRUCTURAL for each in found):
            return found
        # What is right from some version on is not a fault where the version is not known.
        later = self._in_text(Source(_NEWEST + text), ("element",), environment)
        places = {(each.code, each.span.start - len(_NEWEST)) for each in later}
        return [each for each in found if (each.code, each.span.start) in places]

    def _screened(self, environment: Environment) -> set[str]:
        """The fragments that may have a fault. Batches are quicker, as most have none."""
        suspects = set()
        for start in range(0, len(self._fragments), _BATCH):
            texts = self._fragments[start : start + _BATCH]
            try:
                found = self._in_text(Source(_NEWEST + "".join(texts)), ("element",), environment)
            except LimitError:
                suspects.update(texts)
                continue
            # A broken element may hide the faults of its neighbours.
            if any(each.code in STRUCTURAL for each in found):
                suspects.update(texts)
            ends = [*accumulate(map(len, texts[:-1]), initial=len(_NEWEST))][1:]
            suspects.update(texts[bisect_right(ends, each.span.start)] for each in found)
        return suspects

    def _in_text(
        self,
        source: Source,
        known: Sequence[Need],
        environment: Environment,
        whole: FilledForm | None = None,
    ) -> list[Finding]:
        codes = tuple(code for code in self._codes if need_of(code) in known)
        lint = self._lint._replace(select=codes, ignore=())
        environment.client.budget.renew()
        if not codes:
            return []

        def check() -> tuple[LaidOutForm, list[Finding]]:
            form = lay_out(source, environment)
            return form, [each._finding for each in diagnose(form, lint) if each._finding]

        form, found = self._kept.get((source, lint, environment.client), check)
        if whole and "overlapping-text" in codes:
            return [*found, *covered_texts(whole, form)]
        return found

"""Running the rules on a mod's forms, no more often than it takes."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.base.findings import Finding, Span
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment, lay_out
from formspec_anim.lint.lua.forms import ReadForm, text_of
from formspec_anim.lint.lua.needs import STRUCTURAL, Need, need_of
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.syntax.signature import NEWEST_VERSION

_NEWEST = f"formspec_version[{NEWEST_VERSION}]size[20,20]"
_LONG_TEXT = "a long text " * 150
_MOST_AREAS = 8  # in one form, as each takes a layout
_BATCH = 12  # fragments that are tried as one form


class RuleRunner:
    def __init__(self, forms: Sequence[ReadForm], lint: LintOptions) -> None:
        self._lint, self._codes = lint, lint.codes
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
                    self._findings[key] = self._in_text(source, form.known, environment)
                    self._findings[key] += self._with_long_texts(form, environment)
            except LimitError as error:
                self._findings[key] = self._past_limit(form, form.elements, error, environment)
        return self._findings[key]

    def _with_long_texts(self, form: ReadForm, environment: Environment) -> list[Finding]:
        """Fills each text area whose text is not known, to see what a long one would run into."""
        found = []
        areas = [each for each in form.filled.parameters if each.element == "textarea"]
        for (start, end), element, kind, holes in areas[:_MOST_AREAS]:
            is_body = kind == "text" and form.text[end : end + 1] == "]"
            if is_body and "layout" in form.known and not all(each.is_number for each in holes):
                source = Source(form.text[:start] + _LONG_TEXT + form.text[end:])
                at = form.filled.element_at(start).start
                long = self._in_text(source, form.known, environment, only="overlapping-text")
                if any(each.span.start == at for each in long):
                    message = "a long text in this textarea[] runs into another element"
                    span, advice = Span(at, at + len(element)), "make it smaller, or move the other"
                    found.append(Finding("overlapping-text", "note", message, span, advice))
        return found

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
            message = (
                f"{file.path}:{file.place(start).line}: this form is not checked in full: {error}"
            )
            self.failures[message] = LimitError(message)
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
        self, source: Source, known: Sequence[Need], environment: Environment, only: str = ""
    ) -> list[Finding]:
        codes = [code for code in self._codes if need_of(code) in known and only in ("", code)]
        lint = self._lint._replace(select=codes, ignore=())
        environment.client.budget.renew()
        reported = diagnose(lay_out(source, environment), lint) if codes else []
        return [each._finding for each in reported if each._finding]

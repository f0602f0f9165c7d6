"""What the findings in all of a mod's forms say about those in one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from formspec_anim.base.findings import Finding, Span
from formspec_anim.lint.catalog import RULES
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.lua.fixes import LuaFix, in_literals
from formspec_anim.lint.lua.forms import ReadForm
from formspec_anim.lint.lua.needs import STRUCTURAL
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot

_BLOCK = 128  # characters of Lua whose literals are looked up together


class CheckedForms:
    def __init__(self, checked: Sequence[tuple[ReadForm, list[Finding]]]) -> None:
        self._checked = checked
        self._fixes = cache(self._fixes_of)
        self.suits_all = cache(self._suits_all)

    def is_doubtful(self, finding: Finding, form: FilledForm) -> bool:
        """Whether a finding may be due to choices in one element that never happen together."""
        element = form.element_at(finding.span.start)
        if RULES[finding.code].category == "layout" or not form.forks_in(element):
            return False
        if finding.code not in STRUCTURAL - {"bad-number"}:
            # A mistake in a choice's own text is a mistake whenever that text is chosen. An empty
            # text, as in `name or ""`, only keeps `..` from failing.
            before = form.forks_in(Span(element.start, finding.span.start + 1))
            if form.forks_in(Span(element.start, form.text.find("[", element.start) + 1)):
                return True
            if before != form.forks_in(element) and not form.has_empty_way(finding.span):
                return False
        return form.spot_of(element)[:2] in self._sound_elements

    @cached_property
    def _sound_elements(self) -> set[tuple[LuaFile, int]]:
        """Where the elements start that have no fault in some form."""
        sound = set()
        for (form, _, _, spans), found in self._checked:
            faulty = {form.element_at(each.span.start) for each in found}
            sound |= {form.spot_of(span)[:2] for span in spans if span not in faulty}
        return sound

    @cached_property
    def _literals(self) -> dict[tuple[LuaFile, int], set[tuple[Spot, int]]]:
        """The literals in each block of a file, with the number of each form that has them."""
        literals = defaultdict(set)
        for number, ((form, _, _, spans), _) in enumerate(self._checked):
            for spot in {spot for span in spans for spot in form.literals_in(span)}:
                for block in range(spot.start // _BLOCK, spot.end // _BLOCK + 1):
                    literals[spot.file, block].add((spot, number))
        return literals

    def _suits_all(self, fix: LuaFix) -> bool:
        """Whether each form that has the literal needs the same fix."""
        file, offset, _ = fix[0].spot
        return all(
            fix in self._fixes(number, file)
            for spot, number in self._literals.get((file, offset // _BLOCK), ())
            if spot.start <= offset <= spot.end
        )

    def _fixes_of(self, number: int, file: LuaFile) -> set[LuaFix]:
        form, findings = self._checked[number]
        return {in_literals(form.filled, each.fix, file) for each in findings}

"""Finds a mod's legacy forms, and the pieces of its Lua that must not change."""

from collections.abc import Iterable
from dataclasses import dataclass

from formspec_anim.lua.change.changes import Change
from formspec_anim.lua.template import Hole, Spot, Template
from formspec_anim.upgrade.lua_changes import Rewrite
from formspec_anim.upgrade.lua_elements import Key, TracedElement, by_header, elements_of, tail_of
from formspec_anim.upgrade.numbers import PLACED
from formspec_anim.upgrade.plan import SIZES, is_legacy
from formspec_anim.upgrade.reading import UpgradeReading


@dataclass(eq=False)
class LegacyForm:
    """One way in which the Lua makes a legacy form."""

    template: Template
    elements: list[TracedElement]
    is_sent: bool
    rewrite: Rewrite | None = None
    cause: tuple[Spot, str] | None = None

    @property
    def size(self) -> Spot:
        return next(each.start for each in self.elements if each.name in SIZES)

    @property
    def changes(self) -> list[Change]:
        assert self.rewrite is not None
        return [*self.rewrite.additions, *(change for _, change in self.rewrite.claims)]


class ModForms:
    def __init__(self, mod: UpgradeReading) -> None:
        self._mod = mod
        self.forms: list[LegacyForm] = []
        self.fixed: dict[Key, str] = {}  # what must not change, and why
        self.tails: set[Key] = set()  # gaps that end each text that they are in
        self._inner: set[Key] = set()
        self._sort_templates()

    def _sort_templates(self) -> None:
        reading, pieces, real = self._mod.reading, [], []
        # A text that only joins unknown ones is not among the templates.
        joins = [each.parts for each in reading.facts.sent if each.parts not in reading.sent]
        sent = {*reading.sent, *joins}
        for whole in *reading.templates, *joins:
            for template in by_header(whole):
                elements, is_sent = elements_of(template), whole in sent
                tail = tail_of(elements) if is_sent else []
                self.tails.update(each.start[:2] for each in tail)
                self._inner.update(each.start[:2] for each in elements[: len(elements) - len(tail)])
                if is_legacy(elements) and (is_sent or not self._mod.entries.get(whole)):
                    self.forms.append(form := LegacyForm(template, elements, is_sent))
                    if not is_sent and (doubt := self._doubt_about(whole)):
                        form.cause = form.size, doubt
                elif any(each.name in SIZES for each in elements):
                    real += elements
                elif elements:
                    pieces.append((elements, is_sent))
        for template in self._mod.public:
            self._fix(
                elements := elements_of(template),
                "code that cannot be followed, or another mod, may use this piece too",
            )
            self._inner.update(each.start[:2] for each in elements)
        self.tails -= self._inner
        in_forms = {each.start for form in self.forms for each in form.elements}
        for elements, is_sent in pieces:
            self._piece(elements, is_sent, in_forms)
        self._fix(real, "a form in real coordinates uses this too")
        for template, spot in self._mod.edited:
            starts = {each.start for each in elements_of(template) if not each.is_gap}
            for form in self.forms:
                if any(each.start in starts and each.name for each in form.elements):
                    form.cause = spot, "this searches or cuts the form's text, which would change"

    def _doubt_about(self, unsent: Template) -> str | None:
        if unsent in self._mod.entries:
            return "it cannot be seen where this list is joined"
        if unsent in self._mod.offered:
            return "other mods get this form, and may add legacy elements to it"
        return None

    def _piece(self, elements: list[TracedElement], is_sent: bool, in_forms: set[Spot]) -> None:
        """Allows for a text with no size[], which may end up in any form."""
        placed = [each.start for each in elements if each.name in PLACED]
        head = elements[0].pieces[0]
        if elements[0].name == "formspec_version":
            self._leave_unsent(elements[0].start, "this may be put before the form")
        # A helper is also read on its own, which tells nothing new.
        is_given = isinstance(head, Hole) and self._mod.is_given(head)
        if in_forms.issuperset(placed) and (is_given or not is_sent):
            return
        # A switch to legacy coordinates at the end does no harm in a legacy form.
        inner = (each for each in elements if each.start[:2] not in self.tails)
        self._fix(inner, "this is also used where no size[] can be seen")
        added = placed or [each.start for each in elements[1:] if each.is_gap]
        if added and isinstance(head, Hole) and not self._mod.is_passed(head):
            is_stored = head.outside is not None and head.outside.kind == "metadata"
            self._leave_unsent(added[0], "this may be added to the form", also_sent=is_stored)

    def _fix(self, elements: Iterable[TracedElement], why: str) -> None:
        for element in elements:
            self.fixed.update(dict.fromkeys(element.places(), why))

    def _leave_unsent(self, spot: Spot, cause: str, *, also_sent: bool = False) -> None:
        """Leaves the forms that cannot be followed to the engine, as more may be joined to them."""
        for form in self.forms:
            if also_sent or not form.is_sent:
                form.cause = form.cause or (spot, f"{cause}, in a way that cannot be followed")

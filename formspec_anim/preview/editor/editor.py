"""The editor of one form: what can be changed, how a drag would look, and saving a change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.change.changes import ComputedError
from formspec_anim.lua.change.plan import FormPlan
from formspec_anim.lua.change.saving import ConflictError, Contents
from formspec_anim.preview.editor import actions, blocks
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of, size_of
from formspec_anim.preview.editor.parameters import inputs_of
from formspec_anim.preview.editor.places import FormChange, Places, Rewritten
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import Json, field

_AXES = ("left", "right"), ("top", "bottom")
_MOST_WAYS = 24  # of one action. Most that Lua does not allow are refused without reading it again.


class DragResult(NamedTuple):
    """The form as it would be if the drag ended here."""

    form: LaidOutForm
    guides: Sequence[Rect]
    source: str = ""  # of the first element that is dragged
    note: str = ""


def revision_of(form: LaidOutForm) -> str:
    """Hash the form's text, so that a request about an older version can be recognised."""
    return blake2b(form.source.text.encode(errors="replace"), digest_size=8).hexdigest()


class Editor:
    def __init__(self, measured: MeasuredForm, places: Places) -> None:
        self._measured, self._places, self._revision = measured, places, revision_of(measured.form)

    def is_current(self, message: Json) -> bool:
        return field(message, "revision", str, "") == self._revision

    def details(self, message: Json) -> Json:
        """Describe the selection's resize handles and the inputs for its parameters."""
        measured = self._measured
        numbers = actions.selected_in(message, measured)
        grips: list[str] = []
        with suppress(FormspecError):  # the measuring may pass a limit that the form is close to
            for place, size in measured.levers(numbers).values():
                for axis in size:
                    is_fixed = axis not in place or self._locked(place[axis].number.span)
                    grips += _AXES[axis][bool(is_fixed) :]
        details: Json = {"elements": numbers, "grips": sorted(set(grips)), "inputs": []}
        if numbers and min(numbers) >= measured.structure.body_start:
            parent = measured.structure.parents[measured.structure.block(numbers[0]).start]
            details["container"] = -1 if parent is None else parent
            details["containers"] = blocks.containers_for(measured, numbers)
        if len(numbers) == 1:
            element = measured.elements[numbers[0]]
            spans = [each.span for each in position_of(element)]
            details["warning"] = self._warning([*spans, element.node.name_span])
            details["locked"] = self._locked(element.node.span)
            details["inputs"] = [
                {"label": each.label, "kind": each.kind, "value": each.value}
                | {"choices": each.choices, "locked": each.span and self._locked(each.span)}
                for each in inputs_of(element)
            ]
        return details

    def draft(self, message: Json) -> DragResult:
        try:
            edits, guides, note = self._dragged(message)
            form = self._measured.with_edits(edits)
            first = listed(form)[actions.selected_in(message, self._measured)[0]]
            return DragResult(form, guides, first.node.text[:80], note)
        except FormspecError as refusal:
            return DragResult(self._measured.form, (), note=str(refusal))

    def save(self, message: Json, history: History) -> tuple[Json, Contents]:
        """Carry out an action. Return the answer for the page, and what was written."""
        measured, note = self._measured, ""
        if not self.is_current(message):
            raise ConflictError("the form")
        ways: Iterable[FormChange]
        if field(message, "action", str) == "drag":
            edits, _, note = self._dragged(message)
            ways = [FormChange(FormPlan(edits), edits, actions.selected_in(message, measured))]
        else:
            ways = actions.changes_for(measured, message, self._places)
        change, (new, question) = self._first_possible(ways)
        if not new:
            return {"selected": change.selected}, {}
        measured.with_edits(change.edits)  # a form that passes a limit is not saved
        if question and not field(message, "confirmed", bool, False):
            return {"question": question}, {}
        return {"selected": change.selected, "note": note}, history.save(self._places.read, new)

    def _first_possible(self, ways: Iterable[FormChange]) -> tuple[FormChange, Rewritten]:
        refusals = []
        for change in islice(ways, _MOST_WAYS):
            try:
                return change, self._places.rewritten(change) if change.edits else Rewritten({})
            except FormspecError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _dragged(self, message: Json) -> tuple[list[Edit], list[Rect], str]:
        """Return a drag's edits, guides and note. Computed numbers stay, as the note says."""
        edits, guides = actions.drag_for(self._measured, message)
        staying, refusal = set(), None
        for edit in edits:
            try:
                self._places.require_written(edit.span)
            except ComputedError as error:
                refusal = ComputedError(error.line, f"the {self._label(edit.span)}")
                staying |= self._along_with(edit.span)
        written = [edit for edit in edits if edit.span not in staying]
        if refusal and not written:
            raise refusal
        return written, [] if refusal else guides, str(refusal or "")

    def _along_with(self, span: Span) -> set[Span]:
        """A number's span, with that of the other on its axis: a near edge needs them both."""
        element = next(each for each in self._measured.elements if span.start < each.node.end)
        axes = zip(position_of(element), size_of(element), strict=False)
        return next((both for a, b in axes if span in (both := {a.span, b.span})), {span})

    def _label(self, span: Span) -> str:
        element = next(each for each in self._measured.elements if span.start < each.node.end)
        return next((each.label for each in inputs_of(element) if each.span == span), "number")

    def _locked(self, span: Span) -> Json | None:
        """Say why this text cannot be edited, or return None if it can."""
        try:
            self._places.require_written(span)
        except ComputedError as error:
            return {"computed": True, "why": str(error.line)}
        except FormspecError as error:
            return {"computed": False, "why": str(error)}
        return None

    def _warning(self, spans: Iterable[Span]) -> str:
        return next(filter(None, map(self._places.warning, spans)), "")

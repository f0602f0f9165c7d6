"""The editor of one form: what can be changed, how a drag would look, and saving a change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.origins import ComputedError
from formspec_anim.preview.editor import actions
from formspec_anim.preview.editor.blocks import FormChange
from formspec_anim.preview.editor.measuring import MeasuredForm, position_of
from formspec_anim.preview.editor.parameters import inputs_of
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.editor.saving import ConflictError, Contents, History
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import Json, field

_AXES = ("left", "right"), ("top", "bottom")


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
                grips += [edge for axis in size for edge in _AXES[axis][axis not in place :]]
        details: Json = {"elements": numbers, "grips": sorted(set(grips)), "inputs": []}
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
        source, note = self._measured.form.source, ""
        if not self.is_current(message):
            raise ConflictError(source.file.name if source.file else source.name)
        if field(message, "action", str) == "drag":
            edits, _, note = self._dragged(message)
            change = FormChange(edits, actions.selected_in(message, self._measured))
        else:
            change = actions.change_for(self._measured, message, self._is_plain)
        if not change.edits:
            return {"selected": change.selected}, {}
        for span in change.copied:
            self._places.require_written(span)
        new = self._places.rewritten(change.edits)
        self._measured.with_edits(change.edits)  # a form that passes a limit is not saved
        warning = self._warning(edit.span for edit in change.edits)
        if warning and not field(message, "confirmed", bool, False):
            return {"question": warning}, {}
        return {"selected": change.selected, "note": note}, history.save(self._places.read, new)

    def _dragged(self, message: Json) -> tuple[list[Edit], list[Rect], str]:
        """Return a drag's edits, guides and note. Computed numbers stay, as the note says."""
        edits, guides = actions.drag_for(self._measured, message)
        written, refusal = [], None
        for edit in edits:
            try:
                self._places.require_written(edit.span)
                written.append(edit)
            except ComputedError as error:
                refusal = ComputedError(error.line, f"the {self._label(edit.span)}")
        if refusal and not written:
            raise refusal
        return written, [] if refusal else guides, str(refusal or "")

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

    def _is_plain(self, span: Span) -> bool:
        return not (self._locked(span) or self._places.warning(span))

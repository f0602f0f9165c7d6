"""The editor of one form: what can be changed, how a drag would look, and saving a change."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.geometry import Rect
from formspec_anim.form.form import Form
from formspec_anim.lua.origins import ComputedError
from formspec_anim.preview.editor import actions
from formspec_anim.preview.editor.blocks import Change
from formspec_anim.preview.editor.parameters import inputs_of
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.editor.saving import ConflictError, Contents, History
from formspec_anim.preview.editor.sketch import Sketch, position_of
from formspec_anim.preview.editor.structure import listed
from formspec_anim.preview.message import Json, field

_AXES = ("left", "right"), ("top", "bottom")


class Draft(NamedTuple):
    """The form as it would be if the drag ended here."""

    form: Form
    guides: Sequence[Rect]
    source: str = ""  # of the first element that is dragged
    note: str = ""


def revision_of(form: Form) -> str:
    """While this stays the same, the page and the server mean the same by an element's number."""
    return blake2b(form.source.text.encode(errors="replace"), digest_size=8).hexdigest()


class Editor:
    def __init__(self, sketch: Sketch, places: Places) -> None:
        self._sketch, self._places, self._revision = sketch, places, revision_of(sketch.form)

    def is_current(self, message: Json) -> bool:
        return field(message, "revision", str, "") == self._revision

    def details(self, message: Json) -> Json:
        """What the page needs for the selection's handles and for the panel of its parameters."""
        sketch = self._sketch
        numbers = actions.selected_in(message, sketch)
        grips: list[str] = []
        with suppress(FormspecError):  # the measuring may pass a limit that the form is close to
            for place, size in sketch.levers(numbers).values():
                grips += [edge for axis in size for edge in _AXES[axis][axis not in place :]]
        details: Json = {"elements": numbers, "grips": sorted(set(grips)), "inputs": []}
        if len(numbers) == 1:
            element = sketch.elements[numbers[0]]
            spans = [each.span for each in position_of(element)]
            details["warning"] = self._warning([*spans, element.node.name_span])
            details["locked"] = self._locked(element.node.span)
            details["inputs"] = [
                {"label": each.label, "kind": each.kind, "value": each.value}
                | {"choices": each.choices, "locked": each.span and self._locked(each.span)}
                for each in inputs_of(element)
            ]
        return details

    def draft(self, message: Json) -> Draft:
        try:
            edits, guides, note = self._dragged(message)
            form = self._sketch.with_edits(edits)
            first = listed(form)[actions.selected_in(message, self._sketch)[0]]
            return Draft(form, guides, first.node.text[:80], note)
        except FormspecError as refusal:
            return Draft(self._sketch.form, (), note=str(refusal))

    def save(self, message: Json, history: History) -> tuple[Json, Contents]:
        """The answer for the page, and what was written."""
        source, note = self._sketch.form.source, ""
        if not self.is_current(message):
            raise ConflictError(source.file.name if source.file else source.name)
        if field(message, "action", str) == "drag":
            edits, _, note = self._dragged(message)
            change = Change(edits, actions.selected_in(message, self._sketch))
        else:
            change = actions.change_for(self._sketch, message, self._is_plain)
        if not change.edits:
            return {"selected": change.selected}, {}
        for span in change.copied:
            self._places.require_written(span)
        new = self._places.rewritten(change.edits)
        self._sketch.with_edits(change.edits)  # a form that passes a limit is not saved
        warning = self._warning(edit.span for edit in change.edits)
        if warning and not field(message, "confirmed", bool, False):
            return {"question": warning}, {}
        return {"selected": change.selected, "note": note}, history.save(self._places.read, new)

    def _dragged(self, message: Json) -> tuple[list[Edit], list[Rect], str]:
        """A number that is computed stays as it is, and the note says so."""
        edits, guides = actions.drag_for(self._sketch, message)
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
        element = next(each for each in self._sketch.elements if span.start < each.node.end)
        return next((each.label for each in inputs_of(element) if each.span == span), "number")

    def _locked(self, span: Span) -> Json | None:
        """Why it cannot be changed here, if it cannot."""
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

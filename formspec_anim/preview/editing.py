"""Connects a page to the editor of the form that it shows."""

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.change.saving import Contents
from formspec_anim.preview.draft_view import DraftView
from formspec_anim.preview.editor.editor import Editor
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.following import Follower
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.view import PageView


class Editing:
    def __init__(self, loader: Follower, history: History) -> None:
        self._loader, self._history = loader, history
        self._editor: tuple[MeasuredForm, Editor] | None = None
        self._details: tuple[object, Json | None] = None, None

    def parts(self, view: PageView, message: Json) -> Json:
        """Return the editor's state for the page. `readonly` says why it cannot edit."""
        history = self._history
        parts = {"history": [len(history.done), len(history.undone)], "details": None}
        if "selection" not in message:
            return parts
        try:
            editor, selection = self._editor_of(view), field(message, "selection", dict)
        except FormspecError as refusal:
            return parts | {"readonly": str(refusal)}
        if self._details[0] != (editor, selection):
            details = editor.details(selection) if editor.is_current(selection) else None
            self._details = (editor, selection), details
        return parts | {"readonly": "", "details": self._details[1]}

    def draft(self, view: PageView, message: Json) -> DraftView | None:
        if "drag" not in message or not isinstance(view, OpenView):
            return None
        try:
            editor, drag = self._editor_of(view), field(message, "drag", dict)
        except BadRequestError:
            raise
        except FormspecError:  # `parts` says why
            return None
        return DraftView(view, editor.draft(drag)) if editor.is_current(drag) else None

    def save(self, view: PageView, message: Json) -> tuple[Json, Contents]:
        if (action := field(message, "action", str)) in ("undo", "redo"):
            return {}, self._history.step(back=action == "undo")
        return self._editor_of(view).save(message, self._history)

    def _editor_of(self, view: PageView) -> Editor:
        if not isinstance(view, OpenView):
            raise FormspecError("this only plays a form; open the form's own file to edit it")
        if not self._editor or self._editor[0] is not view.measured:
            self._editor = view.measured, Editor(view.measured, self._loader.places_of(view.form))
        return self._editor[1]

"""A page on which an element is being dragged. Nothing is saved until it is dropped."""

from formspec_anim.film.film import Film, ops_at
from formspec_anim.film.showing import show
from formspec_anim.form import resend
from formspec_anim.preview import describe
from formspec_anim.preview.editor.editor import DragResult
from formspec_anim.preview.message import Json
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.view import Moment


class DraftView:
    def __init__(self, forms: OpenView, draft: DragResult) -> None:
        self.client, self.options, self._forms = forms.client, forms.options, forms
        old, new = forms.form.layout, draft.form.layout
        state = resend.kept(forms.open.state, old, new)._replace(pointer=None)
        self._shown = show(new, state, self.options)
        said = {
            "guides": draft.guides,
            "note": draft.note,
            "source": draft.source,
            # A form grows from its middle, and the page holds its corner still.
            "shift": [new.rect.left - old.rect.left, new.rect.top - old.rect.top],
        }
        self._parts = {"boxes": describe.boxes_of(draft.form, state), "draft": said}

    def moment(self, time: int) -> Moment:
        return Moment(ops_at(self._shown, time if self.options.client_support else None), None)

    def parts(self, *, playing: bool) -> Json:
        return self._forms.parts(playing=playing) | self._parts

    def film(self) -> Film:
        return self._forms.film()

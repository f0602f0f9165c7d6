"""The base of the views that have an open form: it draws and describes the form."""

from formspec_anim.base.geometry import NOWHERE, union
from formspec_anim.film.film import Film, film_of
from formspec_anim.film.showing import show
from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.display import Display
from formspec_anim.form.layout.state import State
from formspec_anim.form.open_form import OpenForm
from formspec_anim.preview import describe
from formspec_anim.preview.editor.editor import revision_of
from formspec_anim.preview.editor.measuring import MeasuredForm
from formspec_anim.preview.message import Json
from formspec_anim.preview.page_input import PageInput
from formspec_anim.preview.view import NO_FORM
from formspec_anim.project.options import Options


class OpenView:
    def __init__(self, opened: OpenForm, options: Options) -> None:
        self.open, self.options, self.client = opened, options, opened.environment.client
        self.input = PageInput()
        self._shown: tuple[LaidOutForm, State, Display] | None = None
        self._measured: tuple[MeasuredForm, Json] | None = None
        self._bounds = NOWHERE

    @property
    def form(self) -> LaidOutForm:
        return self.open.form

    @property
    def measured(self) -> MeasuredForm:
        """The form with its elements' boxes, cached until it changes or scrolls."""
        return self._measure()[0]

    def set_options(self, options: Options) -> None:
        self.options, self._shown = options, None

    def react(self, event: Json) -> None:
        raise NotImplementedError

    def parts(self, *, playing: bool) -> Json:
        raise NotImplementedError

    def film(self) -> Film:
        return film_of(self._display(pictured(self.open.state)), ())

    def _measure(self) -> tuple[MeasuredForm, Json]:
        state, old = self.open.state, self._measured
        if old and old[0].form is self.form and old[0].state.values is state.values:
            return old
        measured = MeasuredForm(self.form, at_rest(state))
        boxes = {str(number): box for number, box in measured.boxes.items()}
        self._measured = measured, {"boxes": boxes, "grids": describe.grids_of(measured)}
        return self._measured

    def _display(self, state: State) -> Display:
        if not self._shown or self._shown[0] is not self.form or self._shown[1] != state:
            self._shown = self.form, state, show(self.form.layout, state, self.options)
        return self._shown[2]

    def _outline_of(self, shown: Display) -> Json:
        """Describe the form's grid and elements. `shown` is the form as it first opens."""
        return NO_FORM | {
            "bounds": self._bounds,
            "revision": revision_of(self.form),
            "legacy": not shown.layout.grid.real,
            "grid": describe.grid_of(shown.layout),
            "elements": describe.elements_of(MeasuredForm(self.form, shown.layout.state)),
        }

    def _input_parts(self) -> Json:
        """Say which input the form takes, and what (a tooltip, say) lies `outside` it."""
        state = self.open.state
        ops = self._display(state).sheet.ops if state.pointer else ()
        outside = union(op.bounds for op in ops if not self._bounds.covers(op.bounds))
        return {"outside": None if outside.empty else outside, **self.input.wants(self.open)}


def pictured(state: State) -> State:
    """Return the state as an export shows it: with a tooltip, but no caret and no carried stack."""
    return at_rest(state)._replace(pointer=state.pointer)


def at_rest(state: State) -> State:
    """Return the state without the pointer, the caret and the carried stack."""
    return state._replace(pointer=None, caret=False, carried=None, held=None)

"""What the views with an open form share: its picture, and what the page is told about it."""

from formspec_anim.base.geometry import NOWHERE, union
from formspec_anim.film.film import Film, film_of
from formspec_anim.film.showing import show
from formspec_anim.form.form import Form
from formspec_anim.form.layout.display import Display
from formspec_anim.form.layout.state import State
from formspec_anim.form.open_form import OpenForm
from formspec_anim.preview import describe
from formspec_anim.preview.editor.editor import revision_of
from formspec_anim.preview.editor.sketch import Sketch
from formspec_anim.preview.hand import Hand
from formspec_anim.preview.message import Json
from formspec_anim.preview.view import NO_FORM
from formspec_anim.project.options import Options


class OpenView:
    def __init__(self, opened: OpenForm, options: Options) -> None:
        self.open, self.options, self.client = opened, options, opened.environment.client
        self.hand = Hand()
        self._shown: tuple[Form, State, Display] | None = None
        self._sketch: tuple[Sketch, Json] | None = None
        self._bounds = NOWHERE

    @property
    def form(self) -> Form:
        return self.open.form

    @property
    def sketch(self) -> Sketch:
        """The same until the form changes or scrolls."""
        return self._sketched()[0]

    def set_options(self, options: Options) -> None:
        self.options, self._shown = options, None

    def react(self, event: Json) -> None:
        raise NotImplementedError

    def parts(self, *, playing: bool) -> Json:
        raise NotImplementedError

    def film(self) -> Film:
        return film_of(self._display(at_rest(self.open.state)), ())

    def _sketched(self) -> tuple[Sketch, Json]:
        state, old = self.open.state, self._sketch
        if old and old[0].form is self.form and old[0].state.values is state.values:
            return old
        sketch = Sketch(self.form, at_rest(state))
        boxes = {str(number): box for number, box in sketch.boxes.items()}
        self._sketch = sketch, {"boxes": boxes, "grids": describe.grids_of(sketch)}
        return self._sketch

    def _display(self, state: State) -> Display:
        if not self._shown or self._shown[0] is not self.form or self._shown[1] != state:
            self._shown = self.form, state, show(self.form.layout, state, self.options)
        return self._shown[2]

    def _outline_of(self, shown: Display) -> Json:
        """`shown` is the form as it opens."""
        return NO_FORM | {
            "bounds": self._bounds,
            "revision": revision_of(self.form),
            "grid": describe.grid_of(shown.layout),
            "elements": describe.elements_of(Sketch(self.form, shown.layout.state)),
        }

    def _hand_parts(self) -> Json:
        """`outside` is what the pointer makes stick out of the form, such as a tooltip."""
        state = self.open.state
        ops = self._display(state).sheet.ops if state.pointer else ()
        outside = union(op.bounds for op in ops if not self._bounds.covers(op.bounds))
        return {"outside": None if outside.empty else outside, **self.hand.wants(self.open)}


def at_rest(state: State) -> State:
    """As the player left it, except for the pointer and what it carries."""
    return state._replace(pointer=None, caret=False, carried=None, held=None)

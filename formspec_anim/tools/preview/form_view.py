"""A page with forms that react to the pointer."""

from pathlib import Path

from formspec_anim.film.film import Film, film_of, ops_at
from formspec_anim.film.pipeline import load_film
from formspec_anim.form import resend
from formspec_anim.form.form import Form
from formspec_anim.form.layout.display import Display
from formspec_anim.form.layout.state import State
from formspec_anim.form.open_form import OpenForm
from formspec_anim.inputs.forms import Forms
from formspec_anim.inputs.options import Options
from formspec_anim.inputs.showing import show
from formspec_anim.lint.run import diagnose
from formspec_anim.tools.preview import describe, hand, timeline
from formspec_anim.tools.preview.message import Json
from formspec_anim.tools.preview.view import Moment, lint_of, moment_of


class FormView:
    """The form of a file, or those of a Lua file or a recording, of which one shows at a time."""

    def __init__(self, path: Path, loaded: Forms, options: Options, chosen: int) -> None:
        self.client, self.options = loaded.forms[0].environment.client, options
        self._path, self._loaded = path, loaded
        self._lint = lint_of(path)
        self._track = timeline.track_of([timed.duration for timed in loaded.forms])
        # Of separate forms, the one that was shown last is the one that the player sees.
        last = len(loaded.forms) - 1
        self._index = 0 if loaded.animated else chosen if 0 <= chosen <= last else last
        self._open = OpenForm(*loaded.forms[self._index][:2])
        self._shown: tuple[Form, State, Display] | None = None
        self._boxes: tuple[Form, object, Json] | None = None
        self._bounds = self._display(self._open.state).bounds
        self._described, self._outline = self.form, self._describe()

    @property
    def form(self) -> Form:
        return self._open.form

    def take_over(self, earlier: "FormView") -> None:
        old, new = earlier._open, self._open
        new.state = resend.edited(old.state, old.layout, new.layout)
        if old.stacks and old.environment.scene == new.environment.scene:
            new.restock(old.stacks)

    def react(self, event: Json) -> None:
        hand.react(self._open, event)

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            self._turn_to(0)
            return Moment(ops_at(self._display(self._open.state), None), None)
        start = self._turn_to(time)
        end = self._track.next_change(time) if self._loaded.animated else None
        return moment_of(self._display(self._open.state), start, time, end)

    def parts(self, *, playing: bool) -> Json:
        """While a recording plays, its forms pass too quickly to be listed."""
        if self._described is not self.form and not playing:
            self._described, self._outline = self.form, self._describe()
        form, values = self._described, self._open.state.values
        if not self._boxes or self._boxes[0] is not form or self._boxes[1] is not values:
            state = self._open.state if form is self.form else form.layout.state
            self._boxes = form, values, describe.boxes_of(form, state)
        wants = hand.wants(self._open)
        return {"form": self._outline, "boxes": self._boxes[2], **wants}

    def film(self) -> Film:
        """As the player left it, but for the pointer."""
        if self._loaded.animated:
            return load_film(self._path, self.options)
        return film_of(self._display(self._open.state._replace(pointer=None, caret=False)), ())

    def _turn_to(self, time: int) -> int:
        """Returns when the form was sent, which is when its own animations began."""
        if not self._loaded.animated:
            return 0
        if (index := self._track.frame_at(time)) != self._index:
            self._open.receive(*self._loaded.forms[index][:2], resend.edited)
            self._index = index
        return self._track.time_to(index)

    def _display(self, state: State) -> Display:
        if not self._shown or self._shown[0] is not self.form or self._shown[1] != state:
            self._shown = self.form, state, show(self.form.layout, state, self.options)
        return self._shown[2]

    def _describe(self) -> Json:
        form, loaded = self.form, self._loaded
        shown = self._display(form.layout.state)
        if loaded.animated:
            times = timeline.timeline_of_shots(self._track, "forms")
        else:
            times = timeline.timeline_of_form(form, shown, self.options.duration)
        return {
            "bounds": self._bounds,
            "grid": describe.grid_of(form.layout),
            "elements": describe.elements_of(form),
            "takes": 1 if loaded.animated else len(loaded.forms),
            "take": 0 if loaded.animated else self._index,
            "output": loaded.output[-10_000:],
            "diagnostics": describe.diagnostics_of(diagnose(form, self._lint), form),
            "timeline": times,
        }

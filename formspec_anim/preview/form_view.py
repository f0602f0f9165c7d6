"""A page with forms that react to the pointer."""

from functools import cached_property

from formspec_anim.film.film import Film, ops_at
from formspec_anim.film.pipeline import Displayed, film_of_forms
from formspec_anim.film.showing import show
from formspec_anim.form import resend
from formspec_anim.form.open_form import OpenForm
from formspec_anim.preview import timeline
from formspec_anim.preview.message import Json
from formspec_anim.preview.open_view import OpenView, pictured
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.view import Moment, moment_of
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options


class FormView(OpenView):
    """Shows a file's form, or one form at a time of a Lua file or a recording."""

    def __init__(self, loaded: Forms, options: Options, chosen: int, problems: Problems) -> None:
        # Of separate forms, the one that was shown last is the one that the player sees.
        last = len(loaded.forms) - 1
        self._index = 0 if loaded.animated else chosen if 0 <= chosen <= last else last
        super().__init__(OpenForm(*loaded.forms[self._index][:2]), options)
        self._loaded, self._problems = loaded, problems
        self._track = timeline.track_of([timed.duration for timed in loaded.forms])
        self._bounds = self._display(self.open.state).bounds
        self._described, self._outline = self.form, self._describe()
        self._boxes: Json = {}

    def take_over(self, earlier: "FormView") -> None:
        old = earlier.open
        _carry_over(old, self.open, stacks=old.environment.scene == self.open.environment.scene)
        self.input = earlier.input

    def react(self, event: Json) -> None:
        self.input.react(self.open, event)  # nothing answers, so the form stays open

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            self._turn_to(0)
            return Moment(ops_at(self._display(self.open.state), None), None)
        start = self._turn_to(time)
        end = self._track.next_change(time) if self._loaded.animated else None
        return moment_of(self._display(self.open.state), start, time, end)

    def parts(self, *, playing: bool) -> Json:
        """Describe the form for the page. A playing recording's elements are not listed."""
        if self._described is not self.form and not (playing and self._loaded.animated):
            self._described, self._outline = self.form, self._describe()
        if self._described is self.form:
            self._boxes = self._measure()[1]
        return {"form": self._outline, "boxes": {}, **self._boxes, **self._input_parts()}

    def film(self) -> Film:
        def displayed(timed: TimedForm, options: Options) -> Displayed:
            _carry_over(self.open, each := OpenForm(timed.source, timed.environment), stacks=True)
            return show(each.layout, pictured(each.state), options), lambda: []

        if self._loaded.animated:
            return film_of_forms(self._loaded.forms, self.options, displayed)
        return super().film()

    def _turn_to(self, time: int) -> int:
        """Show the recording's form for this time, and return when that form was sent."""
        if not self._loaded.animated:
            return 0
        if (index := self._track.frame_at(time)) != self._index:
            self.open.receive(*self._loaded.forms[index][:2], resend.edited)
            self._index = index
        return self._track.time_to(index)

    @cached_property
    def _times(self) -> Json:
        if self._loaded.animated:
            return timeline.timeline_of_forms(self._loaded.forms, self._track)
        return timeline.timeline_of_form(self.form, self.options.duration)

    def _describe(self) -> Json:
        loaded, shown = self._loaded, self._display(self.form.layout.state)
        titles = [] if loaded.animated else [_title(timed) for timed in loaded.forms]
        takes = [] if loaded.animated else [timed.source.text for timed in loaded.forms]
        return self._outline_of(shown) | {
            "takes": len(titles) or 1,
            "take": 0 if loaded.animated else self._index,
            "titles": titles,
            "output": loaded.output[-10_000:],
            **self._problems.of_drawn(self.form, shown, takes),
            "timeline": self._times,
        }


def _carry_over(old: OpenForm, new: OpenForm, *, stacks: bool) -> None:
    new.state = resend.edited(old.state, old.layout, new.layout)
    if stacks and old.stacks:
        new.restock(old.stacks)


def _title(timed: TimedForm) -> str:
    source = timed.source
    line = f"line {source.origin(0).line}" if source.origin else ""
    return ", ".join(filter(None, [source.title[:60], line]))

"""What a page has open: forms that react to the pointer, or a film that only plays."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from formspec_anim.anim.film import film_playing
from formspec_anim.anim.performance import Performance
from formspec_anim.films import load_film
from formspec_anim.geometry import NOWHERE
from formspec_anim.layout.display import Display
from formspec_anim.layout.state import State
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.paint.ops import Op
from formspec_anim.pipeline.film import Film, fallback_ops, film_of, ops_at
from formspec_anim.pipeline.form import Form, lay_out, show
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.shots import Takes
from formspec_anim.preview import describe, hand, timeline
from formspec_anim.preview.message import Json
from formspec_anim.project.config import lint_settings_for
from formspec_anim.schedule.plan import Playback

NO_FORM: Json = {
    "bounds": NOWHERE,
    "grid": None,
    "elements": [],
    "takes": 1,
    "take": 0,
    "output": "",
    "diagnostics": [],
    "timeline": timeline.STILL,
}


class Moment(NamedTuple):
    ops: Sequence[Op]
    until: int | None  # when the picture changes by itself


class Movie:
    """A story has a pointer of its own, so the page's does nothing."""

    def __init__(self, film: Film, options: Options) -> None:
        self.client, self.options, self._film = film.client, options, film
        self._cuts = film.play(Playback(loop=False)).cuts
        self._track = timeline.track_of([cut.duration for cut in self._cuts])
        outline = NO_FORM | {
            "bounds": film.bounds,
            "diagnostics": describe.diagnostics_of(film.diagnostics, None),
            "timeline": timeline.timeline_of_shots(self._track, "story"),
        }
        self._parts: Json = {"form": outline, "boxes": {}, "typing": False, "scrolls": False}

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            return Moment(self._film.fallback(), None)
        return Moment(self._cuts[self._track.frame_at(time)].ops(), self._track.next_change(time))

    def parts(self, *, playing: bool) -> Json:
        return self._parts

    def film(self) -> Film:
        return self._film


class Forms:
    """The form of a file, or those of a Lua file or a recording, of which one shows at a time."""

    def __init__(self, path: Path, takes: Takes, options: Options, chosen: int) -> None:
        self.client, self.options = takes.takes[0].setting.client, options
        self._path, self._takes = path, takes
        self._lint = LintOptions(**lint_settings_for(path), fixes=False)
        self._track = timeline.track_of([take.duration for take in takes.takes])
        # Of separate forms, the one that was shown last is the one that the player sees.
        last = len(takes.takes) - 1
        self._index = 0 if takes.animated else chosen if 0 <= chosen <= last else last
        self.form = self._lay_out(self._index)
        self.state = self.form.layout.state
        self._shown: tuple[Form, State, Display] | None = None
        self._boxes: tuple[Form, object, Json] | None = None
        self._bounds = self._display(self.state).bounds
        self._described, self._outline = self.form, self._describe()

    def take_over(self, earlier: "Forms") -> None:
        self.state = hand.carried(earlier.state, earlier.form.layout, self.form.layout)

    def react(self, event: Json) -> None:
        self.state = hand.react(self.form.layout, self.state, event)

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            self._turn_to(0)
            return Moment(fallback_ops(self._display(self.state)), None)
        start = self._turn_to(time)
        shown = self._display(self.state)
        changes = (track.next_change(time - start) for track in shown.tracks)
        ends = [start + change for change in changes if change is not None]
        if self._takes.animated and (end := self._track.next_change(time)) is not None:
            ends.append(end)
        return Moment(ops_at(shown, time - start), min(ends, default=None))

    def parts(self, *, playing: bool) -> Json:
        """While a recording plays, its forms pass too quickly to be listed."""
        if self._described is not self.form and not playing:
            self._described, self._outline = self.form, self._describe()
        form, values = self._described, self.state.values
        if not self._boxes or self._boxes[0] is not form or self._boxes[1] is not values:
            state = self.state if form is self.form else form.layout.state
            self._boxes = form, values, describe.boxes_of(form, state)
        wants = hand.wants(self.form.layout, self.state)
        return {"form": self._outline, "boxes": self._boxes[2], **wants}

    def film(self) -> Film:
        """As the player left it, but for the pointer."""
        if self._takes.animated:
            return load_film(self._path, self.options)
        return film_of(self._display(self.state._replace(pointer=None, caret=False)), ())

    def _lay_out(self, index: int) -> Form:
        take = self._takes.takes[index]
        return lay_out(take.source, take.setting)

    def _turn_to(self, time: int) -> int:
        """Returns when the form was sent, which is when its own animations began."""
        if not self._takes.animated:
            return 0
        if (index := self._track.frame_at(time)) != self._index:
            form = self._lay_out(index)
            self.state = hand.carried(self.state, self.form.layout, form.layout)
            self._index, self.form = index, form
        return self._track.time_to(index)

    def _display(self, state: State) -> Display:
        if not self._shown or self._shown[0] is not self.form or self._shown[1] != state:
            self._shown = self.form, state, show(self.form.layout, state, self.options)
        return self._shown[2]

    def _describe(self) -> Json:
        form, takes = self.form, self._takes
        shown = self._display(form.layout.state)
        if takes.animated:
            times = timeline.timeline_of_shots(self._track, "forms")
        else:
            times = timeline.timeline_of_form(form, shown, self.options.duration)
        return {
            "bounds": self._bounds,
            "grid": describe.grid_of(form.layout),
            "elements": describe.elements_of(form),
            "takes": 1 if takes.animated else len(takes.takes),
            "take": 0 if takes.animated else self._index,
            "output": takes.output[-10_000:],
            "diagnostics": describe.diagnostics_of(diagnose(form, self._lint), form),
            "timeline": times,
        }


class Trial(Movie):
    """A form with a named animation playing on one of its elements."""

    def __init__(self, forms: Forms, element: str, performance: Performance) -> None:
        # A form from Lua or a recording brings a scene that its file's name does not lead to.
        options = forms.options._replace(beneath=forms.form.layout.scene)
        super().__init__(film_playing(forms.form.source, element, performance, options), options)
        times = timeline.timeline_of_trial(performance, self._track.period, element)
        outline = forms.parts(playing=False)["form"] | {"timeline": times}
        boxes = describe.boxes_of(forms.form, forms.form.layout.state)
        self._parts |= {"form": outline, "boxes": boxes}

"""What a page has open: forms that react to the pointer, or a story or a trial that only plays."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from formspec_anim.anim.film import film_playing
from formspec_anim.anim.performance import Performance
from formspec_anim.checks import check_story
from formspec_anim.films import load_film
from formspec_anim.geometry import NOWHERE, union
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
from formspec_anim.scene.scene import Scene
from formspec_anim.schedule.plan import Playback
from formspec_anim.story import carry, slots
from formspec_anim.story.director import act
from formspec_anim.story.film import display_of, periods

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


_INERT: Json = {"boxes": {}, "typing": False, "scrolls": False}
_REST, _MOST_RESTS = 100, 50  # milliseconds, and shots


class Moment(NamedTuple):
    ops: Sequence[Op]
    until: int | None  # when the picture changes by itself


def _moment(shown: Display, start: int, time: int, end: int | None) -> Moment:
    """The form's own animations began at `start`, and something else is shown from `end` on."""
    changes = (track.next_change(time - start) for track in shown.tracks)
    ends = [start + change for change in changes if change is not None]
    return Moment(ops_at(shown, time - start), min(filter(None, [*ends, end]), default=None))


def _lint_of(path: Path) -> LintOptions:
    return LintOptions(**lint_settings_for(path), fixes=False)


class Story:
    """It has a pointer of its own, so the page's does nothing. A shot is drawn when it is due."""

    def __init__(self, path: Path, options: Options) -> None:
        acted = act(path, options)
        self.client, self.options = acted.client, options
        self._path, self._shots = path, acted.shots
        self._track = timeline.track_of([shot.duration for shot in acted.shots])
        self._display = lru_cache(maxsize=1)(lambda index: display_of(acted.shots[index], options))
        # What holds still for long is worth room in the picture, such as a tooltip.
        typical = {shot.page: index for index, shot in enumerate(acted.shots)}
        resting = [index for index, shot in enumerate(acted.shots) if shot.duration >= _REST]
        shown = {
            index: self._display(index) for index in {*typical.values(), *resting[:_MOST_RESTS]}
        }
        durations = [
            duration
            for shot in acted.shots
            for _, duration in periods(shot, shown[typical[shot.page]].tracks)
        ]
        self._parts = _INERT | {
            "form": NO_FORM
            | {
                "bounds": union(each.bounds for each in shown.values()),
                "diagnostics": describe.diagnostics_of(check_story(acted, _lint_of(path)), None),
                "timeline": timeline.timeline_of_shots(timeline.track_of(durations), "story"),
            }
        }

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            return Moment(fallback_ops(self._display(0)), None)
        index = self._track.frame_at(time)
        start, end = self._shots[index].opened, self._track.next_change(time)
        return _moment(self._display(index), start, time, end)

    def parts(self, *, playing: bool) -> Json:
        return self._parts

    def film(self) -> Film:
        return load_film(self._path, self.options)


class Forms:
    """The form of a file, or those of a Lua file or a recording, of which one shows at a time."""

    def __init__(self, path: Path, takes: Takes, options: Options, chosen: int) -> None:
        self.client, self.options = takes.takes[0].setting.client, options
        self._path, self._takes = path, takes
        self._lint = _lint_of(path)
        self._stacks: dict[slots.Address, str] = {}  # those that the player has moved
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
        self.state = carry.edited(earlier.state, earlier.form.layout, self.form.layout)
        if earlier._stacks and earlier._scene == self._scene:
            self._restock(earlier._stacks)

    def react(self, event: Json) -> None:
        self.state, moved = hand.react(self.form.layout, self.state, event)
        if moved or (self._stacks and event["type"] == "reset"):
            self._restock({**self._stacks, **moved} if moved else {})

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            self._turn_to(0)
            return Moment(fallback_ops(self._display(self.state)), None)
        start = self._turn_to(time)
        end = self._track.next_change(time) if self._takes.animated else None
        return _moment(self._display(self.state), start, time, end)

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

    @property
    def _scene(self) -> Scene:
        return self._takes.takes[self._index].setting.scene

    def _restock(self, stacks: dict[slots.Address, str]) -> None:
        self._stacks = stacks
        self.form = self._lay_out(self._index)

    def _lay_out(self, index: int) -> Form:
        source, setting, _ = self._takes.takes[index]
        form = lay_out(source, setting)
        if not self._stacks:
            return form
        return lay_out(source, setting._replace(scene=slots.stocked(form.layout, self._stacks)))

    def _turn_to(self, time: int) -> int:
        """Returns when the form was sent, which is when its own animations began."""
        if not self._takes.animated:
            return 0
        if (index := self._track.frame_at(time)) != self._index:
            form = self._lay_out(index)
            self.state = carry.edited(self.state, self.form.layout, form.layout)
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


class Trial:
    """A form with a named animation playing on one of its elements."""

    def __init__(self, forms: Forms, element: str, performance: Performance) -> None:
        # A form from Lua or a recording brings a scene that its file's name does not lead to.
        self.options = forms.options._replace(beneath=forms.form.layout.scene)
        self._film = film_playing(forms.form.source, element, performance, self.options)
        self.client, self._cuts = self._film.client, self._film.play(Playback(loop=False)).cuts
        self._track = timeline.track_of([cut.duration for cut in self._cuts])
        times = timeline.timeline_of_trial(performance, self._track.period, element)
        outline = forms.parts(playing=False)["form"] | {"timeline": times}
        boxes = describe.boxes_of(forms.form, forms.form.layout.state)
        self._parts = _INERT | {"form": outline, "boxes": boxes}

    def moment(self, time: int) -> Moment:
        if not self.options.client_support:
            return Moment(self._film.fallback(), None)
        return Moment(self._cuts[self._track.frame_at(time)].ops(), self._track.next_change(time))

    def parts(self, *, playing: bool) -> Json:
        return self._parts

    def film(self) -> Film:
        return self._film


Show = Forms | Story | Trial

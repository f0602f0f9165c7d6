"""A page that plays a story."""

from functools import lru_cache
from itertools import accumulate

from formspec_anim.base.geometry import Rect, union
from formspec_anim.film.backdrop import shaded_to
from formspec_anim.film.film import Film, ops_at
from formspec_anim.film.sizing import padded
from formspec_anim.film.story import (
    bounds_of,
    display_of,
    extent_of,
    has_stage,
    stage_of,
    story_film,
)
from formspec_anim.playing.story.story_run import StoryRun
from formspec_anim.preview import timeline
from formspec_anim.preview.message import Json
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.view import NO_FORM, NOT_CLICKABLE, Moment, moment_of
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import periods

_REST, _MOST_RESTS = 100, 50  # milliseconds, and shots


class StoryView:
    """It has a pointer of its own, so the page's does nothing. A shot is drawn when it is due."""

    def __init__(self, run: StoryRun, options: Options, problems: Problems) -> None:
        run.require_playable(options)
        self.client, self.options = run.client, options
        self._run, self._shots = run, run.shots
        self._track = timeline.track_of([shot.duration for shot in run.shots])
        self._starts = [0, *accumulate(self._track.durations)]
        self._display = lru_cache(maxsize=1)(lambda index: display_of(run.shots[index], options))
        # What holds still for long is worth room in the picture, such as a tooltip.
        typical = {shot.sent: index for index, shot in enumerate(run.shots)}
        resting = [index for index, shot in enumerate(run.shots) if shot.duration >= _REST]
        shown = {
            index: self._display(index) for index in {*typical.values(), *resting[:_MOST_RESTS]}
        }
        durations = [
            duration
            for shot in run.shots
            for _, duration in periods(shown[typical[shot.sent]].tracks, shot.age, shot.duration)
        ]
        extents, window = set(map(extent_of, shown.values())), run.client.window
        if has_stage(run) or options.aspect:  # then the size decides what is drawn where
            every = (*run.shots, *run.snapshots.values())
            extents = {extent_of(display_of(shot, options)) for shot in every if shot.showing}
        self._stage = stage_of(run, extents, options) if has_stage(run) else None
        saved = padded(window if options.full_window else bounds_of(run, extents), options)
        saved = self._stage.area if self._stage else saved
        self.area: Rect = union([window, saved])  # what the page is sent
        form = {
            "bounds": saved.moved(-self.area.left, -self.area.top),
            **problems.parts(),
            "timeline": timeline.timeline_of_shots(timeline.track_of(durations), "story"),
        }
        self._parts = NOT_CLICKABLE | {"form": NO_FORM | form}

    def moment(self, time: int) -> Moment:
        index = self._track.frame_at(time) if self.options.client_support else 0
        shot = self._shots[index]
        if self.options.client_support:
            # The film's time is not the world's, once the camera has been off.
            opened, end = self._starts[index] - shot.age, self._track.next_change(time)
            ops, until = moment_of(self._display(index), opened, time, end)
        else:
            ops, until = ops_at(self._display(0), None), None
        if self._stage:
            return Moment(self._stage.around(ops, shot.cues), until)
        return Moment(shaded_to(self.area, self.client.window, ops), until)

    def parts(self, *, playing: bool) -> Json:
        return self._parts

    def film(self) -> Film:
        return story_film(self._run, self.options)

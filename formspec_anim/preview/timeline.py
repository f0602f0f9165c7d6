"""The page's timeline: a row for each animation, with the times at which its frames begin."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from formspec_anim.base import limits
from formspec_anim.base.errors import LimitError
from formspec_anim.form.form import LaidOutForm, lay_out
from formspec_anim.form.layout.pen import Pen, Sheet
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import Widget
from formspec_anim.paint.ops import Animated
from formspec_anim.playing.animations.performance import Performance
from formspec_anim.playing.animations.plain_text import texture_of
from formspec_anim.preview.editor.structure import numbers_of
from formspec_anim.preview.message import Json
from formspec_anim.project.forms import TimedForm
from formspec_anim.schedule.changes import periods
from formspec_anim.schedule.plan import Playback, plan
from formspec_anim.schedule.track import Track

STILL: Json = {"length": 0, "rows": []}
_MOST_ROWS = 40
_MOST_FORMS, _MOST_STEPS = 200, 500
_MAY_MOVE = re.compile(r"(?:animated_image|model)\s*\[")


def track_of(durations: Sequence[int]) -> Track:
    """Make a track that plays once, with one frame for each duration."""
    return Track(len(durations), tuple(max(each, 1) for each in durations), oneshot=True)


def timeline_of_shots(track: Track, label: str) -> Json:
    row = _row(track, track.period, label, None) | {"oneshot": False}
    return {"length": track.period, "rows": [row]} if track.frames > 1 else STILL


def timeline_of_trial(performance: Performance, length: int, label: str) -> Json:
    marks = []
    for time, _ in periods([performance], 0, min(performance.length or length, length)):
        part, start = performance.part_at(time)
        marks.append((time, part.clock.frame_at(time - start) + 1))
    frames, once = performance.main.clip.frames, performance.length is not None
    row = {"label": label, "element": None, "frames": frames, "oneshot": once, "marks": marks}
    return {"length": length, "rows": [row]}


def timeline_of_forms(forms: Sequence[TimedForm], track: Track) -> Json:
    """Make a recording's timeline. `steps` are the times when an animation in a form moves."""
    steps: list[int] = []
    moving = ((n, each) for n, each in enumerate(forms) if _MAY_MOVE.search(each.source.text))
    for index, (source, environment, duration) in islice(moving, _MOST_FORMS):
        tracks = [*_animations(lay_out(source, environment))]
        changes = islice(periods([each for each, _ in tracks], 0, max(duration, 1)), _MOST_STEPS)
        steps += [track.time_to(index) + time for time, _ in changes]
    return timeline_of_shots(track, "forms") | {"steps": steps}


def timeline_of_form(form: LaidOutForm, duration: int | None) -> Json:
    animations = [*_animations(form)]
    if not (tracks := [*dict.fromkeys(track for track, _ in animations)]):
        return STILL
    try:
        last = plan(tracks, Playback(duration)).steps[-1]
        length = last.start + last.duration
    except LimitError:  # too many frames for a file, but not for a look
        length = duration or max(track.period for track in tracks)
    numbers, rows = numbers_of(form), dict[tuple[Track, str], Json]()
    for track, widget in animations:
        if (key := (track, _label(widget))) not in rows and len(rows) < _MOST_ROWS:
            rows[key] = _row(track, length, key[1], numbers.get(widget.element))
    return {"length": length, "rows": list(rows.values())}


def _animations(form: LaidOutForm) -> Iterator[tuple[Track, Widget]]:
    """Yield each animation with its widget, including those scrolled out of sight."""
    layout = form.layout
    for view in views_of(layout, layout.state):
        if view.clip.empty:
            if view.widget in layout.widgets:
                continue
            view = view._replace(outer=view.rect)
        view.widget.draw(view, Pen(layout.client, sheet := Sheet(), view.widget.element, view.clip))
        tracks = (track for op in sheet.ops if isinstance(op, Animated) for track in op.tracks)
        yield from ((track, view.widget) for track in tracks if track.frames > 1)


def _label(widget: Widget) -> str:
    element = widget.element
    return widget.name or texture_of(element)[:100] or element.node.name


def _row(track: Track, length: int, label: str, element: int | None) -> Json:
    changes = islice(periods([track], 0, length), limits.FRAMES.most)
    marks = [(time, track.frame_at(time) + 1) for time, _ in changes]
    row = {"label": label, "element": element, "frames": track.frames, "oneshot": track.oneshot}
    return row | {"marks": marks, "fallback": track.fallback_frame + 1}

"""The page's timeline: a row for each animation, with the times at which its frames begin."""

from collections.abc import Sequence
from itertools import islice

from formspec_anim.base import limits
from formspec_anim.base.errors import LimitError
from formspec_anim.form.form import Form
from formspec_anim.form.layout.display import Display
from formspec_anim.form.layout.views import views_of
from formspec_anim.form.layout.widget import View, Widget
from formspec_anim.inputs.animations.performance import Performance
from formspec_anim.inputs.animations.plain_text import texture_of
from formspec_anim.paint.ops import Animated
from formspec_anim.schedule.changes import periods
from formspec_anim.schedule.plan import Playback, plan
from formspec_anim.schedule.track import Track
from formspec_anim.tools.preview.describe import numbers_of
from formspec_anim.tools.preview.message import Json

STILL: Json = {"length": 0, "rows": []}
_MOST_ROWS = 40
_ANIMATING = ("animated_image", "model")


def track_of(durations: Sequence[int]) -> Track:
    """Shots that follow each other, as the frames of one animation."""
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


def timeline_of_form(form: Form, shown: Display, duration: int | None) -> Json:
    if not (tracks := [track for track in shown.tracks if track.frames > 1]):
        return STILL
    try:
        last = plan(tracks, Playback(duration)).steps[-1]
        length = last.start + last.duration
    except LimitError:  # too many frames for a file, but not for a look
        length = duration or max(track.period for track in tracks)
    views, numbers = views_of(form.layout, form.layout.state), numbers_of(form)
    rows: dict[tuple[Track, str], Json] = {}
    animated = [op for op in shown.ops if isinstance(op, Animated)]
    for op in animated[: 10 * _MOST_ROWS]:
        owner = _owner(op, views)
        element = owner.widget.element if owner else None
        label = _label(owner.widget) if owner else "animation"
        for track in op.tracks:
            if track.frames > 1 and (track, label) not in rows and len(rows) < _MOST_ROWS:
                rows[track, label] = _row(track, length, label, numbers.get(element))
    return {"length": length, "rows": list(rows.values())}


def _owner(op: Animated, views: list[View]) -> View | None:
    """An operation does not know its widget, so we take the tightest one around it."""
    return min(
        (view for view in views if view.clip.covers(op.bounds)),
        key=lambda view: (view.clip.area, view.widget.element.node.name not in _ANIMATING),
        default=None,
    )


def _label(widget: Widget) -> str:
    element = widget.element
    return widget.name or texture_of(element)[:100] or element.node.name


def _row(track: Track, length: int, label: str, element: int | None) -> Json:
    changes = islice(periods([track], 0, length), limits.FRAMES.most)
    marks = [(time, track.frame_at(time) + 1) for time, _ in changes]
    row = {"label": label, "element": element, "frames": track.frames, "oneshot": track.oneshot}
    return row | {"marks": marks}

"""The interface of a page's views, and helpers that they share."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from formspec_anim.base.geometry import NOWHERE
from formspec_anim.film.film import Film, ops_at
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.display import Display
from formspec_anim.paint.ops import Op
from formspec_anim.preview import timeline
from formspec_anim.preview.message import Json
from formspec_anim.project.options import Options
from formspec_anim.schedule.changes import next_change

NO_FORM: Json = {
    "bounds": NOWHERE,
    "grid": None,
    "elements": [],
    "takes": 1,
    "take": 0,
    "titles": [],
    "revision": "",
    "output": "",
    "diagnostics": [],
    "seen": [],
    "legacy": False,
    "timeline": timeline.STILL,
}


NOT_CLICKABLE: Json = {"boxes": {}, "grids": {}, "typing": False, "scrolls": False, "outside": None}


class Moment(NamedTuple):
    ops: Sequence[Op]
    until: int | None  # when the picture changes by itself


def moment_of(shown: Display, start: int, time: int, end: int | None) -> Moment:
    """Draw the form at `time`. Its animations began at `start`, and it is replaced at `end`."""
    change = next_change(shown.tracks, time - start)
    ends = filter(None, [change and start + change, end])
    return Moment(ops_at(shown, time - start), min(ends, default=None))


class PageView(Protocol):
    client: Client
    options: Options

    def moment(self, time: int) -> Moment: ...
    def parts(self, *, playing: bool) -> Json: ...
    def film(self) -> Film: ...

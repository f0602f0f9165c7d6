"""One tab of the browser: what it has open, and what it has been sent so far."""

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple

from PIL.Image import Image

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.geometry import Rect
from formspec_anim.film.backdrop import backdrop_color, backdrop_of
from formspec_anim.paint.canvas import Canvas
from formspec_anim.paint.ops import Op
from formspec_anim.paint.painter import Painter
from formspec_anim.preview.downloads import EXPORT_SETTINGS
from formspec_anim.preview.editing import Editing
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.following import Follower
from formspec_anim.preview.message import BadRequestError, Json, checked, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.picker import Pick, Picker
from formspec_anim.preview.story_view import StoryView
from formspec_anim.preview.view import NO_FORM, NOT_CLICKABLE, PageView
from formspec_anim.project.value_types import names_picture
from formspec_anim.syntax.releases import NEWEST

# The options that the page may set. None of them names a file.
SETTINGS: Mapping[str, type] = {
    "window": str,
    "gui_scaling": float,
    "font_size": int,
    "client": str,
    "language": str,
    "backdrop": str,
    "outline": bool,
    "full_window": bool,
    "client_support": bool,
    "call": str,
}
_CLIENTS = [f"5.{minor}" for minor in range(NEWEST.minor, -1, -1)]
_BATCH_SECONDS = 0.03  # the pointer waits while frames are made ahead of their time


class Reply(NamedTuple):
    header: Json
    pixels: list[bytes]  # RGBA, for each patch of each of the header's frames


def settings_in(message: Json) -> Json:
    settings: Json = {}
    for name, value in field(message, "settings", dict, {}).items():
        if name not in SETTINGS:
            raise BadRequestError(f"`{name}` is not a setting")
        is_newest = name == "client" and value in ("", None)
        settings[name] = None if is_newest else checked(value, SETTINGS[name], name)
    if names_picture(settings.get("backdrop")):  # the page can only go back to the user's picture
        del settings["backdrop"]
    return settings


class PreviewPage:
    def __init__(self, loader: Follower, history: History) -> None:
        self.loader, self.editing = loader, Editing(loader, history)
        self.history, self._serial = history, 0
        self._own_settings: Json | None = None
        self._showing: PageView | None = None
        self._picker: Picker | None = None
        self._sent: Json = {}
        self._canvas: tuple[object, Canvas] | None = None
        self._setup: tuple[object, Json] = (None, {})

    @property
    def showing(self) -> PageView:
        if self._showing is None:
            raise FormspecError(self.loader.error or "there is no picture yet")
        return self._showing

    def sync(self, message: Json, given: Mapping[str, Any], common: Json) -> Reply:
        """Apply the page's input, and answer with only what the page does not have yet."""
        if field(message, "serial", int, 0) != self._serial:  # a reply was lost
            self._sent, self._canvas = {}, None
        self.loader.refresh(given, self._settings(message), field(message, "take", int, -1))
        view, reply = self.loader.view, Reply({}, [])
        parts = {**common, "shown": view is not None, "error": self.loader.error, "draft": None}
        parts |= {"functions": self.loader.functions, "shared": self.loader.shared_settings}
        parts["stopped"] = False
        if view is None:
            parts |= {"form": NO_FORM, "things": [], "world": {}, "log": [], "closed": False}
            parts |= NOT_CLICKABLE
            self._pick(None, message, parts)
        else:
            try:
                reply = self._draw(view, message, parts)
            except BadRequestError:
                raise
            except FormspecError as error:
                parts["error"], self._canvas = str(error), None
        if self.loader.error_log:
            parts["log"] = self.loader.error_log
        news = {name: part for name, part in parts.items() if self._lacks(name, part)}
        self._sent |= parts
        self._serial += 1
        return Reply({**reply.header, "serial": self._serial, "parts": news}, reply.pixels)

    def _settings(self, message: Json) -> Mapping[str, Any]:
        """Where pages share their settings, the page that has changed them last decides."""
        settings, shared = settings_in(message), self.loader.shared_settings
        before, self._own_settings = self._own_settings, settings
        return (
            shared
            if shared is not None and settings in (before, self._sent.get("shared"))
            else settings
        )

    def _draw(self, view: PageView, message: Json, parts: Json) -> Reply:
        view.client.budget.renew()  # it is for one picture, and a page asks for any number
        self._showing = view = self._pick(view, message, parts) or view
        for event in field(message, "events", list, []):
            if isinstance(view, OpenView):
                view.react(checked(event, dict, "event"))
        dragged = self.editing.draft(view, message) or view
        time = max(field(message, "time", int, 0), 0)
        reply = self._frames(dragged, time, field(message, "end", int, 0))
        parts |= dragged.parts(playing=field(message, "playing", bool, False))
        if self.loader.error:
            parts |= {"error": self.loader.error, "stopped": False}
        parts |= self.editing.parts(view, message) | {"setup": self._setup_of(view)}
        return reply

    def _lacks(self, name: str, part: object) -> bool:
        return name not in self._sent or not (self._sent[name] is part or self._sent[name] == part)

    def _pick(self, view: PageView | None, message: Json, parts: Json) -> PageView | None:
        """Adds the parts of the Animations tab. Returns the view of one that is being tried."""
        if "picker" not in message:
            return None
        if self._picker is None or view is None or self._picker.view is not view:
            self._picker = Picker(self.loader.path, view)
        look, trial = self._picker.look(Pick.of(field(message, "picker", dict)))
        parts |= {"library": self._picker.listing, "look": look}
        return trial

    def _setup_of(self, view: PageView) -> Json:
        if self._setup[0] is not view.options:
            settings = {name: getattr(view.options, name) for name in SETTINGS}
            settings["font_size"] = view.client.font_size
            settings["backdrop"] = str(view.options.backdrop)
            settings |= {name: getattr(view.options, name) for name in EXPORT_SETTINGS}
            setup: Json = {"settings": settings, "languages": view.client.media.languages()}
            setup |= {"backdrop": backdrop_color(view.options), "clients": _CLIENTS}
            self._setup = view.options, setup
        return self._setup[1]

    def _frames(self, view: PageView, start: int, end: int) -> Reply:
        """Draw the frame at `start`, and as many before `end` as the time budget allows."""
        frames, pixels = [], []
        time, deadline = start, monotonic() + _BATCH_SECONDS
        while True:
            ops, until = view.moment(time)
            image, patches = self._paint(view, ops)
            frames.append({"time": time, "until": until, "patches": patches})
            pixels += [image.crop(rect).tobytes() for rect in patches]
            if until is None or until >= end or monotonic() > deadline:
                return Reply({"size": image.size, "frames": frames}, pixels)
            time = until

    def _paint(self, view: PageView, ops: Sequence[Op]) -> tuple[Image, Sequence[Rect]]:
        """Paint the whole window, so that a tooltip outside the form does not shift it."""
        client = view.client
        area = view.area if isinstance(view, StoryView) else client.window
        backdrop = backdrop_of(view.options, client, area)
        if self._canvas and self._canvas[0] == (client, backdrop, area):
            return self._canvas[1].image, self._canvas[1].show(ops)
        canvas = Canvas(Painter(client.textures, client.window.size), ops, area, backdrop)
        self._canvas = (client, backdrop, area), canvas
        return canvas.image, [Rect.at((0, 0), area.size)]

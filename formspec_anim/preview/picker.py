"""The picker: browsing the library of named animations, and trying one on the form."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.form.layout.client import Client
from formspec_anim.media.library import default_folders
from formspec_anim.media.scene.scene import Scene
from formspec_anim.playing.animations.editing import delete_entry, save_entry
from formspec_anim.playing.animations.library import Library, library_path, load_library
from formspec_anim.playing.animations.performance import Performance, files_of, resolve
from formspec_anim.playing.animations.plain_text import AnimationTarget, emit, spots_of
from formspec_anim.playing.animations.reference import SEQUENCE, expanded, normalize, read_value
from formspec_anim.preview.editor.structure import numbers_of
from formspec_anim.preview.form_view import FormView
from formspec_anim.preview.message import BadRequestError, Json, field
from formspec_anim.preview.questions import thumbnail
from formspec_anim.preview.trial_view import TrialView
from formspec_anim.preview.view import PageView
from formspec_anim.project.environment import environment_for
from formspec_anim.project.options import Options

_MOST_THUMBNAILS = 24


class Pick(NamedTuple):
    reference: str  # a name, a clip or JSON
    once: bool  # makes a clip a one-shot
    element: str
    trying: bool

    @staticmethod
    def of(message: Json) -> "Pick":
        return Pick(
            field(message, "reference", str, ""),
            field(message, "once", bool, False),
            field(message, "element", str, ""),
            field(message, "trying", bool, False),
        )

    @property
    def value(self) -> Mapping[str, object]:
        value = expanded(read_value(self.reference))
        return {**value, "oneshot": True} if self.once and "texture" in value else value


class Picker:
    """The library's animations for one view. It is made anew with each new view."""

    def __init__(self, file: Path, view: PageView | None) -> None:
        """Without a `view`, the textures are those around the file."""
        self.view = view
        self._client = view.client if view else _client_near(file)
        self._library, error = Library(library_path(file)), ""
        try:
            self._library = load_library(self._library.path)
        except FormspecError as fault:
            error = str(fault)
        self._spots, numbers = {}, {}
        if isinstance(view, FormView):
            self._spots, numbers = spots_of(view.form.layout), numbers_of(view.form)
        likeliest = sorted(self._spots.items(), key=lambda each: _unlikeliness(each[1]))
        self.listing: Json = {
            "path": str(self._library.path),
            "error": error,
            "entries": self._entries(),
            "spots": [[name, numbers.get(spot.element)] for name, spot in likeliest],
        }
        self._last: tuple[Pick, Json | None, TrialView | None] | None = None

    def look(self, pick: Pick) -> tuple[Json | None, TrialView | None]:
        """Describe the picked animation and, if asked, make a view that plays it."""
        if self._last is None or self._last[0] != pick:
            try:
                look, trial = self._look(pick) if pick.reference.strip() else (None, None)
            except FormspecError as error:
                look, trial = {"error": str(error)}, None
            self._last = pick, look, trial
        return self._last[1:]

    def _entries(self) -> list[Json]:
        library, client = self._library, self._client
        named = [(name, name, "activity") for name in library.activities] + [
            (name, SEQUENCE * (name in library.activities) + name, "sequence")
            for name in library.sequences
        ]
        entries = []
        for name, reference, kind in sorted(named):
            performance = resolve({"name": reference}, library)
            first = thumbnail(client, performance.main.clip.texture_of(0))
            entry = {"name": name, "reference": reference, "kind": kind, "thumbnail": first}
            entries.append(entry | _facts(performance, client))
        return entries

    def _look(self, pick: Pick) -> tuple[Json, TrialView | None]:
        normalized, view = normalize(pick.value), self.view
        performance = resolve(normalized.complete(), self._library)
        spot, clip = self._spots.get(pick.element), performance.main.clip
        text, notes = emit(performance, spot.pos, spot.size) if spot else emit(performance)
        frames = range(min(clip.frames, _MOST_THUMBNAILS))
        look = _facts(performance, self._client) | {
            "text": text,
            "notes": [*normalized.notes, *notes],
            "thumbnails": [thumbnail(self._client, clip.texture_of(frame)) for frame in frames],
        }
        if pick.trying and spot and isinstance(view, FormView):
            return look, TrialView(view, pick.element, performance)
        return look, None


def _client_near(file: Path) -> Client:
    return environment_for(None, Options(), Scene(media=tuple(default_folders(file)))).client


def _unlikeliness(spot: AnimationTarget) -> tuple[bool, bool]:
    kind = spot.element.node.name
    return kind != "animated_image", "image" not in kind


def _facts(performance: Performance, client: Client) -> Json:
    files = files_of(performance, client.media)
    return {
        "length": performance.length,
        "period": performance.main.period,
        "frames": performance.main.clip.frames,
        "missing": [f"{file.role}: {file.name}" for file in files if not file.found],
    }


def edit_library(file: Path, message: Json) -> tuple[Path, tuple[str, ...]]:
    """Save or delete an entry. Return the library's path, and notes for the user."""
    path, name = library_path(file), field(message, "name", str)
    match field(message, "action", str):
        case "save":
            value, saved = Pick.of(message).value, load_library(path)
            taken = saved.activities if "pool" in value or "intro" in value else saved.sequences
            if name in taken and not field(message, "replace", bool, False):
                raise FormspecError(f"there is an animation `{name}` already; choose another name")
            return path, save_entry(path, name, value)
        case "delete":
            delete_entry(path, name)
            return path, ()
        case unknown:
            raise BadRequestError(f"`{unknown}` is not an action")

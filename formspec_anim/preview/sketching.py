"""A mod's sketches in the preview: forms that are drawn from the Lua alone."""

import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.filetypes import LUA
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.change.saving import Contents
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.following import Follower, lua_of, lua_places
from formspec_anim.preview.form_view import FormView
from formspec_anim.preview.message import Json, NotListedError
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import find_config, options_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options

if TYPE_CHECKING:
    from formspec_anim.film.sketches import Sketch

SKETCH = ":sketch:"  # before a sketch's name, among the names of files


class SketchList:
    """The sketches of a folder. Its Lua is read again only when it has changed."""

    def __init__(self, folder: Path, given: Mapping[str, Any]) -> None:
        self.folder, self._given = folder, given
        self._lock = threading.Lock()
        self._lua: Contents | None = None
        self._entries: list[Json] = []

    def entries(self) -> list[Json]:
        """While the Lua is broken, they stay as they were."""
        with self._lock:
            if lua_of(self.folder) != self._lua:
                try:
                    self._read(options_for(self.folder / "init.lua", self._given))
                except FormspecError:
                    return self._entries
            return self._entries

    def drawn(self, options: Options) -> tuple[list["Sketch"], Contents]:
        """The sketches, and the Lua that they were made from."""
        with self._lock:
            return self._read(options)

    def _read(self, options: Options) -> tuple[list["Sketch"], Contents]:
        from formspec_anim.film.sketches import sketches_of  # loads the Lua reader

        self._lua = lua_of(self.folder)
        sketches = sketches_of(self.folder, options)
        self._entries = [
            {"file": SKETCH + each.name, "whole": each.is_whole}
            | {"place": f"{Path(each.place.file).name}:{each.place.line}"}
            for each in sketches
        ]
        return sketches, self._lua


class SketchLoader(Follower):
    def __init__(self, sketches: SketchList, file: str, watcher: Watcher) -> None:
        super().__init__(sketches.folder / "init.lua", watcher, endings=(LUA,))
        self.file, self._sketches = file, sketches
        self._asked: Mapping[str, Any] | None = None

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        if not self._changes() and settings == self._asked:
            return
        self._asked, began, trees = settings, time.time(), [self._sketches.folder]
        try:
            view = self._load({**given, **settings})
            if isinstance(self.view, FormView):
                view.take_over(self.view)
            self.view, self.error = view, ""
            trees += view.client.media.folders
        except NotListedError as error:
            if self.view is None:
                raise
            self.error = str(error)
        except FormspecError as error:
            self.error = str(error)
        self._follow([*filter(None, [find_config(self.path)])], trees, began)

    def places_of(self, form: LaidOutForm) -> Places:
        return lua_places(form, self.read)

    def _load(self, given: Mapping[str, Any]) -> FormView:
        options = options_for(self.path, given)
        sketches, read = self._sketches.drawn(options)
        sketch = next((each for each in sketches if SKETCH + each.name == self.file), None)
        if sketch is None:
            raise NotListedError(f"the Lua has no form `{self.file.removeprefix(SKETCH)}`")
        forms = Forms([TimedForm(sketch.source, sketch.environment)])
        view = FormView(forms, options, -1, Problems(self._sketches.folder, given))
        self.read = read
        return view

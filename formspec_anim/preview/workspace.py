"""All that one server previews: a file or a folder, and the pages that are open on it."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import FORMSPEC, LUA
from formspec_anim.base.guard import real_path
from formspec_anim.preview import downloads, questions
from formspec_anim.preview.editor import starters
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.inputs import Inputs, Listing, listing_of, spellings
from formspec_anim.preview.loading import Loader
from formspec_anim.preview.message import Json, NotListedError, field
from formspec_anim.preview.open_view import OpenView
from formspec_anim.preview.page import PreviewPage, Reply
from formspec_anim.preview.picker import edit_library
from formspec_anim.preview.play.played_mod import PLAY, PlayedMod, has_server, playable_folder
from formspec_anim.preview.sketching import SKETCH, SketchList, SketchLoader
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import options_for
from formspec_anim.project.environment import environment_for

_MOST_PAGES = 8  # each holds a window of pixels; one that is dropped starts again


class Workspace:
    def __init__(self, root: Path, given: Mapping[str, Any]) -> None:
        """`given` holds the options of the command line."""
        environment_for(None, options_for(None, given))  # no save could fix a fault in these
        self._is_folder = os.path.isdir(root)  # noqa: PTH112  # never raises
        if not self._is_folder:
            read_bytes(root)  # says what is wrong with the path
        self._root, self._given = root, given
        self._folder = root if self._is_folder else root.parent
        self._pages: dict[str, PreviewPage] = {}
        self._dropped = False  # a page was, and we no longer know which files it follows
        self._histories: dict[Path, History] = defaultdict(History)
        self._renderer = threading.Lock()
        self._news, self._changes, self._closed = threading.Condition(), 0, False
        self._watcher = Watcher(self._notice)
        self._listing = Listing({} if self._is_folder else {root.name: root}, Inputs())
        self._relist = self._is_folder
        played = playable_folder(root)
        self._played_mod = PlayedMod(played, self._watcher) if played else None
        self._sketches = SketchList(played, given) if played else None
        self._listed()

    def close(self) -> None:
        with self._news:
            self._closed = True
            self._news.notify_all()
        self._watcher.close()
        if self._played_mod:
            with self._renderer:
                self._played_mod.close()

    def wait(self, seen: int, timeout: float) -> int | None:
        """Wait until the count of changes is not `seen`, and return it; None once closed."""
        with self._news:
            self._news.wait_for(lambda: self._changes != seen or self._closed, timeout)
            return None if self._closed else self._changes

    def sync(self, message: Json) -> Reply:
        with self._renderer:
            name, page = self._page(message)
            files = [*self._listing.files]
            listed = files if self._is_folder or files[1:] else []
            place: Json = {"root": real_path(self._folder).name, "file": name, "files": listed}
            place |= {"playable": bool(self._played_mod), "folder": self._is_folder}
            return page.sync(message, self._given, {"place": place})

    def download(self, message: Json) -> tuple[bytes, list[str]]:
        with self._renderer:
            return downloads.picture_of(self._page(message)[1].showing, message)

    def ask(self, message: Json) -> object:
        with self._renderer:
            return questions.answer(self._page(message)[1].showing, message)

    def edit(self, message: Json) -> Json:
        with self._renderer:
            page = self._page(message)[1]
            answer, written = page.editing.save(page.showing, message)
            self._wrote(written)
            return answer

    def edit_library(self, message: Json) -> tuple[str, ...]:
        with self._renderer:
            path, notes = edit_library(self._page(message)[1].loader.path, message)
            self._wrote([path])
            return notes

    def play(self, message: Json) -> str:
        with self._renderer:
            if not self._played_mod:
                raise FormspecError("there is no mod here to play")
            return self._played_mod.act(message)

    def sketches(self, message: Json) -> list[Json]:
        """Reading a large mod takes a while, so the pages go on meanwhile."""
        return self._sketches.entries() if self._sketches and self._is_folder else []

    def upgrade(self, message: Json) -> Json:
        """Describe the upgrade of the page's form. With the `stamp` of that answer, save it."""
        from formspec_anim.preview.upgrading import UpgradeOffer

        with self._renderer:
            page = self._page(message)[1]
            if not isinstance(view := page.showing, OpenView):
                raise FormspecError("open the form's own file to upgrade it")
            offer = UpgradeOffer(view.form, page.loader.places_of(view.form))
            if "stamp" not in message:
                return offer.describe(view)
            self._wrote(offer.save(field(message, "stamp", str), page.history))
            return {}

    def new_form(self, message: Json) -> str:
        """Create a form from a starter in the previewed folder, and return its name."""
        with self._renderer:
            name, starter = field(message, "name", str), field(message, "starter", str)
            path = starters.create(self._folder, name, FORMSPEC, starters.starter(starter))
            self._listing.files[path.name] = path
            self._wrote([path])
            return path.name

    def _wrote(self, paths: Iterable[Path]) -> None:
        """Report our own writes at once: the watcher would miss the page's next request."""
        self._notice({each for path in paths for each in spellings(path)})

    def _listed(self) -> Listing:
        if self._relist:
            self._relist, began = False, time.time()
            self._listing = listing_of(self._root)
            self._watcher.cover(self._listing.inputs.folders, began)
        return self._listing

    def _page(self, message: Json) -> tuple[str, PreviewPage]:
        """Find or make the request's page. Its file name is a key of the listing, no path."""
        files, key = self._listed().files, field(message, "page", str)
        name = field(message, "file", str, "") or self._first(files)
        page = self._pages.get(key)
        if name == PLAY and self._played_mod:
            if page is None or page.loader is not self._played_mod:
                page = PreviewPage(self._played_mod, self._histories[Path(PLAY)])
        elif name.startswith(SKETCH) and self._sketches:
            if not (page and isinstance(page.loader, SketchLoader) and page.loader.file == name):
                sketch = SketchLoader(self._sketches, name, self._watcher)
                page = PreviewPage(sketch, self._histories[Path(PLAY)])
        # An open file stays open while it is missing, as it is in the middle of some saves.
        elif (
            page is None
            or not isinstance(page.loader, Loader)
            or page.loader.path != files.get(name, self._folder / name)
        ):
            if name not in files:
                raise NotListedError(f"`{name}` is not among the files of this preview")
            loader = Loader(files[name], self._watcher, alone=not self._is_folder)
            page = PreviewPage(loader, self._histories[files[name]])
        others = [each for each in self._pages.items() if each[0] != key]
        self._dropped |= len(others) >= _MOST_PAGES
        self._pages = dict([*others[1 - _MOST_PAGES :], (key, page)])
        return name, page

    def _first(self, files: Collection[str]) -> str:
        """Choose the file to open first. A mod's Lua files seldom run without init.lua."""
        first, mod = min(files, key=_rank, default=""), self._played_mod
        if not (mod and self._is_folder):
            return first
        stands_alone = _rank(first) == 0 or (first == "init.lua" and not mod.needs_others())
        if mod.asked_for(self._given) or (not stands_alone and has_server()):
            return PLAY
        sketches = [] if stands_alone else self.sketches({})
        return str(sketches[0]["file"]) if sketches else first or PLAY

    def _notice(self, paths: set[Path]) -> None:
        followers = {self._played_mod, *(page.loader for page in self._pages.values())}
        concerned = [each.notice(paths) for each in followers if each]
        if relist := any(map(self._listing.inputs.concern, paths)):
            self._relist = True
        if relist or any(concerned) or (self._dropped and any(map(Inputs.may_matter, paths))):
            with self._news:
                self._changes += 1
                self._news.notify_all()


def _rank(name: str) -> int:
    lower = name.lower()
    return [lower.endswith(FORMSPEC), lower == "init.lua", lower.endswith(LUA), True].index(True)

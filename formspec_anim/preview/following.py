"""The base of a previewed file and a played mod: both reload when their files change."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import LUA, files_under
from formspec_anim.base.guard import real_path
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lua.change.saving import Contents
from formspec_anim.lua.origins import Origins
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.inputs import Inputs, spellings
from formspec_anim.preview.message import Json
from formspec_anim.preview.view import PageView
from formspec_anim.preview.watch import Watcher


class Follower:
    """Watches a source's files, and holds its last good view and its current error."""

    def __init__(self, path: Path, watcher: Watcher, endings: tuple[str, ...] = ()) -> None:
        """Any file in a watched folder causes a reload if it has one of the `endings`."""
        self.path, self._watcher = path, watcher
        self.view: PageView | None = None
        self.error = ""
        self.error_log: list[Json] = []  # what led to the error, in the place of the view's log
        self.read: Contents = {}  # the files that may be edited, as the view was made from them
        self.functions: list[str] = []  # that the page may ask to call
        self.shared_settings: Mapping[str, Any] | None = None  # if several pages follow it
        inputs = Inputs().plus([path])
        self._inputs = inputs._replace(endings=inputs.endings + endings)
        self._noticed: list[Path] = []  # the watcher's thread appends

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        """Update the view. `given` is from the command line, `settings` from the page."""
        raise NotImplementedError

    def places_of(self, form: LaidOutForm) -> Places:
        """Return where the form's text is written. Raise if it cannot be edited."""
        raise NotImplementedError

    def notice(self, paths: set[Path]) -> bool:
        self._noticed.extend(concerning := [path for path in paths if self._inputs.concern(path)])
        return bool(concerning)

    def _changes(self) -> set[Path]:
        """Return the files changed since the last call, except by our own loaded edits."""
        changes = {self._noticed.pop() for _ in range(len(self._noticed))}
        if changes and not self.error:
            changes -= {each for path in self._unchanged(changes) for each in spellings(path)}
        return changes

    def _unchanged(self, changes: set[Path]) -> Iterator[Path]:
        for path, data in self.read.items():
            with suppress(FormspecError):
                if changes & spellings(path) and read_bytes(path) == data:
                    yield path

    def _follow(self, files: Iterable[Path], trees: Iterable[Path], since: float) -> None:
        self._inputs = self._inputs.plus(files, trees)
        self._watcher.cover(self._inputs.folders, since)


def lua_of(folder: Path) -> dict[Path, bytes]:
    """Read a folder's Lua files, keyed by real path. Skip links that lead out of it."""
    read = {}
    for path in map(real_path, files_under(folder, [LUA])):
        with suppress(FormspecError):
            if path.is_relative_to(real_path(folder)):
                read[path] = read_bytes(path)
    return read


def lua_places(form: LaidOutForm, read: Contents) -> Places:
    from formspec_anim.preview.editor.lua_places import LuaPlaces  # loads the Lua parser

    if not isinstance(origins := form.source.origin, Origins):
        raise FormspecError("no line of the mod's Lua is known to make this form")
    return LuaPlaces(form.source.text, origins, read)

"""Keeping a page's show in step with its file."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import ENDINGS, LUA, NOT_PLAIN, STORY, ending_of
from formspec_anim.form.form import Environment, Form
from formspec_anim.inputs.animations.library import library_path
from formspec_anim.inputs.forms import Forms
from formspec_anim.inputs.load import load
from formspec_anim.inputs.options import Options
from formspec_anim.inputs.project.config import find_config, options_for
from formspec_anim.inputs.story.forms import story_inputs
from formspec_anim.media.library import default_folders
from formspec_anim.tools.preview.editor.places import Places, PlainPlaces
from formspec_anim.tools.preview.editor.saving import Contents
from formspec_anim.tools.preview.form_view import FormView
from formspec_anim.tools.preview.functions import functions_in, given_for
from formspec_anim.tools.preview.inputs import Inputs, spellings
from formspec_anim.tools.preview.story_view import StoryView
from formspec_anim.tools.preview.view import PageView
from formspec_anim.tools.preview.watch import Watcher


class Loader:
    """Holds the last good show of one file, and what is wrong with the file now."""

    def __init__(self, path: Path, watcher: Watcher, *, alone: bool) -> None:
        self.path, self._watcher, self._alone = path, watcher, alone
        self.read: Contents = {}  # the files that may be edited, as the show was made from them
        self.functions: list[str] = []
        self.show: PageView | None = None
        self.error = ""
        self._inputs = Inputs().plus([path])
        if ending_of(path) in (LUA, STORY):  # these read other files of their kind
            self._inputs = self._inputs._replace(endings=(*self._inputs.endings, *ENDINGS))
        self._asked: tuple[Mapping[str, Any], int] | None = None
        self._changes: list[Path] = []  # the watcher's thread appends
        # Kept while only the form's text changes, with all its textures and meshes.
        self._environment: Environment | None = None

    def notice(self, paths: set[Path]) -> bool:
        self._changes.extend(concerning := [path for path in paths if self._inputs.concern(path)])
        return bool(concerning)

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        """`given` is from the command line, and `settings` from the page."""
        changes = {self._changes.pop() for _ in range(len(self._changes))}
        if changes and not self.error:  # we hear twice of our own edits
            changes -= {each for path in self._unchanged() for each in spellings(path)}
        if (settings, take) == self._asked and not changes:
            return
        if (settings, take) != self._asked or changes - spellings(self.path):
            self._environment = None
        self._asked, began, kept = (settings, take), time.time(), self._environment
        files, trees = [*filter(None, [find_config(self.path), library_path(self.path)])], []
        try:
            read = {self.path: read_bytes(self.path)}
            lua = read[self.path].decode(errors="replace") if ending_of(self.path) == LUA else ""
            self.functions = functions_in(lua)
            given = given if self._alone else given_for(self.path, lua, given)
            options = options_for(self.path, {**given, **settings})
            if ending_of(self.path) == STORY:
                files += story_inputs(self.path)
            if isinstance(options.scene, str | Path):
                files.append(Path(options.scene))
            show = self._load(options, take)
            if kept is None:
                trees = [*show.client.media.folders]
                files += show.client.media.used
            self._replace(show)
            self.read = read
        except FormspecError as error:
            self.error, self._environment = str(error), None
            trees = default_folders(self.path)
        self._inputs = self._inputs.plus(files, trees)
        self._watcher.cover(self._inputs.folders, began)

    def places_of(self, form: Form) -> Places:
        """Raises if the form is not written anywhere that can be edited."""
        if form.source.pasted:
            raise FormspecError(
                "this file holds a string pasted from Lua or from a log; "
                "`formspec-anim fmt` prints the plain form, which can be edited"
            )
        if ending_of(self.path) in NOT_PLAIN:
            raise FormspecError("a recording cannot be edited")
        return PlainPlaces(self.path)

    def _unchanged(self) -> Iterator[Path]:
        for path, data in self.read.items():
            with suppress(FormspecError):
                if read_bytes(path) == data:
                    yield path

    def _load(self, options: Options, take: int) -> PageView:
        loaded = load(self.path, options, self._environment)
        if not isinstance(loaded, Forms):
            return StoryView(loaded, options)
        self._environment = loaded.forms[0].environment if loaded.plain else None
        return FormView(self.path, loaded, options, take)

    def _replace(self, show: PageView) -> None:
        if isinstance(show, FormView) and isinstance(self.show, FormView):
            # A form that was cut short from the start is drawn as the client would draw it.
            if (fault := _cut_short(show.form)) and not _cut_short(self.show.form):
                raise FormspecError(fault)
            show.take_over(self.show)
        self.show, self.error = show, ""


def _cut_short(form: Form) -> str:
    """Why the text looks half saved or half typed, if it does."""
    text, name = form.source.text, form.source.name
    last = next((each.node for each in reversed(form.elements) if each.node.text), None)
    if last is None:
        return f"{name} is empty"
    if last.closed:
        return ""
    line = text.count("\n", 0, last.span.start) + 1
    return f"{name}:{line}: the form ends in the middle of `{last.text.strip()[:40]}`"

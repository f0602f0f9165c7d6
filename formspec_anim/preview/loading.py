"""Keeping a page's show in step with its file."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from formspec_anim.anim.library import library_path
from formspec_anim.endings import ENDINGS, LUA, STORY, WITH_TAKES, ending_of
from formspec_anim.errors import FormspecError
from formspec_anim.media.library import default_folders
from formspec_anim.pipeline.form import Form
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import Setting, setting_for
from formspec_anim.pipeline.shots import Take, Takes, takes_of
from formspec_anim.pipeline.source import read_source
from formspec_anim.preview.inputs import Inputs, spellings
from formspec_anim.preview.shows import Forms, Show, Story
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import find_config, options_for
from formspec_anim.story.film import story_inputs


class Loader:
    """Holds the last good show of one file, and what is wrong with the file now."""

    def __init__(self, path: Path, watcher: Watcher) -> None:
        self.path, self._watcher = path, watcher
        self.show: Show | None = None
        self.error = ""
        self._inputs = Inputs().plus([path])
        if ending_of(path) in (LUA, STORY):  # these read other files of their kind
            self._inputs = self._inputs._replace(endings=(*self._inputs.endings, *ENDINGS))
        self._asked: tuple[Mapping[str, Any], int] | None = None
        self._changes: list[Path] = []  # the watcher's thread appends
        # Kept while only the form's text changes, with all its textures and meshes.
        self._setting: Setting | None = None

    def notice(self, paths: set[Path]) -> bool:
        self._changes.extend(concerning := [path for path in paths if self._inputs.concern(path)])
        return bool(concerning)

    def refresh(self, given: Mapping[str, Any], take: int) -> None:
        changes = {self._changes.pop() for _ in range(len(self._changes))}
        if (given, take) == self._asked and not changes:
            return
        if (given, take) != self._asked or changes - spellings(self.path):
            self._setting = None
        self._asked, began, kept = (given, take), time.time(), self._setting
        files, trees = [*filter(None, [find_config(self.path), library_path(self.path)])], []
        try:
            options = options_for(self.path, given)
            if ending_of(self.path) == STORY:
                files += story_inputs(self.path)
            if isinstance(options.scene, str | Path):
                files.append(Path(options.scene))
            show = self._load(options, take)
            if kept is None:
                trees = [*show.client.media.folders]
                files += show.client.media.used
            self._replace(show)
        except FormspecError as error:
            self.error, self._setting = str(error), None
            trees = default_folders(self.path)
        self._inputs = self._inputs.plus(files, trees)
        self._watcher.cover(self._inputs.folders, began)

    def _load(self, options: Options, take: int) -> Show:
        path, kind = self.path, ending_of(self.path)
        if kind == STORY:
            return Story(path, options)
        if kind in WITH_TAKES:
            return Forms(path, takes_of(path, options), options, take)
        source = read_source(path)
        self._setting = self._setting or setting_for(path, options)
        return Forms(path, Takes([Take(source, self._setting, 1)], False), options, take)

    def _replace(self, show: Show) -> None:
        if isinstance(show, Forms) and isinstance(self.show, Forms):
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

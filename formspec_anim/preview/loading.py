"""Keeping a page's view in step with its file."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.filetypes import ENDINGS, kind_of
from formspec_anim.base.guard import real_path
from formspec_anim.form.form import Environment, LaidOutForm
from formspec_anim.lint.run import LintOptions, diagnose
from formspec_anim.load import load
from formspec_anim.media.library import default_folders
from formspec_anim.media.mods import mod_of
from formspec_anim.playing.animations.library import library_path
from formspec_anim.playing.story.forms import story_inputs
from formspec_anim.preview.editor.places import Places, PlainPlaces
from formspec_anim.preview.following import Follower, lua_of, lua_places
from formspec_anim.preview.form_view import FormView
from formspec_anim.preview.functions import functions_in, given_for
from formspec_anim.preview.inputs import spellings
from formspec_anim.preview.problems import Problems
from formspec_anim.preview.story_view import StoryView
from formspec_anim.preview.view import PageView
from formspec_anim.preview.watch import Watcher
from formspec_anim.project.config import find_config, options_for
from formspec_anim.project.forms import Forms
from formspec_anim.project.options import Options
from formspec_anim.syntax.tree import Node


class Loader(Follower):
    def __init__(self, path: Path, watcher: Watcher, *, alone: bool) -> None:
        """`alone` is false if the file is previewed as part of a folder."""
        self._kind = kind_of(path)
        super().__init__(path, watcher, ENDINGS if self._kind.runs_lua else ())
        self._alone = alone
        self._asked: tuple[Mapping[str, Any], int] | None = None
        # Kept while only the form's text changes, with all its textures and meshes.
        self._environment: Environment | None = None

    def refresh(self, given: Mapping[str, Any], settings: Mapping[str, Any], take: int) -> None:
        changes = self._changes()
        if (settings, take) == self._asked and not changes:
            return
        if (settings, take) != self._asked or changes - spellings(self.path):
            self._environment = None
        self._asked, began, kept = (settings, take), time.time(), self._environment
        files, trees = [*filter(None, [find_config(self.path), library_path(self.path)])], []
        try:
            read, lua = {real_path(self.path): (data := read_bytes(self.path))}, ""
            if self._kind.is_lua:  # it may load the other files of its mod
                lua = data.decode(errors="replace")
                read = (lua_of(mod) if (mod := mod_of(self.path)) else {}) | read
            self.functions = functions_in(lua)
            given = given if self._alone else given_for(self.path, lua, given)
            options = options_for(self.path, given := {**given, **settings})
            if self._kind.is_story:
                files += story_inputs(self.path)
            if isinstance(options.scene, str | Path):
                files.append(Path(options.scene))
            view = self._load(options, take, given)
            if kept is None:
                trees = [*view.client.media.folders]
                files += view.client.media.used
            self._replace(view)
            self.read = read
        except FormspecError as error:
            self.error, self._environment = str(error), None
            trees = default_folders(self.path)
        self._follow(files, trees, began)

    def places_of(self, form: LaidOutForm) -> Places:
        if self._kind.is_lua:
            return lua_places(form, self.read)
        if form.source.pasted:
            raise FormspecError(
                "this file holds a string pasted from Lua or from a log; "
                "`formspec-anim fmt` prints the plain form, which can be edited"
            )
        if not self._kind.is_form:
            raise FormspecError("a recording cannot be edited")
        return PlainPlaces(real_path(self.path), self.read)

    def _load(self, options: Options, take: int, given: Mapping[str, Any]) -> PageView:
        loaded = load(self.path, options, self._environment)
        problems = Problems(self.path, given, None if self._kind.is_lua else loaded)
        if not isinstance(loaded, Forms):
            return StoryView(loaded, options, problems)
        self._environment = loaded.forms[0].environment if loaded.plain else None
        return FormView(loaded, options, take, problems)

    def _replace(self, view: PageView) -> None:
        if isinstance(view, FormView) and isinstance(self.view, FormView):
            # A form that was cut short from the start is drawn as the client would draw it.
            if (fault := _cut_short(view.form)) and not _cut_short(self.view.form):
                raise FormspecError(fault)
            view.take_over(self.view)
        self.view, self.error = view, ""


def _cut_short(form: LaidOutForm) -> str:
    """Say why the text looks half saved or half typed. Return "" if it looks whole."""
    source, nodes = form.source, [each.node for each in form.elements if each.node.text]
    if not nodes:
        return f"{source.name} is empty"
    if not nodes[-1].closed:
        node, fault = nodes[-1], "the form ends in the middle of `{}`"
    elif unfinished := _unfinished(form, nodes):
        node, fault = unfinished, "`{}` is not finished, and runs into the next element"
    else:
        return ""
    place = (source.origin or source.own_place)(node.span.start)
    start = node.text.strip().partition("\n")[0][:40]
    return f"{place.file}:{place.line}: {fault.format(start)}"


def _unfinished(form: LaidOutForm, nodes: list[Node]) -> Node | None:
    """An element that has no `]` yet, or not even its `[`."""
    if without_opening := [node for node in nodes if "\n" in node.name and node.body is not None]:
        return without_opening[0]
    if not any("[" in (node.body or "") for node in nodes):
        return None
    found = diagnose(form, LintOptions(select=["missing-bracket"], fixes=False))
    offsets = [each.offset for each in found if each.severity == "error"]
    return next((node for node in nodes if offsets and node.end > offsets[0]), None)

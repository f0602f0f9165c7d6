"""Loading any kind of input as forms."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from formspec_anim.base.filetypes import kind_of
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment
from formspec_anim.project.environment import environment_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options
from formspec_anim.syntax.form_files import read_source

if TYPE_CHECKING:
    from formspec_anim.playing.story.story_run import StoryRun


def load(given: str | Path, options: Options, kept: Environment | None = None) -> Forms | StoryRun:
    """A string is a formspec, and a path is a file whose ending says what it holds.

    `kept` serves a plain form again, with the textures that it has loaded.
    """
    if isinstance(given, Path) and kind_of(given).is_story:
        from formspec_anim.playing.story.story_run import run_story

        options.require_granted("trace")
        return run_story(given, options, load_forms)
    return load_forms(given, options, kept)


def unused_options(inputs: Iterable[str | Path], options: Options) -> list[str]:
    """A note on each option that means nothing for any of these inputs."""
    if any(kind_of(each).runs_lua for each in inputs):
        return []
    given = (name for name in ("call", "args") if getattr(options, name))
    return [f"--{name} is ignored: it only works on a .lua file" for name in given]


def load_forms(given: str | Path, options: Options, kept: Environment | None = None) -> Forms:
    """Loads any input but a story."""
    if isinstance(given, Path) and not (kind := kind_of(given)).is_form:
        from formspec_anim.playing.recorded import lua_forms, recording_forms

        return (lua_forms if kind.is_lua else recording_forms)(given, options)
    if kept:
        kept.client.budget.renew()
    source = read_source(given) if isinstance(given, Path) else Source(given)
    return Forms([TimedForm(source, kept or environment_for(source.file, options))], plain=True)

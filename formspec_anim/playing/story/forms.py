"""The forms that a story shows, and the files that it reads for them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text
from formspec_anim.base.filetypes import kind_of, scene_beside
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment, LaidOutForm, lay_out
from formspec_anim.form.layout.client import Client
from formspec_anim.form.layout.display import Drawings
from formspec_anim.media.library import default_folders
from formspec_anim.media.scene.scene import Scene
from formspec_anim.playing.animations.animator import Blend
from formspec_anim.playing.animations.library import library_path
from formspec_anim.playing.animations.plain_text import AnimationTarget, lowered, spots_of
from formspec_anim.playing.story.script import StoryLine, read_steps, show_steps
from formspec_anim.playing.story.steps import ShowStep
from formspec_anim.project.environment import environment_for
from formspec_anim.project.forms import Forms, LoadForms, TimedForm
from formspec_anim.project.options import Options

Blends = tuple[tuple[str, Blend], ...]  # by the element's name


class SentForm:
    """One text in one scene. Only the latest few keep their layout, so memory stays flat."""

    def __init__(self, source: Source, environment: Environment) -> None:
        self.source, self.environment = source, environment

    @property
    def form(self) -> LaidOutForm:
        return _laid_out(self).form

    @property
    def spots(self) -> Mapping[str, AnimationTarget]:
        return _laid_out(self).spots

    @property
    def drawings(self) -> Drawings:
        return _laid_out(self).drawings

    def form_with(self, blends: Blends) -> LaidOutForm:
        return _form_with(self, blends) if blends else self.form


class _LaidOut(NamedTuple):
    form: LaidOutForm
    spots: Mapping[str, AnimationTarget]
    drawings: Drawings


@lru_cache(maxsize=16)
def _laid_out(sent: SentForm) -> _LaidOut:
    form = lay_out(sent.source, sent.environment)
    return _LaidOut(form, spots_of(form.layout), Drawings())


@lru_cache(maxsize=32)
def _form_with(sent: SentForm, blends: Blends) -> LaidOutForm:
    form, spots, _ = _laid_out(sent)
    return lowered(form, [(spots[name], blend) for name, blend in blends])


def forms_for(step: ShowStep, story: Path, options: Options, load: LoadForms) -> Forms:
    """What a `show` step shows. A form that stays lasts 0 milliseconds."""
    file = story.parent / step.file
    options = options._replace(
        scene=story.parent / step.scene if step.scene else options.scene,
        call=options.call if step.call is None else step.call,
        args=options.args if step.args is None else step.args,
        duration=step.duration or None,
        fps=None,
    )
    if kind_of(file).is_story:
        raise FormspecError("a story cannot show another story")
    forms, animated, *_ = load(file, options)
    if step.form is not None or not animated:
        if not 1 <= (number := len(forms) if step.form is None else step.form) <= len(forms):
            raise FormspecError(f"there is no form {number}: {file} has {len(forms)}")
        forms = [forms[number - 1]._replace(duration=0)]
    return Forms(forms if step.duration is None else [*_lasting(forms, step.duration)], animated)


def _lasting(forms: list[TimedForm], total: int) -> Iterator[TimedForm]:
    """Cuts the forms short at `total`, or shows the last one until then."""
    for timed in forms:
        if timed is forms[-1] or timed.duration >= total:
            yield timed._replace(duration=total)
            return
        yield timed
        total -= timed.duration


def media_of(story: Path, forms: Iterable[TimedForm], options: Options) -> tuple[Path, ...]:
    folders = [] if options.media else default_folders(story)
    folders += [folder for timed in forms for folder in timed.environment.client.media.folders]
    return tuple(reversed(dict.fromkeys(reversed(folders))))


def client_for(media: tuple[Path, ...], options: Options) -> Client:
    """One client that holds the media of all the forms, as a player's does."""
    options = options._replace(scene=None, theme=None, beneath=None)
    return environment_for(None, options, Scene(media=media)).client


def in_client(shown: Forms, client: Client) -> Forms:
    forms = [
        timed._replace(environment=timed.environment._replace(client=client))
        for timed in shown.forms
    ]
    return shown._replace(forms=forms)


def library_file(story: Path, form: Path) -> Path:
    """The form's library, or else the story's."""
    own = library_path(form)
    return own if own.exists() or not library_path(story).exists() else library_path(story)


def inputs_of(story: Path, lines: list[StoryLine]) -> list[Path]:
    files = [story]
    for _, step in show_steps(lines):
        if (form := story.parent / step.file).name:
            scene = story.parent / step.scene if step.scene else scene_beside(form)
            files += [form, scene, library_file(story, form)]
    return [file for file in dict.fromkeys(files) if os.path.isfile(file)]  # noqa: PTH113


def story_inputs(path: Path) -> list[Path]:
    """The story, and the forms, scenes and libraries that it reads. Its steps may be faulty."""
    return inputs_of(path, read_steps(read_text(path))[0])

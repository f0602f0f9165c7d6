"""The forms that a story shows, and the files that it reads for them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from formspec_anim.anim.library import library_path
from formspec_anim.anim.lowering import Spot, lowered, spots_of
from formspec_anim.anim.player import Blend
from formspec_anim.endings import STORY, WITH_TAKES, ending_of
from formspec_anim.errors import FormspecError
from formspec_anim.layout.client import Client
from formspec_anim.media.library import default_folders
from formspec_anim.pipeline.form import Form, lay_out
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import Setting, setting_for
from formspec_anim.pipeline.shots import Take, Takes, takes_of
from formspec_anim.pipeline.source import Source, read_source
from formspec_anim.scene.scene import Scene
from formspec_anim.story.script import Step

Blends = tuple[tuple[str, Blend], ...]  # by the element's name


class Page:
    """One text in one scene. Only the latest few keep their layout, so memory stays flat."""

    def __init__(self, source: Source, setting: Setting) -> None:
        self.source, self.setting = source, setting

    @property
    def form(self) -> Form:
        return _laid_out(self).form

    @property
    def spots(self) -> Mapping[str, Spot]:
        return _laid_out(self).spots

    def form_with(self, blends: Blends) -> Form:
        return _form_with(self, blends) if blends else self.form


class _LaidOut(NamedTuple):
    form: Form
    spots: Mapping[str, Spot]


@lru_cache(maxsize=4)
def _laid_out(page: Page) -> _LaidOut:
    form = lay_out(page.source, page.setting)
    return _LaidOut(form, spots_of(form.layout))


@lru_cache(maxsize=32)
def _form_with(page: Page, blends: Blends) -> Form:
    text = lowered(page.source.text, [(page.spots[name], blend) for name, blend in blends])
    return lay_out(page.source._replace(text=text), page.setting)


def takes_for(step: Step, story: Path, options: Options) -> Takes:
    """What a `show` step shows. A form that stays lasts 0 milliseconds."""
    file, given = story.parent / step.value, step.options
    options = options._replace(
        scene=story.parent / given["scene"] if "scene" in given else options.scene,
        call=given.get("call", options.call),
        args=given.get("args", options.args),
        duration=given.get("for") or None,
        fps=None,
    )
    if ending_of(file) == STORY:
        raise FormspecError("a story cannot show another story")
    if ending_of(file) in WITH_TAKES:
        takes, animated, _ = takes_of(file, options)
    else:
        takes, animated = [Take(read_source(file), setting_for(file, options), 0)], False
    if "form" in given or not animated:
        if not 1 <= (number := given.get("form", len(takes))) <= len(takes):
            raise FormspecError(f"there is no form {number}: {file} has {len(takes)}")
        takes = [takes[number - 1]._replace(duration=0)]
    return Takes(list(_lasting(takes, given["for"])) if "for" in given else takes, animated)


def _lasting(takes: list[Take], total: int) -> Iterator[Take]:
    """Cut short, or with the last form drawn out."""
    for take in takes:
        if take is takes[-1] or take.duration >= total:
            yield take._replace(duration=total)
            return
        yield take
        total -= take.duration


def client_for(story: Path, takes: Iterable[Take], options: Options) -> Client:
    """One client that holds the media of all the forms, as a player's does."""
    folders = [] if options.media else default_folders(story)
    folders += [folder for take in takes for folder in take.setting.client.media.folders]
    media = tuple(reversed(dict.fromkeys(reversed(folders))))
    options = options._replace(scene=None, theme=None, beneath=None)
    return setting_for(None, options, Scene(media=media)).client


def in_client(shown: Takes, client: Client) -> Takes:
    takes = [take._replace(setting=take.setting._replace(client=client)) for take in shown.takes]
    return shown._replace(takes=takes)


def library_file(story: Path, form: Path) -> Path:
    """The form's library, or else the story's."""
    own = library_path(form)
    return own if own.exists() or not library_path(story).exists() else library_path(story)


def inputs_of(story: Path, steps: Iterable[Step]) -> list[Path]:
    files = [story]
    for step in steps:
        if step.verb == "show" and not step.faulty and (form := story.parent / step.value).name:
            named = step.options.get("scene")
            scene = story.parent / named if named else form.with_suffix(".json")
            files += [form, scene, library_file(story, form)]
    return [file for file in dict.fromkeys(files) if os.path.isfile(file)]  # noqa: PTH113

"""The forms of a recording, and those that a Lua file sends."""

import os
import re
import sys
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from formspec_anim.base.diagnostics import visible
from formspec_anim.base.errors import FormspecError
from formspec_anim.base.source import Source
from formspec_anim.form.form import Environment
from formspec_anim.lua.origins import Origins
from formspec_anim.media.mods import by_name, mods_under
from formspec_anim.media.scene.recording import RecordedForm, read_recording
from formspec_anim.media.scene.scene import scene_from
from formspec_anim.project.environment import client_settings, environment_for, scene_for
from formspec_anim.project.forms import Forms, TimedForm
from formspec_anim.project.options import Options
from formspec_anim.schedule.plan import STILL_DURATION


def recording_forms(path: Path, options: Options) -> Forms:
    recorded = read_recording(path, _echo)
    sources = [
        Source(each.formspec, f"{path}[{number}]" if recorded[1:] else str(path), path, sent=True)
        for number, each in enumerate(recorded, 1)
    ]
    forms = _timed(recorded, sources, 0, path, options)
    folders = forms[0].environment.client.media.folders if any(r.origin for r in recorded) else ()
    mods = by_name(mod for folder in folders for mod in mods_under(folder))
    for index, (each, source) in enumerate(zip(recorded, sources, strict=True)):
        # The mod that has sent the form is often among its media.
        sender = re.fullmatch(r"([^/]+)/(?!.*\.\.)(\w[^:]*\.lua):(\d{1,9})", each.origin)
        if sender and (mod := mods.get(sender[1])) and os.path.isfile(mod / sender[2]):  # noqa: PTH113
            origin = Origins(source.text, [mod], (mod / sender[2], int(sender[3])))
            forms[index] = forms[index]._replace(source=source._replace(origin=origin))
    return Forms(forms, animated=len(recorded) > 1)


def lua_forms(path: Path, options: Options) -> Forms:
    from formspec_anim.lua.sandbox.runner import run_lua

    sent, animated, length, output, names = run_lua(
        path,
        call=options.call,
        arguments=options.args,
        client=client_settings(options),
        duration=options.duration,
        step=max(round(1000 / options.fps), 1) if options.fps else None,
        on_print=_echo,
    )
    sources = [lua_source(each, f"{path}[{number}]", path) for number, each in enumerate(sent, 1)]
    for index, name in enumerate(names):
        sources[index] = sources[index]._replace(title=name.removeprefix("form "))
    return Forms(_timed(sent, sources, length, path, options), animated, output=output)


def lua_source(sent: RecordedForm, name: str, path: Path) -> Source:
    file, _, line = sent.origin.rpartition(":")
    sender = (Path(file), int(line)) if line.isdecimal() else (path, 1)
    origin = Origins(sent.formspec, [*dict.fromkeys([path, sender[0]])], sender)
    return Source(sent.formspec, name, path, origin=origin)


def _echo(printed: str) -> None:
    sys.stderr.writelines(f"{visible(line.expandtabs())}\n" for line in printed.split("\n"))


def _timed(
    recorded: list[RecordedForm], sources: list[Source], end: int, path: Path, options: Options
) -> list[TimedForm]:
    """Each form lasts until the next. With no `end`, the last lasts as long as most do."""
    gaps = [after.time - before.time for before, after in pairwise(recorded)]
    gaps.append(end - recorded[-1].time if end else median_low(gaps or [STILL_DURATION]))
    try:
        scenes = [
            scene_from(each.scene, path.parent, f"{path}, form {number}")
            for number, each in enumerate(recorded, 1)
        ]
    except FormspecError as error:
        raise FormspecError(str(error), path) from None
    # One client for all, so that each texture is loaded once, and the theme is read once.
    client, first = environment_for(path, options, scenes[0])
    if options.theme is not None:
        options = options._replace(theme=None, prepend=first.prepend)
    environments = (Environment(client, scene_for(path, options, own)) for own in scenes)
    return list(map(TimedForm, sources, environments, gaps))

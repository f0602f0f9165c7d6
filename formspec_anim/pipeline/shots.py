"""Forms that do not come from a .formspec file: those of a recording or of a Lua file."""

import sys
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from formspec_anim.endings import LUA, RECORDING, ending_of
from formspec_anim.pipeline.diagnostics import visible
from formspec_anim.pipeline.options import Options
from formspec_anim.pipeline.setting import Setting, scene_for, setting_for
from formspec_anim.pipeline.source import Source
from formspec_anim.scene.recording import Shot, read_recording
from formspec_anim.scene.scene import scene_from
from formspec_anim.schedule.plan import STILL_DURATION


class Take(NamedTuple):
    source: Source
    setting: Setting
    duration: int


class Takes(NamedTuple):
    takes: list[Take]
    animated: bool  # they are one form over time, and not separate forms
    output: str = ""  # what the Lua printed


def _echo(printed: str) -> None:
    sys.stderr.writelines(f"{visible(line.expandtabs())}\n" for line in printed.split("\n"))


def takes_of(path: Path, options: Options) -> Takes:
    if ending_of(path) == RECORDING:
        shots = read_recording(path)
        return Takes(takes_from(shots, None, path, options), len(shots) > 1)
    from formspec_anim.lua.runner import run_lua

    step = max(round(1000 / options.fps), 1) if options.fps and options.fps > 0 else None
    result = run_lua(
        path,
        call=options.call,
        arguments=options.args,
        duration=options.duration,
        step=step,
        on_print=_echo,
    )
    takes = takes_from(result.shots, result.length or None, path, options)
    return Takes(takes, result.animated, result.output)


def takes_from(shots: list[Shot], end: int | None, path: Path, options: Options) -> list[Take]:
    """Each shot lasts until the next. With no `end`, the last lasts as long as most do."""
    gaps = [after.time - before.time for before, after in pairwise(shots)]
    gaps.append(end - shots[-1].time if end else median_low(gaps or [STILL_DURATION]))
    takes: list[Take] = []
    first = None
    for number, (shot, gap) in enumerate(zip(shots, gaps, strict=True), 1):
        own = scene_from(shot.scene, path.parent, f"{path}, form {number}")
        first = first or setting_for(path, options, own)
        # One client for all, so that each texture is loaded once.
        scene = scene_for(path, options, own)
        if options.prepend is not None or options.theme is not None:
            scene = scene._replace(prepend=first.scene.prepend)
        numbered = len(shots) > 1 or ending_of(path) == LUA
        source = source_of(shot, f"{path}[{number}]" if numbered else str(path), path)
        takes.append(Take(source, first._replace(scene=scene), gap))
    return takes


def source_of(shot: Shot, name: str, path: Path) -> Source:
    line = shot.origin.rpartition(":")[2]
    sent = int(line) if line.isdecimal() else 1
    return Source(shot.formspec, name, path, line=sent if ending_of(path) == LUA else 0)

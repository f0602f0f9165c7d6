"""The forms that a single Lua file makes. docs/reference/lua.md says what the file can use."""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.client import ClientSettings
from formspec_anim.lua.sandbox import process
from formspec_anim.media.scene.recording import RecordedForm


class LuaResult(NamedTuple):
    shots: list[RecordedForm]
    animated: bool  # the shots are one form over time, not separate forms
    length: int = 0  # of an animation, in milliseconds
    output: str = ""  # what the file printed
    names: Sequence[str] = ()  # of separate forms: `inventory`, `form NAME` or `node (X,Y,Z)`


def _look(shot: RecordedForm) -> str:
    return json.dumps([shot.formspec, shot.scene])


def _frames(shots: list[RecordedForm]) -> list[RecordedForm]:
    """The last shot of each instant, unless it equals the one before."""
    instants = {shot.time: shot for shot in shots}.values()
    return [next(equal) for _, equal in groupby(instants, key=_look)]


def run_lua(
    path: Path,
    *,
    call: str | None = None,
    arguments: Sequence[Any] = (),
    client: ClientSettings = ClientSettings(),  # noqa: B008
    duration: int | None = None,
    step: int | None = None,
    on_print: Callable[[str], None] | None = None,
) -> LuaResult:
    """Runs a file. A function of time is called every `step` ms, for `duration` ms."""
    for name, value in (("duration", duration), ("time between frames", step)):
        if value is not None and value < 1:
            raise FormspecError(f"the {name} must be at least 1 ms, not {value}")
    if duration is not None:
        limits.FRAMES.enforce(-(-duration // (step or process.DEFAULT_STEP)), "the animation")
    run = process.run(
        path, call, arguments, client=client, duration=duration, step=step, on_print=on_print
    )
    shots = [shot for _, shot in run.shown]
    frames = _frames(shots)
    if len(frames) > 1 and len({screen for screen, _ in run.shown}) == 1:
        start, last = frames[0].time, frames[-1].time
        end = run.length or last + (last - frames[-2].time)
        frames = [frame._replace(time=frame.time - start) for frame in frames]
        return LuaResult(frames, True, end - start, run.output)
    distinct: dict[str, tuple[str, RecordedForm]] = {}
    for screen, shot in run.shown:
        distinct.setdefault(_look(shot), (screen, shot._replace(time=0)))
    names = [screen for screen, _ in distinct.values()]
    return LuaResult([shot for _, shot in distinct.values()], False, 0, run.output, names)

"""`capture`: a stand-in player opens every form of a game, in a throw-away world."""

import json
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from formspec_anim.base import files
from formspec_anim.base.errors import FormspecError, did_you_mean
from formspec_anim.base.filetypes import RECORDING
from formspec_anim.inputs.capture.export import export
from formspec_anim.inputs.capture.world import RECORDINGS, install_mod
from formspec_anim.inputs.server import failures, places, process
from formspec_anim.inputs.server.world import create_world
from formspec_anim.media.scene.recording import read_recording

Event = dict[str, Any]


class Plan(NamedTuple):
    """What the stand-in player does. With no `only` and no `nodes`, it opens everything."""

    only: Sequence[str] = ()
    nodes: Sequence[str] = ()
    give: Sequence[str] = ()
    put: Sequence[tuple[str, str]] = ()
    seconds: float = 0


class Miss(NamedTuple):
    name: str
    reason: str


class Haul(NamedTuple):
    written: list[Path]
    missed: list[Miss]
    failure: str = ""  # why the tour ended early; what it had by then is written


def _events(progress: Path) -> list[Event]:
    lines = progress.read_text("utf-8", "replace").split("\n")
    return [json.loads(line) for line in lines[:-1]]


def _wait(server: subprocess.Popen[bytes], progress: Path, patience: float) -> bool:
    """Until the tour is done or the server is gone. False if it stalled instead."""
    size, deadline = 0, time.monotonic() + patience
    while server.poll() is None:
        if (new_size := progress.stat().st_size) != size:
            size, deadline = new_size, time.monotonic() + patience
            if any("done" in event for event in _events(progress)[-1:]):
                break
        elif time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _failure(world: Path, events: list[Event], stalled_for: float | None) -> str:
    visited = [event["visiting"] for event in events if "visiting" in event]
    when = f"at {visited[-1]}" if visited else "while loading"
    if stalled_for is not None:
        return f"the server made no progress for {stalled_for:g} s {when}; --timeout allows more"
    return f"the server stopped {when}: {failures.cause_of_stop(world)}"


def _check_start(world: Path, events: list[Event]) -> None:
    failures.require_dependencies(world)
    if events and (unknown := events[-1].get("unknown")):
        hint = did_you_mean(unknown["name"], unknown["choices"])
        raise FormspecError(f"the game has no {unknown['kind']} `{unknown['name']}`{hint}")


def _unchanged(written: list[Path], seconds: float) -> list[Miss]:
    reason = f"the form never changed in {seconds:g} s; --put can give a machine work to do"
    recordings = (path for path in written if path.suffix == RECORDING)
    return [Miss(path.name, reason) for path in recordings if len(read_recording(path)) == 1]


def capture(
    game: Path,
    out: Path,
    *,
    mods: Sequence[Path] = (),
    plan: Plan | None = None,
    program: Path | None = None,
    settings: Mapping[str, str] = MappingProxyType({}),
    timeout: float = 120,
) -> Haul:
    """Write the forms into `out`. `timeout` is how long the server may go without progress."""
    game, mods = places.find_game(game, program), [places.find_mod(mod, program) for mod in mods]
    program, plan = places.find_server(program), plan or Plan()
    if out.exists() and not out.is_dir():
        raise FormspecError(f"cannot write into {out}: it is not a folder")
    with process.temporary_world() as world:
        install_mod(world)
        sources = create_world(world, game, mods)
        progress = world / RECORDINGS / "progress"
        files.write_text(progress, "")
        plan_text = json.dumps(plan._asdict(), ensure_ascii=False)
        files.write_text(progress.with_name("plan.json"), plan_text)
        with process.running(program, world, settings, {}) as (server, _):
            ended = _wait(server, progress, timeout + plan.seconds)
        events = _events(progress)
        _check_start(world, events)
        done = any("done" in event for event in events)
        failure = "" if done else _failure(world, events, None if ended else timeout)
        media = list(sources.values())
        if mods and (game / "textures").is_dir():
            media.append(game / "textures")  # these win over any mod's
        written = export(world / RECORDINGS, out, media, timed=plan.seconds > 0)
        misses = (each for each in events if "missed" in each)
        missed = [Miss(e["missed"], failures.plain(e["reason"], sources)) for e in misses]
        return Haul(
            written,
            [*missed, *_unchanged(written, plan.seconds)],
            failures.plain(failure, sources),
        )

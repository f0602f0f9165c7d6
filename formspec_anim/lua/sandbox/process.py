"""One run of a Lua file in the subprocess."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib import util
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base import children, files, limits
from formspec_anim.base.color import NAMED
from formspec_anim.base.data import with_shared_lua
from formspec_anim.base.errors import FormspecError, LimitError, did_you_mean
from formspec_anim.base.paths import relative
from formspec_anim.lua.client import PROTOCOL_VERSIONS, ClientSettings, player_for
from formspec_anim.lua.sandbox.answers import Answer, read_answer
from formspec_anim.lua.sandbox.errors import PLAY, LuaError, explained, place_of
from formspec_anim.media.mods import mod_of, name_of
from formspec_anim.media.scene.recording import RecordedForm

INTERPRETERS = ("luajit21", "lua51")  # the first that lupa has
SECONDS = 5.0
MEMORY = 256 * 2**20
DEFAULT_DURATION = 2000
DEFAULT_STEP = 50
LONGEST_WAIT = 10_000  # for forms that `core.after` keeps sending

_MOST_INPUTS = 200  # each costs a run
_MOST_OUTPUT = 2**20
_NO_NAME = "?"  # calling it makes Lua list what can be called
_NO_FUNCTION = f"; --call reaches only globals and top-level locals; {PLAY}"


class Run(NamedTuple):
    shown: list[tuple[str, RecordedForm]]  # each with a name that the frames of one form share
    length: int | None  # if time was cut off, or the caller chose how long it runs
    inputs: list[str]  # the names of the inputs that can be made awkward
    output: str


def _modules() -> dict[str, str]:
    return {script.stem: script.read_text("utf-8") for script in with_shared_lua("sandbox")}


def _ask_worker(path: Path, request: dict[str, Any]) -> Answer:
    if util.find_spec("lupa") is None:
        raise FormspecError(
            f"running {path} needs the extra `lua`: in formspec-anim's folder, "
            'run pip install ".[lua]"',
            path,
        )
    try:
        question = json.dumps(request).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise FormspecError(f"the arguments for {path} are not JSON data: {error}", path) from None
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    env = os.environ | {"TZ": "UTC0"}  # for `os.time` of a date
    try:
        # Lua stops itself at SECONDS and says where it was, unless the file catches that error.
        pipe = subprocess.PIPE
        with children.running(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as worker:
            answer, errors = worker.communicate(question, timeout=SECONDS * 2)
    except subprocess.TimeoutExpired:
        message = f"{path}: still running after the time limit of {SECONDS:g} s"
        raise LimitError(message, path) from None
    try:
        return read_answer(answer, path)
    except ValueError:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        cause = cause or str(worker.returncode or "the file broke a part of Lua's own library")
        raise LuaError(f"{path}: Lua stopped: {cause}", path) from None


def _mod_folder(path: Path) -> Path | None:
    """The folder of a file's mod. It is relative if the path is, so messages name both alike."""
    if (mod := mod_of(path)) is None or path.is_absolute():
        return mod
    return relative(mod)


def run(
    path: Path,
    call: str | None,
    arguments: Sequence[Any],
    *,
    client: ClientSettings = ClientSettings(),  # noqa: B008
    awkward: str | None = None,
    duration: int | None = None,
    step: int | None = None,
    on_print: Callable[[str], None] | None = None,
) -> Run:
    """Runs a file once. `awkward` names the input that gets text which needs escaping."""
    source = files.read_text(path)
    source = "--" + source if source.startswith("#") else source
    returns = [match.start() for match in re.finditer(r"(?m)^return\b", source)]
    mod = _mod_folder(path)
    folder = mod or path.parent
    paths, report, shots = _ask_worker(
        path,
        {
            "source": source,
            "mod": name_of(folder),
            "folder": str(folder),
            "loose": mod is None,
            "player": player_for(client),
            "protocol_versions": PROTOCOL_VERSIONS,
            "interpreters": INTERPRETERS,
            # Usually, a mod's init.lua has made a global table of the mod's name.
            "namespace": mod is not None and path.name != "init.lua",
            "return_line": source.count("\n", 0, returns[-1]) + 1 if returns else 1,
            "call": call,
            "arguments": list(arguments),
            "awkward": awkward,
            "duration": duration,
            "default_duration": DEFAULT_DURATION,
            "longest_wait": LONGEST_WAIT,
            "step": step or DEFAULT_STEP,
            "frames": limits.FRAMES.most,
            "slots": limits.SLOTS.most,
            "seconds": SECONDS,
            "memory": MEMORY,
            "colors": NAMED,
            "modules": _modules(),
        },
    )
    for loaded in paths[1:]:
        files.read_bytes(loaded)  # for those who must know when it changes
    output = report.get("output", "")[:_MOST_OUTPUT]
    if on_print and output:
        on_print(output)
    if error := report.get("error"):
        if error["message"] == "not enough memory":
            place = place_of(error, paths)
            message = f"{place}: Lua is past the limit of {MEMORY // 2**20} MiB of memory"
            raise LimitError(message, paths[error["file"] - 1], max(error["line"], 0))
        raise explained(error, paths)
    if "uncalled" in report:
        names = report["uncalled"]
        listed = f"; --call can name one of its functions: {', '.join(names[:8])}" * bool(names)
        if call == _NO_NAME:
            advice = f"{listed}; {PLAY}" if listed and mod else listed or _NO_FUNCTION
            raise LuaError(f"{path} returned no formspec and showed none{advice}", path)
        hint = did_you_mean(call or "", names) or listed or _NO_FUNCTION
        raise FormspecError(f"{path} has no top-level function `{call}`{hint}", path)
    if not shots:
        if call:
            raise LuaError(f"{path}: `{call}` returned no string and showed no form", path)
        return run(path, _NO_NAME, (), client=client)
    limits.FRAMES.enforce(len(shots), f"what {path} shows", path)
    shown = []
    for shot in shots:
        limits.INPUT_BYTES.enforce(len(shot["formspec"]), f"a form from {path}", path)
        origin = place_of(shot, paths)
        shown.append(
            (shot["screen"], RecordedForm(shot["time"], shot["formspec"], shot["scene"], origin))
        )
    return Run(shown, report.get("length"), report.get("inputs", [])[:_MOST_INPUTS], output)

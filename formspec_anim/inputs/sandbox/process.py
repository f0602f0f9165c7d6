"""One run of a Lua file in the subprocess, with its errors put into words."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib import util
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base import children, files, limits
from formspec_anim.base.color import NAMED
from formspec_anim.base.data import data_path
from formspec_anim.base.errors import FormspecError, LimitError, did_you_mean
from formspec_anim.media.mods import mod_of, settings_of
from formspec_anim.media.scene.recording import RecordedForm

SECONDS = 5.0
MEMORY = 256 * 2**20
DEFAULT_DURATION = 2000
DEFAULT_STEP = 50
LONGEST_WAIT = 10_000  # for forms that `core.after` keeps sending

_SHARED_WITH_THE_MOD = ("json", "looks", "mentions", "player_answers", "scene")
_FORBIDDEN = {"io", "require", "dofile", "loadfile", "package", "debug", "python", "getfenv"}
_NO_NAME = "?"  # calling it makes Lua list what can be called
_NO_FUNCTION = "; --call reaches a callback only once it is a global or a top-level local"
_USE_CAPTURE = "`formspec-anim capture` runs whole mods in the real server"


class LuaError(FormspecError):
    """The file's own code failed."""


class Run(NamedTuple):
    shown: list[tuple[str, RecordedForm]]  # each with a name that the frames of one form share
    length: int | None  # if time was cut off, or the caller chose how long it runs
    inputs: list[str]  # the names of the inputs that can be made awkward
    output: str


def _modules() -> dict[str, str]:
    scripts = [*data_path("assets", "lua").glob("*.lua")]
    scripts += [data_path("assets", "capture_mod", f"{name}.lua") for name in _SHARED_WITH_THE_MOD]
    return {script.stem: script.read_text("utf-8") for script in scripts}


def _mod_name(path: Path) -> str | None:
    if (mod := mod_of(path)) is None:
        return None
    return (settings_of(mod / "mod.conf") or {}).get("name") or mod.name


def _ask_worker(path: Path, request: dict[str, Any]) -> list[dict[str, Any]]:
    if util.find_spec("lupa") is None:
        raise FormspecError(
            f"running {path} needs the extra `lua`: in formspec-anim's folder, "
            'run pip install ".[lua]"'
        )
    try:
        question = json.dumps(request).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise FormspecError(f"the arguments for {path} are not JSON data: {error}") from None
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    try:
        # Lua stops itself at SECONDS and says where it was, unless the file catches that error.
        pipe = subprocess.PIPE
        with children.running(command, stdin=pipe, stdout=pipe, stderr=pipe) as worker:
            answer, errors = worker.communicate(question, timeout=SECONDS * 2)
    except subprocess.TimeoutExpired:
        raise LimitError(f"{path}: still running after the time limit of {SECONDS:g} s") from None
    try:
        lines = answer.decode(errors="replace").rstrip("\n").split("\n")
        return [json.loads(line) for line in lines]
    except ValueError:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise FormspecError(f"{path}: Lua stopped: {cause or worker.returncode}") from None


def _place(path: Path, line: int) -> str:
    return f"{path}:{line}" if line > 0 else str(path)


def _explained(path: Path, source: str, error: dict[str, Any]) -> FormspecError:
    place, lacking = _place(path, error["line"]), error.get("lacking", "")
    message = " ".join(error["message"].replace("<file>", str(path)).split())
    if message == "not enough memory":
        return LimitError(f"{place}: Lua is past the limit of {MEMORY // 2**20} MiB of memory")
    if _joins_mod_path(source, error):
        return LuaError(f"{place}: `get_modpath` gave nil, as the file runs alone; {_USE_CAPTURE}")
    if lacking in _FORBIDDEN:
        message = f"`{lacking}` is not available: the file runs alone, with no access to others"
    elif re.search("[.:]", lacking):
        message = f"`{lacking}` is not available to a file that runs alone"
    elif lacking:
        message = f"`{lacking}` is not defined. If the engine or another file defines it"
        return LuaError(f"{place}: {message}, {_USE_CAPTURE}")
    return LuaError(f"{place}: {message}; {_USE_CAPTURE}" if lacking else f"{place}: {message}")


def _joins_mod_path(source: str, error: dict[str, Any]) -> bool:
    """Whether the error is that `get_modpath` gave nil, there or to the variable that it names."""
    nil = re.search(r"attempt to concatenate (?:a nil|\w+ '(\w+)' \(a nil)", error["message"])
    if nil and nil[1]:
        return re.search(rf"\b{nil[1]}\s*=\s*[\w.]*get_modpath", source) is not None
    return bool(nil) and "get_modpath" in "".join(source.split("\n")[: error["line"]][-1:])


def run(
    path: Path,
    call: str | None,
    arguments: Sequence[Any],
    *,
    awkward: str | None = None,
    duration: int | None = None,
    step: int | None = None,
    on_print: Callable[[str], None] | None = None,
) -> Run:
    """`awkward` names the input that gets awkward text."""
    source = files.read_text(path)
    source = "--" + source if source.startswith("#") else source
    returns = [match.start() for match in re.finditer(r"(?m)^return\b", source)]
    mod = _mod_name(path)
    report, *shots = _ask_worker(
        path,
        {
            "source": source,
            "mod": mod or path.absolute().parent.name,
            # By custom, a mod's init.lua has made a global table of the mod's name.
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
    if on_print and report.get("output"):
        on_print(report["output"])
    if "error" in report:
        raise _explained(path, source, report["error"])
    if "uncalled" in report:
        names = report["uncalled"]
        listed = f"; --call can name one of its functions: {', '.join(names[:8])}" * bool(names)
        if call == _NO_NAME:
            raise LuaError(f"{path} returned no formspec and showed none{listed or _NO_FUNCTION}")
        hint = did_you_mean(call or "", names) or listed or _NO_FUNCTION
        raise FormspecError(f"{path} has no top-level function `{call}`{hint}")
    if not shots:
        if call:
            raise LuaError(f"{path}: `{call}` returned no string and showed no form")
        return run(path, _NO_NAME, ())
    limits.FRAMES.enforce(len(shots), f"what {path} shows")
    shown = []
    for shot in shots:
        limits.INPUT_BYTES.enforce(len(shot["formspec"]), f"a form from {path}")
        origin = _place(path, shot["line"])
        shown.append(
            (shot["screen"], RecordedForm(shot["time"], shot["formspec"], shot["scene"], origin))
        )
    return Run(shown, report.get("length"), report["inputs"], report["output"])

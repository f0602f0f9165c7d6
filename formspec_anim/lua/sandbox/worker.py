"""The subprocess that runs Lua: a JSON request on stdin, JSON lines on stdout.

The first line is the worker's own: the files that were loaded. The rest is Lua's, and so the file
under test can forge it. The worker runs as a script and imports little of ours, to start fast.
"""

import faulthandler
import importlib
import json
import math
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

# `ask_python` is the one Python object in Lua. Only host.lua holds it, where no file can reach.
_START = """
local sources, modules, compile = %s, {request = %s, ask_python = ...}, loadstring
local function need(name)
    modules[name] = modules[name] or assert(compile(sources[name], "=formspec-anim"))(need)
    return modules[name]
end
if jit then jit.off() end -- compiled loops would not notice the time limit
local main = compile(sources.main, "=formspec-anim")
return main(need)
"""


def _literal(value: Any) -> str:
    if isinstance(value, str):
        escaped = re.sub(r'[\0-\x1f"\\]', lambda match: f"\\{ord(match[0]):03d}", value)
        return f'"{escaped}"'
    if isinstance(value, list):
        return "{" + ",".join(map(_literal, value)) + "}"
    if isinstance(value, dict):
        return "{" + ",".join(f"[{_literal(k)}]={_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return "0/0" if math.isnan(value) else f"{math.copysign(1, value)}/0"
    return "nil" if value is None else json.dumps(value)


class _Mod:
    """What Lua may ask about the mod's folder."""

    def __init__(self, name: str, folder: str) -> None:
        self._name, self._folder = name, Path(folder)
        self.loaded: list[str] = []

    def ask(self, question: bytes, *words: bytes) -> bytes:
        answer = self._read if question == b"read" else self._translate
        return answer(*(word.decode(errors="replace") for word in words)).encode(errors="replace")

    def _read(self, name: str) -> str:
        """Returns `NUMBER:SOURCE`, or why not. 1 is the file under test, and 0 is a refusal."""
        from formspec_anim.base.errors import FormspecError
        from formspec_anim.base.files import read_text

        mod, *parts = name.replace("\\", "/").split("/")
        path = self._folder.joinpath(*parts)
        real = Path(os.path.realpath(path))
        inside = real.is_relative_to(os.path.realpath(self._folder))
        if mod != self._name or not inside or real.suffix.lower() != ".lua":
            return f"0:cannot load `{name}`: only the .lua files in this mod's folder can be loaded"
        if not real.is_file():
            return f"cannot load `{name}`: there is no such file"
        try:
            source = read_text(path)
        except FormspecError as error:
            return f"cannot load `{name}`: {error}"
        if str(path) not in self.loaded:
            self.loaded.append(str(path))
        return f"{self.loaded.index(str(path)) + 2}:{'--' * source.startswith('#')}{source}"

    def _translate(self, language: str, text: str) -> str:
        from formspec_anim.media.text.translate import translate

        return translate(text, _catalog(self._folder, language).lookup)


@cache
def _catalog(folder: Path, language: str) -> Any:
    from formspec_anim.media.library import Media
    from formspec_anim.media.text.catalog import Catalog

    return Catalog(Media([folder]).locale_files(language) if language else [])


def _no_attribute(*_: Any) -> str:
    raise AttributeError


def _runtime(interpreters: list[str], memory: int) -> Any:
    try:
        return importlib.import_module(f"lupa.{interpreters[0]}").LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_filter=_no_attribute,
            max_memory=memory,
        )
    except (ImportError, RuntimeError):  # absent, or it cannot limit its memory
        if not interpreters[1:]:
            raise
        return _runtime(interpreters[1:], memory)


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    # The parent enforces the time limit. This one is for when the parent has been killed.
    faulthandler.dump_traceback_later(request["seconds"] * 2 + 10, exit=True)
    sys.path.append(str(Path(__file__).parents[3]))
    arguments = request["arguments"]
    request["arguments"] = {"n": len(arguments)} | dict(enumerate(arguments, 1))
    mod = _Mod(request["mod"], request.pop("folder"))
    sources = _literal(request.pop("modules"))
    program = (_START % (sources, _literal(request))).encode(errors="replace")
    runtime = _runtime(request["interpreters"], request["memory"])
    try:
        answer = runtime.execute(program, mod.ask)
    except Exception as error:  # lupa has a class of errors for each interpreter
        message = "not enough memory" if isinstance(error, MemoryError) else str(error)
        answer = json.dumps({"error": {"line": 0, "file": 1, "message": message}}).encode()
    sys.stdout.buffer.write(json.dumps(mod.loaded).encode() + b"\n" + answer)


if __name__ == "__main__":
    main()

"""The subprocess that runs Lua: a JSON request on stdin, JSON lines on stdout.

It runs as a script and imports nothing of ours, to start fast. Lua is given only source text,
never a Python object.
"""

import faulthandler
import importlib
import json
import math
import re
import sys
from contextlib import suppress
from typing import Any

_START = """
local sources, modules, compile = %s, {request = %s}, loadstring
local function need(name)
    modules[name] = modules[name] or assert(compile(sources[name], "=formspec-anim"))(need)
    return modules[name]
end
if jit then jit.off() end -- compiled loops would not notice the time limit
return need("main")
"""
# Lua 5.1 misreads these escapes without complaint.
_LUAJIT_ESCAPES = re.compile(r"(?<!\\)(?:\\\\)*+\\(?:x[0-9a-fA-F]{2}|z\s|u\{)")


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


def _run(dialect: str, program: bytes, memory: int) -> bytes:
    lupa = importlib.import_module(f"lupa.{dialect}")
    runtime = lupa.LuaRuntime(
        encoding=None, register_eval=False, register_builtins=False, max_memory=memory
    )
    try:
        answer: bytes = runtime.execute(program)
    except lupa.LuaError as error:
        message = "not enough memory" if isinstance(error, MemoryError) else str(error)
        return json.dumps({"error": {"line": 0, "message": message}}).encode()
    return answer


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    # The parent enforces the time limit. This one is for when the parent has been killed.
    faulthandler.dump_traceback_later(request["seconds"] * 2 + 10, exit=True)
    arguments = request["arguments"]
    request["arguments"] = {"n": len(arguments)} | dict(enumerate(arguments, 1))
    sources = _literal(request.pop("modules"))
    program = (_START % (sources, _literal(request))).encode(errors="replace")

    # Lua 5.1 is in every lupa wheel, and its `pairs` has the same order on every run.
    answer = _run("lua51", program, request["memory"])
    report = json.loads(answer.partition(b"\n")[0].decode(errors="replace"))
    if report.get("uncompiled") or _LUAJIT_ESCAPES.search(request["source"]):
        with suppress(ImportError, RuntimeError):  # absent, or it cannot limit its memory
            answer = _run("luajit21", program, request["memory"])
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    main()

"""Reads what the subprocess says. The Lua file can forge it, so nothing is trusted."""

import json
from pathlib import Path
from typing import Any, NamedTuple

_PLACE = {"line": int, "file": int}
_ERROR = {**_PLACE, "message": str, "lacking?": str, "missed?": str, "refused?": bool}
_REPORT = {"inputs?": [str], "output?": str, "length?": int, "uncalled?": [str], "error?": _ERROR}
# A scene of Lua's has no `media`, which would let it draw any picture on the disk.
_SCENE = {"prepend?": str, "inventories?": dict, "items?": dict, "metadata?": dict}
_SHOT = {**_PLACE, "screen": str, "formspec": str, "time": int, "scene": _SCENE}


class Answer(NamedTuple):
    paths: list[Path]  # the files that ran; a report's `file` counts them from 1
    report: dict[str, Any]
    shots: list[dict[str, Any]]


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        return (
            isinstance(value, dict)
            and all(key in value for key in shape if not key.endswith("?"))
            and all(_fits(v, shape.get(k) or shape.get(f"{k}?")) for k, v in value.items())
        )
    return type(value) is shape


def read_answer(data: bytes, path: Path) -> Answer:
    """Parses the worker's output. Raises ValueError if it is not what main.lua writes."""
    try:
        loaded, report, *shots = map(json.loads, data.decode(errors="replace").strip().split("\n"))
    except RecursionError:
        raise ValueError from None
    paths = [path, *map(Path, loaded)]
    if not (_fits(report, _REPORT) and _fits(shots, [_SHOT])):
        raise ValueError
    if not all(0 < each.get("file", 1) <= len(paths) for each in (report.get("error", {}), *shots)):
        raise ValueError
    return Answer(paths, report, shots)

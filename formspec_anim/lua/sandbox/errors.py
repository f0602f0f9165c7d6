"""A Lua file's error, put into words."""

import re
from pathlib import Path
from typing import Any

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_text

_FORBIDDEN = {"io", "require", "package", "debug", "python", "getfenv"}
PLAY = (
    "to run the whole mod in Luanti's server, use `formspec-anim render MOD_FOLDER -o pictures` "
    'with --game, or write a story that opens the form (such as `chat "/command"`)'
)


class LuaError(FormspecError):
    """The file's own code failed."""


class CodeError(LuaError):
    """An error that the game would give too: the sandbox lacked nothing that the file used."""


def place_of(report: dict[str, Any], paths: list[Path]) -> str:
    path = paths[report["file"] - 1]
    return f"{path}:{report['line']}" if report["line"] > 0 else str(path)


def explained(error: dict[str, Any], paths: list[Path]) -> LuaError:
    """The exception for a reported error. `paths` are the files that ran, in their order."""
    place, lacking = place_of(error, paths), error.get("lacking", "")
    file, line = paths[error["file"] - 1], max(error["line"], 0)
    message = " ".join(error["message"].split())
    for number, path in enumerate(paths, 1):
        message = message.replace(f"<file {number}>", str(path))
    if _joins_mod_path(file, error):
        message = "`get_modpath` gave nil, as no other mod runs here"
    elif lacking in _FORBIDDEN or re.search("[.:]", lacking):
        message = f"`{lacking}` is not available without the game"
    elif lacking:
        message = f"`{lacking}` is not defined. It may come from the engine or another file"
    elif missed := error.get("missed"):
        message += f" (`{missed}` is not available without the game)"
    elif not error.get("refused"):
        return CodeError(f"{place}: {message}", file, line)
    return LuaError(f"{place}: {message}; {PLAY}", file, line)


def _joins_mod_path(path: Path, error: dict[str, Any]) -> bool:
    """Whether the error is that `get_modpath` gave nil, there or to the variable that it names."""
    nil = re.search(r"attempt to concatenate (?:a nil|\w+ '(\w+)' \(a nil)", error["message"])
    if nil and nil[1]:
        return re.search(rf"\b{nil[1]}\s*=\s*[\w.]*get_modpath", read_text(path)) is not None
    return bool(nil) and "get_modpath" in "".join(read_text(path).split("\n")[: error["line"]][-1:])

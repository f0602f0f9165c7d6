"""The functions of a Lua file that the page offers to call."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from formspec_anim.base.filetypes import kind_of

_NAME = r"[A-Za-z_][\w.:]*"
_DEFINITION = rf"(?m)^(?:local\s+)?(?:function\s+({_NAME})|({_NAME})\s*=\s*function\b)"


def functions_in(lua: str) -> list[str]:
    """List the functions whose definitions begin at the start of a line."""
    return [*dict.fromkeys(map("".join, re.findall(_DEFINITION, lua)))]


def given_for(file: Path, lua: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the options for one file, with --call and --args only if it names the function."""
    word = re.split("[.:]", given.get("call") or "")[-1]
    if kind_of(file).is_lua and re.search(rf"\b{re.escape(word)}\b", lua):
        return given
    return {name: value for name, value in given.items() if name not in ("call", "args")}

"""The type of each option, checked alike for the Python API and for formspec-anim.toml."""

import json
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from formspec_anim.errors import FormspecError


class Type(NamedTuple):
    words: str
    fits: Callable[[Any], bool]

    def enforce(self, value: Any, subject: str) -> None:
        if not self.fits(value):
            shown = str(value).lower() if isinstance(value, bool) else repr(value)
            shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
            raise FormspecError(f"{subject} must be {self.words}, not {shown}")


def _is_whole(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**63


def _is_path(value: Any) -> bool:
    return isinstance(value, str | PathLike) and "\0" not in str(value)


def _is_list(value: Any, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list | tuple) and all(map(fits, value))


def _is_pair(value: Any) -> bool:
    return _is_list(value, _is_whole) and len(value) == 2


TEXT = Type("a string", lambda value: isinstance(value, str))
TEXTS = Type("a list of strings", lambda value: _is_list(value, TEXT.fits))
PATH = Type("a path", _is_path)
WHOLE = Type("a whole number", _is_whole)
TABLE = Type("a table", lambda value: isinstance(value, Mapping))
_NUMBER = Type("a number", lambda value: isinstance(value, float) or _is_whole(value))
_FLAG = Type("true or false", lambda value: isinstance(value, bool))
_MILLISECONDS = Type("a whole number of milliseconds", _is_whole)

OPTION_TYPES: Mapping[str, Type] = {
    "media": Type("a path or a list of paths", lambda v: _is_path(v) or _is_list(v, _is_path)),
    "scene": Type("a path or a table of a scene's keys", lambda v: _is_path(v) or TABLE.fits(v)),
    "window": Type('a string such as "1280x720"', lambda v: TEXT.fits(v) or _is_pair(v)),
    "pointer": Type("two whole numbers, X and Y", _is_pair),
    "args": Type("a list", lambda value: isinstance(value, list | tuple)),
    "scale": WHOLE,
    **dict.fromkeys(("theme", "luanti", "fallback_font"), PATH),
    **dict.fromkeys(("prepend", "language", "hover", "backdrop", "oneshots", "call"), TEXT),
    **dict.fromkeys(("gui_scaling", "speed", "fps", "model_fps"), _NUMBER),
    **dict.fromkeys(("pressed", "full_window", "outline", "client_support", "loop"), _FLAG),
    "reset_inputs": _FLAG,
    **dict.fromkeys(("time", "duration", "hold"), _MILLISECONDS),
}


def json_in(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormspecError(f"{subject} is not valid JSON: {error}") from None


def arguments_in(text: str, subject: str = "`args`") -> list[Any]:
    """Those of a Lua function: an array, or any other JSON value as the only one."""
    value = json_in(text, subject)
    return value if isinstance(value, list) else [value]

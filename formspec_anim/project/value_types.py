"""The types of value that the command line, the Python API and formspec-anim.toml take."""

import json
import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.byte_sizes import read_byte_size
from formspec_anim.base.errors import FormspecError


class ValueType(NamedTuple):
    words: str
    fits: Callable[[Any], bool]
    read: Callable[[str], Any] = str  # from the command line
    range: tuple[float, float] | None = None

    def within(self, least: float, most: float) -> "ValueType":
        return self._replace(range=(least, most))

    def enforce(self, value: Any, subject: str) -> None:
        wanted = self.words
        if self.fits(value):
            if self.range is None or self.range[0] <= value <= self.range[1]:
                return
            wanted += " from {:,} to {:,}".format(*self.range)
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
        shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
        raise FormspecError(f"{subject} must be {wanted}, not {shown}")


def _is_whole(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**63


def _is_path(value: Any) -> bool:
    return isinstance(value, str | PathLike) and "\0" not in str(value)


def _is_list(value: Any, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list | tuple) and all(map(fits, value))


def _is_pair(value: Any) -> bool:
    return _is_list(value, _is_whole) and len(value) == 2


def _point_in(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise ValueError(f"`{text}` is not X,Y in whole pixels")
    return int(match[1]), int(match[2])


def json_in(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormspecError(f"{subject} is not valid JSON: {error}") from None


def arguments_in(text: str, subject: str = "`args`") -> list[Any]:
    """A Lua function's arguments: a JSON array, or any other JSON value as the only one."""
    value = json_in(text, subject)
    return value if isinstance(value, list) else [value]


def names_picture(backdrop: object) -> bool:
    """Whether a backdrop is a file, and not a colour."""
    return (
        str(backdrop).lower().endswith((".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga"))
    )


def _is_aspect(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[1-9][0-9]?:[1-9][0-9]?", value))


def one_of(*choices: str) -> ValueType:
    return ValueType(" or ".join(choices), lambda value: value in choices)


TEXT = ValueType("a string", lambda value: isinstance(value, str))
TEXTS = ValueType("a list of strings", lambda value: _is_list(value, TEXT.fits))
PATH = ValueType("a path", _is_path, Path)
PATHS = ValueType("a path or a list of paths", lambda v: _is_path(v) or _is_list(v, _is_path), Path)
WHOLE = ValueType("a whole number", _is_whole, int)
TABLE = ValueType("a table", lambda value: isinstance(value, Mapping))
NUMBER = ValueType("a number", lambda value: isinstance(value, float) or _is_whole(value), float)
FLAG = ValueType("true or false", lambda value: isinstance(value, bool))
MILLISECONDS = ValueType("a whole number of milliseconds", _is_whole, int, (0, 2**31 - 1))
BYTES = ValueType("a size such as 5MB or 800kB", lambda value: read_byte_size(value) is not None)
SCENE = ValueType(
    "a path or a table of a scene's keys", lambda v: _is_path(v) or TABLE.fits(v), Path
)
WINDOW = ValueType('a string such as "1280x720"', lambda v: TEXT.fits(v) or _is_pair(v))
ASPECT = ValueType('two whole numbers below 100, such as "3:2"', _is_aspect)
BACKDROP = ValueType("a colour, a picture's path or `none`", _is_path)
POINT = ValueType("two whole numbers, X and Y", _is_pair, _point_in)
ARGUMENTS = ValueType(
    "a list", lambda v: isinstance(v, list | tuple), lambda t: arguments_in(t, "--args")
)

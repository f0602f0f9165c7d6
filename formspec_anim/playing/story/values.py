"""The values that a step's words and options can have."""

import re
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.paths import slashed
from formspec_anim.form.keys import read_key

_NUMBER = r"(?:[0-9]{1,7}(?:\.[0-9]*)?|\.[0-9]+)"
_LONGEST = 3_600_000
_WORLD_EDGE = 30_900


class Position(NamedTuple):
    amount: float
    percent: bool


def _match(pattern: str, text: str, wanted: str) -> re.Match[str]:
    if not (match := re.fullmatch(pattern, text)):
        raise FormspecError(f"`{text[:40]}` is not {wanted}")
    return match


def time(text: str) -> int:
    """In milliseconds."""
    match = _match(rf"({_NUMBER})(ms|s)|0", text, "a time such as 500ms or 1.5s")
    milliseconds = round(float(match[1] or 0) * (1000 if match[2] == "s" else 1))
    if milliseconds > _LONGEST:
        raise FormspecError(f"`{text}` is longer than the limit of {_LONGEST // 1000}s")
    return milliseconds


def number(text: str) -> float:
    return float(_match(rf"-?{_NUMBER}", text, "a number")[0])


def whole(text: str) -> int:
    return int(_match(r"[0-9]{1,10}", text, "a whole number")[0])


def flag(text: str) -> bool:
    return _match("true|false", text, "`true` or `false`")[0] == "true"


def visibility(text: str) -> bool:
    return _match("show|hide", text, "`show` or `hide`")[0] == "show"


def button(text: str) -> str:
    return _match("left|right|middle", text, "`left`, `right` or `middle`")[0]


def side(text: str) -> str:
    return _match("left|right", text, "`left` or `right`")[0]


def key(text: str) -> str:
    read_key(text)
    return text


def notches(text: str) -> int:
    return int(_match(r"-?[0-9]{1,3}", text, "a number of notches, such as 3 or -3")[0])


def node_position(text: str) -> tuple[int, int, int]:
    match = _match(",".join([r"(-?[0-9]{1,5})"] * 3), text, "a position such as 8,8,8")
    x, y, z = map(int, match.groups())
    if max(abs(x), abs(y), abs(z)) > _WORLD_EDGE:
        raise FormspecError(f"`{text}` is past the world's edge, at {_WORLD_EDGE}")
    return x, y, z


def file(text: str) -> str:
    # In "my forms\new.formspec" the quotes have made a line break, which no name has.
    text = text.replace("\n", "/n").replace("\b", "/b")
    return slashed(_match(r"[^\0]+", text, "the name of a file")[0])


def png_file(text: str) -> str:
    return file(_match(r"(?i)[^\0]+\.png", text, "the name of a .png file")[0])


def position(text: str) -> Position:
    text = {"start": "0%", "end": "100%"}.get(text, text)
    match = _match(rf"(-?{_NUMBER})(%?)", text, "a number, a percentage, `start` or `end`")
    return Position(float(match[1]), bool(match[2]))

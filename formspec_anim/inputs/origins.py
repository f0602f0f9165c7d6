"""Finding the place in a Lua file that a piece of its form came from."""

from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path

from formspec_anim.base.files import read_text
from formspec_anim.base.source import Place

_NEAR = 80  # characters
_MOST_SOUGHT = 1000


def _line_of(at: int, form: str, lua: str) -> int | None:
    """The one line that spells the element up to and with the offset."""
    start = form.rfind("]", 0, at) + 1
    text = form[max(start, at - _NEAR) : max(at, form.find("[", start, start + _NEAR)) + 3].strip()
    found = lua.find(text) if "[" in text else -1
    return lua.count("\n", 0, found) + 1 if found >= 0 and found == lua.rfind(text) else None


def origin_in(file: Path, form: str, sent: int) -> Callable[[int], Place]:
    """The line that has an offset's text, or else the line that has sent the form."""
    lua, sought = cache(lambda: read_text(file)), count()

    @cache
    def place(offset: int) -> Place:
        line = next(sought) < _MOST_SOUGHT and _line_of(offset, form, lua())
        return Place(str(file), line or sent, 1)

    return place

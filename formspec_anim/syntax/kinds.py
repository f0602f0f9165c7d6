"""The kinds of parameter. An element's signature is written in these types."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.geometry import NOWHERE, Rect
from formspec_anim.base.numbers import is_yes, to_float, to_int
from formspec_anim.syntax.escapes import split, unescape

Pair = tuple[float, float]


class MisfitError(Exception):
    """A parameter that makes the client drop its element. The message says what it should be."""


class Kind(NamedTuple):
    name: str
    read: Callable[[str], Any]


def _two(raw: str) -> list[str]:
    if len(values := split(raw, ",")) != 2:
        raise MisfitError(f"two numbers with a comma between them, not {len(values)}")
    return values


def read_pair(raw: str) -> Pair:
    x, y = _two(raw)
    return to_float(x), to_float(y)


def _read_counts(raw: str) -> tuple[int, int]:
    columns, rows = map(to_int, _two(raw))
    if columns < 0 or rows < 0:
        raise MisfitError("two numbers that are not negative")
    return columns, rows


def read_middle(raw: str) -> Rect:
    """The middle of a nine-slice image. A negative right or bottom counts from the far edge."""
    match [to_int(value) for value in split(raw, ",")]:
        case [inset]:
            return Rect(inset, inset, -inset, -inset)
        case [x, y]:
            return Rect(x, y, -x, -y)
        case [left, top, right, bottom]:
            return Rect(left, top, right, bottom)
    return NOWHERE


def read_numbers(raw: str) -> tuple[float, ...]:
    return tuple(map(to_float, split(raw, ",")))


def read_entries(raw: str) -> tuple[str, ...]:
    limits.ENTRIES.enforce(raw.count(",") - raw.count("\\,"), "the form")
    return tuple(map(unescape, split(raw, ",")))


def choice(*words: str) -> Kind:
    """One of some words. The client takes any other for the default."""
    return Kind(" or ".join(words), str)


Position = Annotated[Pair, Kind("position", read_pair)]
Extent = Annotated[Pair, Kind("size", read_pair)]
Counts = Annotated[tuple[int, int], Kind("counts", _read_counts)]
Numbers = Annotated[tuple[float, ...], Kind("numbers", read_numbers)]
Number = Annotated[float, Kind("number", to_float)]
Integer = Annotated[int, Kind("integer", to_int)]
# Empty is not 0 for these: it keeps the default.
MaybeNumber = Annotated[float | None, Kind("number", lambda raw: to_float(raw) if raw else None)]
MaybeInteger = Annotated[int | None, Kind("integer", lambda raw: to_int(raw) if raw else None)]
Flag = Annotated[bool, Kind("flag", is_yes)]
MaybeFlag = Annotated[bool | None, Kind("flag", lambda raw: is_yes(raw) if raw else None)]
ExactlyTrue = Annotated[bool, Kind("true or false", lambda raw: raw == "true")]
Name = Annotated[str, Kind("name", str)]
Reference = Annotated[str, Kind("element name", str)]
Text = Annotated[str, Kind("text", unescape)]
Markup = Annotated[str, Kind("hypertext", unescape)]
Entries = Annotated[tuple[str, ...], Kind("entries", read_entries)]
Texture = Annotated[str, Kind("texture", unescape)]
ColorText = Annotated[str, Kind("color", str)]
Middle = Annotated[Rect, Kind("middle", read_middle)]
Ignored = Annotated[str, Kind("ignored", str)]

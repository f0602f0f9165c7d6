"""The changes that can be asked for. Their spots are those of the mod as it was read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.template import Spot

_LONGEST_LINE = 160


class NewText(NamedTuple):
    """Replaces characters of one string literal, or a number, so that the form has this text."""

    spot: Spot
    text: str


class NewNumber(NamedTuple):
    """Replaces an expression that gives a number by other Lua."""

    spot: Spot
    code: str


class LuaElement(NamedTuple):
    """The Lua of one element."""

    first: Spot  # the first letter of its name
    last: Spot  # its `]`
    call: Spot | None = None  # if a function makes it, the one call that is meant


class Removal(NamedTuple):
    element: LuaElement


class Copy(NamedTuple):
    """An element with its computed parts. A copy and a removal make a move."""

    element: LuaElement
    changes: tuple[NewText, ...] = ()  # of the copy alone


class NewElements(NamedTuple):
    """Puts whole elements beside another, under the same conditions.

    `anchor` is that one's `]` or, for `before`, its first letter. It may also be a hole that
    stands for whole elements.
    """

    anchor: Spot
    texts: Sequence[str | Copy]
    before: bool = False
    call: Spot | None = None  # as in `LuaElement`


Change = NewText | NewNumber | NewElements | Removal


def spot_of(change: Change) -> Spot:
    if isinstance(change, Removal):
        return change.element.call or change.element.first
    return (change.call or change.anchor) if isinstance(change, NewElements) else change.spot


class LuaLine(NamedTuple):
    file: str
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}: `{self.text}`"


def line_at(file: LuaFile, offset: int) -> LuaLine:
    number = file.place(offset).line
    text = re.sub(r"\s+", " ", file.line(number)[: 8 * _LONGEST_LINE]).strip().replace("`", "'")
    return LuaLine(file.path.name, number, text[:_LONGEST_LINE])


class UnprovedError(FormspecError):
    """A change is not made, since it might do more than was asked."""

    def __init__(self, reason: str, file: LuaFile, offset: int) -> None:
        self.reason, self.file, self.offset = reason, file, offset
        self.line = line_at(file, offset)
        super().__init__(f"{reason}. See {self.line}")


class ComputedError(FormspecError):
    """The code works the text out, so there are no characters to change."""

    def __init__(self, line: LuaLine, what: str = "this") -> None:
        super().__init__(f"{what} is computed by Lua, so change it in {line}")
        self.line = line

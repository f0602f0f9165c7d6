"""Templates: text whose every character knows its place in the Lua, with holes for the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from formspec_anim.lua.file import LuaFile
from formspec_anim.syntax.lua_strings import BadEscapeError, unescaped

_ESCAPE = re.compile(r"\\(?:\d{1,3}|x\w\w|u\{\w*\}|z\s*|\r\n?|[\s\S])")
_ESCAPES = re.compile(f"(?:{_ESCAPE.pattern})+")
_LINE_END = re.compile(r"\r\n?")

# Characters of a "quoted" or a "long" string; the same once Lua has "changed" them, as by escaping;
# a "number" that is written as one; or text that is known but "computed".
Spelling = Literal["quoted", "long", "changed", "number", "computed"]
# What a text can go through that gives some of its characters a meaning.
Passage = Literal["format", "translate", "escape"]


class Spot(NamedTuple):
    file: LuaFile
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Known:
    text: str
    spot: Spot
    spelling: Spelling
    # Of each character and of the end, unless they simply follow from the spot's start.
    offsets: Sequence[int] | None = None
    through: tuple[Passage, ...] = ()
    directive: Spot | None = None  # such as `%d`, if `format` has made this of a number

    @property
    def is_string(self) -> bool:
        return self.spelling not in ("number", "computed")

    def spot_of(self, start: int, end: int) -> Spot:
        """Where some of the characters are written."""
        if not self.is_string:
            return self.spot
        if self.offsets is None:
            return Spot(self.spot.file, self.spot.start + start, self.spot.start + end)
        return Spot(self.spot.file, self.offsets[start], self.offsets[end])

    def cut(self, start: int, end: int) -> Known:
        offsets = self.offsets and self.offsets[start : end + 1]
        text, spot = self.text[start:end], self.spot_of(start, end)
        return Known(text, spot, self.spelling, offsets, self.through, self.directive)

    def replaced(self, pattern: re.Pattern[str], new: Callable[[str], str], by: Passage) -> Known:
        """The text with matches replaced. Each new character has the place of its match."""
        spelling: Spelling = "changed" if self.is_string and by != "format" else self.spelling
        through = *self.through, by
        if not pattern.search(self.text):
            return Known(self.text, self.spot, spelling, self.offsets, through, self.directive)
        old = self.offsets or range(self.spot.start, self.spot.start + len(self.text) + 1)
        text, offsets = _rewritten(self.text, old, pattern, new)
        return Known(text, self.spot, spelling, offsets, through, self.directive)


@dataclass(slots=True, eq=False)
class Outside:
    """Text that the mod's author does not choose."""

    kind: Literal["field", "metadata", "chat", "description"]
    name: str = ""  # of the field, or the metadata's key
    is_tested: bool = False  # some condition looks at it, so it may be known to be harmless
    # For each helper of another mod that gets it, the argument in the mod that is read.
    arguments: dict[Spot, Spot] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Hole:
    """A value that only running the mod would tell."""

    spot: Spot
    name: str = ""  # such as `def.title`
    outside: Outside | None = None
    is_number: bool = False
    is_escaped: bool = False
    is_hypertext_escaped: bool = False
    is_translated: bool = False
    directive: Spot | None = None


@dataclass(slots=True, eq=False)
class Choice:
    """Two texts that a condition chooses from. Those with one `condition` go the same way."""

    condition: str
    yes: tuple[Any, ...]
    no: tuple[Any, ...]
    size: int = 1  # its leaves, or more
    depth: int = 1  # of the choices and loops in it, itself too

    @property
    def ways(self) -> tuple[Template, Template]:
        return self.yes, self.no


@dataclass(slots=True, eq=False)
class Loop:
    body: tuple[Any, ...]
    size: int = 1
    depth: int = 1


Leaf = Known | Hole
Part = Known | Hole | Choice | Loop
Template = tuple[Part, ...]


def leaves_of(template: Template) -> Iterator[Leaf]:
    """The known texts and the holes of a template, in all of its branches."""
    stack = list(reversed(template))
    while stack:
        part = stack.pop()
        if isinstance(part, Choice):
            stack += reversed(part.yes + part.no)
        elif isinstance(part, Loop):
            stack += reversed(part.body)
        else:
            yield part


def mapped(template: Template, change: Callable[[Leaf], Leaf]) -> Template:
    def one(part: Part) -> Part:
        if isinstance(part, Choice):
            return replace(part, yes=mapped(part.yes, change), no=mapped(part.no, change))
        if isinstance(part, Loop):
            return replace(part, body=mapped(part.body, change))
        return change(part)

    return tuple(map(one, template))


def string_at(file: LuaFile, start: int, end: int) -> Known:
    """The value of the string literal that is written there."""
    text = file.printable
    spelling: Spelling = "long" if text[start] == "[" else "quoted"
    mark = text.index("[", start + 1) + 1 - start if spelling == "long" else 1
    start, end = start + mark, end - mark
    if spelling == "long":
        start += 2 if text.startswith("\r\n", start) else text[start] in "\r\n"
    body, spot = text[start:end], Spot(file, start, end)
    if ("\r" if spelling == "long" else "\\") not in body:
        return Known(body, spot, spelling)
    places = range(start, end + 1)
    if spelling == "long":
        body, offsets = _rewritten(body, places, _LINE_END, lambda _: "\n")
    else:
        # The bytes of one character may be several escapes.
        pattern = _ESCAPES if re.search(r"\\(?:[12]\d\d|x)", body) else _ESCAPE
        body, offsets = _rewritten(body, places, pattern, _meaning)
    return Known(body, spot, spelling, offsets)


def _meaning(escapes: str) -> str:
    try:
        return unescaped(_LINE_END.sub("\n", escapes))
    except BadEscapeError:
        return escapes.replace("\\", "")  # as Lua 5.1 reads it


def _rewritten(
    text: str, places: Sequence[int], pattern: re.Pattern[str], new: Callable[[str], str]
) -> tuple[str, list[int]]:
    pieces, offsets, done = list[str](), list[int](), 0
    for match in pattern.finditer(text):
        pieces += text[done : match.start()], new(match[0])
        offsets += [*places[done : match.start()], *[places[match.start()]] * len(pieces[-1])]
        done = match.end()
    return "".join(pieces) + text[done:], [*offsets, *places[done:]]

"""Reading a modifier's arguments, and what there is to say about bad ones."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from formspec_anim.base import limits
from formspec_anim.base.color import NAMED, Color, parse_color
from formspec_anim.base.errors import did_you_mean
from formspec_anim.base.findings import Problem, Severity
from formspec_anim.base.geometry import Size
from formspec_anim.base.numbers import leading_float, to_int
from formspec_anim.media.textures.pieces import Substring, shown

MALFORMED = "malformed-texture"
MAX_SIDE = 23_000
"""The client refuses an image with a longer side."""
ESCAPE_HELP = (
    "inside a modifier's argument, write `\\^` for `^` and `\\:` for `:`; "
    "the formspec needs each backslash doubled"
)
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
JPEG_SIGNATURE = b"\xff\xd8\xff"
TGA_SIGNATURE = b"TRUEVISION-XFILE.\0"

PLACEMENT = re.compile(r"-?\d{1,9},-?\d{1,9}=")

_BARE_COLON = re.compile(r"(?<!\\):")
Values = tuple[Any, ...]


def admit(size: Size, subject: str = "a texture") -> None:
    limits.TEXTURE_PIXELS.enforce(size[0] * size[1], f"{subject} of {size[0]}x{size[1]}")


def _about(meant: float, read: int) -> bool:
    """Whether a number was read as meant. Losing a fraction, as Lua leaves many, does no harm."""
    return math.isclose(meant, read, rel_tol=1e-6, abs_tol=1)


class Cancelled(Exception):
    """The client gives this modifier up, and goes on with the image that it had."""


class Arguments:
    """Reads a modifier's arguments as leniently as the client, and notes likely mistakes."""

    def __init__(
        self, piece: Substring, modifier: Modifier, has_base: bool, problems: list[Problem]
    ) -> None:
        self.piece, self.position = piece, len(modifier.prefix)
        self.modifier = modifier
        self.problems = problems
        self.has_base = has_base
        self.inputs: list[Substring] = []
        self._faulty = False

    @property
    def done(self) -> bool:
        return self.position >= len(self.piece.text)

    def until(self, separator: str) -> Substring:
        """The next argument. A separator that never comes takes all that is left."""
        return self._advance(self.piece.text.find(separator, self.position))

    def rest(self) -> Substring:
        return self._advance(-1)

    def texture(self) -> Substring:
        """Reads an argument that is itself a texture, and takes off one level of escapes."""
        colon = _BARE_COLON.search(self.piece.text, self.position)
        return self._advance(colon.start() if colon else -1).unescaped()

    def _advance(self, end: int) -> Substring:
        length = len(self.piece.text)
        end = length if end < 0 else end
        taken = self.piece.cut(self.position, end)
        self.position = min(end + 1, length)
        return taken

    def complain(
        self, at: Substring, fault: str, help: str = "", level: Severity = "error"
    ) -> None:
        """Notes a fault, if it is the modifier's first: the others mostly follow from that."""
        if not self._faulty:
            self._faulty = True
            message = f"`[{self.modifier.name}` {fault}"
            help = help or f"write `{self.modifier.usage}`"
            self.problems.append(Problem(MALFORMED, level, message, at.offset, help))

    def cancel(self, at: Substring, fault: str, help: str = "") -> Cancelled:
        self.complain(at, f"{fault}, so the client skips it", help)
        return Cancelled()

    def integer(self, piece: Substring, what: str) -> int:
        value, number = to_int(piece.text), leading_float(piece.text)
        if not piece.text:
            self.complain(piece, f"is missing its {what}, so the client uses 0")
        elif number is None or number[1].strip(": ") or not _about(number[0], value):
            self.complain(piece, f"has {shown(piece.text)} for its {what}, which reads as {value}")
        return value

    def number(self, separator: str, what: str) -> int:
        return self.integer(self.until(separator), what)

    def optional(self, what: str, default: int) -> int:
        return default if self.done else self.number(":", what)

    def size(self, *, checked: bool = True) -> Size:
        start = self.piece.cut(self.position, self.position)
        width, height = self.number("x", "width"), self.number(":", "height")
        if checked and not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            fault = f"has the size {width}x{height}"
            raise self.cancel(start, fault, f"each side must be from 1 to {MAX_SIDE}")
        return width, height

    def color(self) -> Color:
        piece = self.until(":")
        if (color := parse_color(piece.text)) is None:
            fault = (
                f"has the bad colour {shown(piece.text)}" if piece.text else "is missing its colour"
            )
            hint = did_you_mean(piece.text.lower(), NAMED)
            if parse_color("#" + piece.text):
                hint = f"; did you mean `#{piece.text}`?"
            raise self.cancel(piece, fault, f"write `#RRGGBB`, `#RRGGBBAA` or a CSS name{hint}")
        return color

    def input(self, piece: Substring) -> None:
        if not piece.text:
            self.complain(piece, "is missing a texture")
        self.inputs.append(piece)

    def finish(self) -> None:
        rest = self.rest()
        if rest.text.strip(": "):
            nested = self.inputs or PLACEMENT.search(rest.text)
            self.complain(
                rest,
                f"has {shown(rest.text)} left over, which the client ignores",
                ESCAPE_HELP if nested else "",
            )


class Modifier(NamedTuple):
    prefix: str
    """The client knows a modifier by how it starts; only some need their colon for that."""
    signature: str
    read: Callable[[Arguments], Values]
    needs_base: bool = True

    @property
    def name(self) -> str:
        return self.prefix.strip("[:")

    @property
    def usage(self) -> str:
        return self.prefix + self.signature

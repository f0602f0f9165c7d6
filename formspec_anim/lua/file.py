"""A Lua file's text, kept so that it can be written back byte for byte."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from formspec_anim.base.edits import edited
from formspec_anim.base.files import encoding_of, read_bytes
from formspec_anim.base.findings import Edit
from formspec_anim.base.source import Place

_Fact = TypeVar("_Fact")


class LuaFile:
    """A Lua file. Offsets count characters of `text`, which keeps line ends and stray bytes."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        data = read_bytes(path) if data is None else data
        self.path = path
        # Lua reads bytes, so an old comment in Latin-1 is allowed.
        self.text = data.decode(errors="surrogateescape")
        self.is_wide = not encoding_of(data).startswith("utf-8")
        self.worked_out: dict[object, Any] = {}  # by `once_per_file`

    @cached_property
    def printable(self) -> str:
        """The text with U+FFFD for each stray byte, so that its offsets stay the same."""
        return self.text if self.text.isascii() else re.sub("[\udc80-\udcff]", "\ufffd", self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\r\n?|\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        return Place(str(self.path), line, column, self.printable, offset)

    def line(self, number: int) -> str:
        starts = self._line_starts[number - 1 : number + 1] if number > 0 else []
        return self.printable[slice(*[*starts, None][:2])].rstrip("\r\n") if starts else ""

    def start_of(self, line: int) -> int:
        """The offset of the first word of a line."""
        text, start = self.line(line), self._line_starts[min(line, len(self._line_starts)) - 1]
        return start + len(text) - len(text.lstrip())

    def edited(self, edits: Iterable[Edit]) -> bytes:
        return edited(self.text, edits).encode(errors="surrogateescape")


def once_per_file(work: Callable[[LuaFile], _Fact]) -> Callable[[LuaFile], _Fact]:
    """Keeps a function's result with the file, so that it lasts just as long."""

    def kept(file: LuaFile) -> _Fact:
        if work not in file.worked_out:
            file.worked_out[work] = work(file)
        result: _Fact = file.worked_out[work]
        return result

    return kept

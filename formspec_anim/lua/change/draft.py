"""A file while it is being changed in memory."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise

from formspec_anim.base.files import line_end_of
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.changes import UnprovedError
from formspec_anim.lua.change.code import Code
from formspec_anim.lua.change.variables import Variables
from formspec_anim.lua.file import LuaFile

_REST = re.compile(
    r"[ \t]*(?P<sign>\.\.(?!\.)|[,;])?(?P<comment>[ \t]*--(?!\[=*\[)[^\r\n]*|[ \t]*)"
)


class LuaDraft:
    """Each change is made on a fresh syntax tree, so none needs to know of the others."""

    def __init__(self, code: Code) -> None:
        self.original, self.code, self.variables = code.file, code, Variables(code)
        self.line_end = line_end_of(code.text)
        self._rounds: list[tuple[list[Span], list[int]]] = []  # with the growth before each span

    def apply(self, edits: Iterable[Edit]) -> None:
        ordered = sorted(dict.fromkeys(edits), key=lambda edit: edit.span)
        for one, other in pairwise(ordered):
            if other.span.start < one.span.end:
                raise self.refusal("the same Lua would need two different values", one.span.start)
        growth = accumulate((len(text) - end + start for (start, end), text in ordered), initial=0)
        self._rounds.append(([edit.span for edit in ordered], list(growth)))
        self.code = Code(LuaFile(self.original.path, self.code.file.edited(ordered)))
        self.variables = Variables(self.code)

    def now(self, offset: int) -> int:
        """Where a character of the original file is now."""
        for spans, growth in self._rounds:
            offset += growth[bisect_right(spans, offset, key=lambda span: span.end)]
        return offset

    def refusal(self, reason: str, offset: int) -> UnprovedError:
        """An error about a place in the draft. It names the line of the file as it is saved."""
        original = bisect_right(range(len(self.original.text)), offset, key=self.now) - 1
        return UnprovedError(reason, self.original, max(original, 0))

    def line_start(self, offset: int) -> int:
        return self.code.text.rfind(self.line_end[-1], 0, offset) + 1

    def line_before(self, offset: int) -> str:
        return self.code.text[self.line_start(offset) : offset]

    def indent_at(self, offset: int) -> str:
        indent = re.compile(r"[ \t]*").match(self.code.text, self.line_start(offset))
        return indent[0] if indent else ""

    def line_after(self, offset: int) -> re.Match[str] | None:
        """The rest of a line, if that is at most a `sign` that joins or parts, and a `comment`."""
        rest = _REST.match(self.code.text, offset)
        assert rest is not None
        return rest if self.code.text[rest.end() : rest.end() + 1] in "\r\n" else None

    def has_break(self, start: int, end: int) -> bool:
        return self.line_end[-1] in self.code.text[start:end] or "\n" in self.code.text[start:end]

    def whole_lines(self, start: int, end: int) -> Span:
        """The lines from one offset to the end of a line, with one line end."""
        start, text = self.line_start(start), self.code.text
        if end < len(text):
            return Span(start, end + 1 + text.startswith("\r\n", end))
        return Span(max(start - len(self.line_end), 0), end)

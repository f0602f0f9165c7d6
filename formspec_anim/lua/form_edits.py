"""Turns edits to a form's text into edits to the Lua that makes it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.findings import Edit, Span
from formspec_anim.base.guard import real_path
from formspec_anim.lua import literals
from formspec_anim.lua.file import LuaFile
from formspec_anim.lua.origins import ComputedError, LuaLine, Origins, Written
from formspec_anim.lua.tree import Tree
from formspec_anim.syntax.parser import parse_nodes

_LONGEST_LINE = 160


class FormInLua:
    def __init__(self, text: str, origins: Origins, require_editable: Callable[[LuaFile], None]):
        self._text, self._origins, self._require_editable = text, origins, require_editable

    def require_written(self, span: Span) -> None:
        for part in self._parts(span):
            self._written(part)

    def warning(self, span: Span) -> str:
        start = span.start - (span.start == span.end > 0)
        written = self._origins.written(start, start + 1)
        if written is None or written.spelling == "computed":
            return ""
        line = _line(written.file, written.start)
        if written.uses > 1:
            return f"The same Lua makes {written.uses} parts of this form, and all change: {line}"
        if written.in_loop:
            return f"A loop makes this, and all that it makes will change: {line}"
        if written.spelling == "number" and (name := literals.variable_of(written)):
            return f"This number is `{name}`, and all that uses it will change: {line}"
        if not written.is_sure:
            return f"Several lines of Lua could make this. The one that would change is {line}"
        return ""

    def rewritten(self, edits: Sequence[Edit]) -> dict[Path, bytes]:
        by_file: dict[LuaFile, set[Edit]] = defaultdict(set)
        for edit in edits:
            for file, own in self._in_lua(edit):
                by_file[file].add(own)
        contents = {}
        for file, unordered in by_file.items():
            ordered = sorted(unordered)
            for one, other in pairwise(ordered):
                if other.span.start < one.span.end or one.span == other.span:
                    line = _line(file, one.span.start)
                    raise FormspecError(f"the same Lua would need two different values: {line}")
            contents[real_path(file.path)] = new = file.edited(ordered)
            if Tree(LuaFile(file.path, new)).error() and not Tree(file).error():
                line = _line(file, ordered[0].span.start)
                raise FormspecError(f"this edit would break the Lua, so make it by hand in {line}")
        return contents

    def _in_lua(self, edit: Edit) -> Iterator[tuple[LuaFile, Edit]]:
        span, text = edit
        if text:
            written = self._written(span)
            is_element = span.start == span.end and self._follows_element(span.start)
            added = literals.added_line(written, text) if is_element else None
            yield written.file, added or literals.replacement(written, text)
            return
        for part in self._parts(span):
            first, last = (self._origins.written(at, at + 1) for at in (part.start, part.end - 1))
            ways = literals.removed_line, literals.removed_stretch
            cuts = (way(first, last) for way in ways) if first and last else ()
            if first and (cut := next(filter(None, cuts), None)):
                self._require_editable(first.file)
                yield first.file, cut
            else:
                written = self._written(part)
                yield written.file, literals.replacement(written, "")

    def _follows_element(self, offset: int) -> bool:
        return any(node.end == offset for node in parse_nodes(self._text))

    def _parts(self, span: Span) -> list[Span]:
        """Splits a span into its elements, unless one literal has them all. The gaps stay."""
        whole = self._origins.written(*span) if span.end > span.start else None
        nodes = [node for node in parse_nodes(self._text[slice(*span)]) if node.text]
        if (whole and whole.spelling != "computed") or not (nodes and nodes[-1].closed):
            return [span]
        return [Span(span.start + node.span.start, span.start + node.end) for node in nodes]

    def _written(self, span: Span) -> Written:
        start, end = span
        if start == end:
            return self._gap(start)
        written = self._origins.written(start, end)
        if written is None:
            place = self._origins(start)
            raise ComputedError(_line(file := LuaFile(Path(place.file)), file.start_of(place.line)))
        if written.spelling == "computed":
            raise ComputedError(_line(written.file, written.start))
        self._require_editable(written.file)
        return written

    def _gap(self, offset: int) -> Written:
        """Where to insert at an offset. An empty value may be a variable, which is refused."""
        if offset == 0:
            first = self._written(Span(0, 1))
            return first._replace(end=first.start)
        before = self._written(Span(offset - 1, offset))
        if not self._follows_element(offset):
            after = self._origins.written(offset, offset + 1)
            if after is None or (after.file, after.start) != (before.file, before.end):
                raise ComputedError(_line(before.file, before.start))
        return before._replace(start=before.end)


def _line(file: LuaFile, offset: int) -> LuaLine:
    number = file.place(offset).line
    text = re.sub(r"\s+", " ", file.line(number)).strip().replace("`", "'")
    return LuaLine(file.path.name, number, text[:_LONGEST_LINE])

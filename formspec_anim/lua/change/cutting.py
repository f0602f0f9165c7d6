"""Taking an element out of its Lua: as a copy, or with the line that it leaves empty."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.changes import LuaElement
from formspec_anim.lua.change.code import (
    BLOCKS,
    ancestors,
    arguments_of,
    bare,
    bracketed,
    child,
    holds,
    inner,
    operands_of,
    operator_of,
)
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.lists import appended_by, remove_expression
from formspec_anim.lua.change.patterns import FormatString, format_call_of, format_string_around
from formspec_anim.lua.change.snippets import ComputedPart, Snippet
from formspec_anim.lua.change.spelling import with_brackets
from formspec_anim.lua.reader.formatting import DIRECTIVE
from formspec_anim.lua.template import string_at

_SPREAD = "this element is put together in several steps, so change it by hand"
_BLANK = re.compile(r"(?:\s|\\[nt])*")


class _Part(NamedTuple):
    """An expression that makes a part of an element, or a `span` of a literal that does."""

    node: Node
    span: Span | None = None


class ElementCode:
    """An element in a draft, until that changes."""

    def __init__(self, draft: LuaDraft, element: LuaElement, is_formatted: bool) -> None:
        self._draft, self._code, self._is_formatted = draft, draft.code, is_formatted
        self._format: FormatString | None = None
        if call := element.call:
            self._span = Span(draft.now(call.start), draft.now(call.end - 1) + 1)
            self._parts = [_Part(self._code.node_at(*self._span))]
        else:
            self._span = Span(draft.now(element.first.start), draft.now(element.last.end - 1) + 1)
            self._parts = self._find_parts()

    @property
    def expressions(self) -> list[Node]:
        """The Lua that works out its computed parts."""
        values = self._format.values_in(*self._span) if self._format else []
        return [node for node, span in self._parts if span is None] + values

    def snippet(self) -> Snippet:
        code, first, last = self._code, self._parts[0].node, self._parts[-1].node
        parts = [each for part in self._parts for each in self._pieces(part)]
        if not all(map(self._is_whole, self._parts)):
            return Snippet(parts)
        expression, chain = "", code.chain_of(first)
        if self._format and len(self._parts) == len(operands_of(chain)):
            if call := format_call_of(self._draft, bracketed(chain)):
                expression, last = code.source(call), call
        elif not self._is_formatted and holds(chain, last):
            expression = code.text[first.start_byte : last.end_byte]
        closed = re.compile(r"\)?").match(code.text, last.end_byte)
        rest = self._draft.line_after(closed.end() if closed else 0)
        return Snippet(parts, expression, rest["comment"].rstrip() if rest else "")

    def remove(self, *, tidy: bool) -> None:
        """Removes the element. `tidy` also removes an entry or a statement that is left empty."""
        draft, code, (start, end) = self._draft, self._code, self._span
        edits = []
        if self._format and (values := self._format.values_in(start, end)):
            edits.append(_without_arguments(self._format.call, values))
        (first, _), (last, _) = ends = self._parts[0], self._parts[-1]
        is_long = code.text[first.start_byte] == "["
        is_kept = not (all if is_long else any)(map(self._is_whole, ends))
        if is_kept and self._can_merge(first, last):
            edit = Edit(self._with_own_line(self._span), "")
            draft.apply(edits + (with_brackets(code, first, [edit]) if first == last else [edit]))
            return
        whole = [part.node for part in self._parts if self._is_whole(part)]
        cuts = [(node, span) for node, span in self._parts if span and node not in whole]
        # From the end, so that the places of the others stay as they are.
        for node, span in reversed(self._parts):
            if edits:
                draft.apply([edits.pop()])
            now = draft.code.node_at(node.start_byte, node.end_byte)
            if span and (node, span) in cuts:
                draft.apply(with_brackets(draft.code, now, [Edit(span, "")]))
            else:
                remove_expression(draft, now, tidy=tidy)

    def _find_parts(self) -> list[_Part]:
        code, (start, end) = self._code, self._span
        first, last = code.string_at(start), code.string_at(end - 1)
        if not first or not last or end <= start:
            raise self._draft.refusal(_SPREAD, start)
        common = next(each for each in ancestors(first) if holds(each, last))
        parts = [self._part(each) for each in self._operands(common)]
        self._is_formatted &= parts[0].node == first
        if self._is_formatted:
            self._format = format_string_around(self._draft, first)
            has_values = any(each != "%%" for each in DIRECTIVE.findall(code.text, start, end))
            if has_values and not self._format:
                raise self._draft.refusal("`format` fills this element in another place", start)
        return parts

    def _operands(self, common: Node) -> Iterator[Node]:
        start, end = self._span
        for member in inner(common) if common.type in (*BLOCKS, "table_constructor") else [common]:
            if member.end_byte <= start or end <= member.start_byte:
                continue
            operands = operands_of(child(member, "value") if member.type == "field" else member)
            if common.type in BLOCKS and not (operands := appended_by(self._draft, member)):
                raise self._draft.refusal(_SPREAD, member.start_byte)
            yield from (
                each for each in operands if start < each.end_byte and each.start_byte < end
            )

    def _part(self, node: Node) -> _Part:
        start, end = self._span
        if bare(node).type == "string":
            first, last = self._code.body_of(node := bare(node))
            return _Part(node, Span(max(start, first), min(end, last)))
        before = self._code.text[node.start_byte : max(start, node.start_byte)]
        after = self._code.text[min(end, node.end_byte) : node.end_byte]
        is_cut = not re.fullmatch(r"[\w.]*[\s(]*(?:[\"']|\[=*\[)?\s*", before) or (
            after and not re.match(r"\s*(?:[\"']|\]=*\])\s*[,)]", after)
        )
        if is_cut or (before and after):
            raise self._draft.refusal(_SPREAD, start)
        return _Part(node)

    def _is_whole(self, part: _Part) -> bool:
        if part.span is None:
            return True
        start, end = self._code.body_of(part.node)
        rest = self._code.text[start : part.span.start] + self._code.text[part.span.end : end]
        return _BLANK.fullmatch(rest) is not None

    def _pieces(self, part: _Part) -> Iterator[str | ComputedPart]:
        code, (node, span) = self._code, part
        if span is None:
            yield self._computed(node)._replace(is_in_pattern=self._is_formatted)
            return
        known = string_at(*code.spot(node))
        places = known.offsets or range(known.spot.start, known.spot.end + 1)
        pairs = zip(known.text, places, strict=False)
        text, done = "".join(each for each, at in pairs if span.start <= at < span.end), 0
        values = iter(self._format.values_in(*span) if self._format else ())
        for mark in DIRECTIVE.finditer(text) if self._is_formatted else ():
            yield text[done : mark.start()]
            yield "%" if mark[0] == "%%" else self._computed(next(values), mark[0])
            done = mark.end()
        yield text[done:]

    def _computed(self, node: Node, directive: str = "") -> ComputedPart:
        is_loose = operator_of(node) not in ("", "..", "+", "-", "*", "/", "%", "^")
        return ComputedPart(self._code.source(node), directive, is_loose)

    def _can_merge(self, first: Node, last: Node) -> bool:
        """Whether cutting from inside one literal to inside another leaves a tidy one."""
        code = self._code
        if first.type != "string" or last.type != "string":
            return False
        quotes, between = code.quotes_of(first), (first.end_byte, last.start_byte)
        return first == last or (
            quotes == code.quotes_of(last)
            and holds(code.chain_of(first), last)
            and (len(quotes[0]) > 1 or not self._draft.has_break(*between))
        )

    def _with_own_line(self, span: Span) -> Span:
        """A span inside a literal, with its line if nothing else is on that."""
        text, (start, end) = self._code.text, span
        rest = re.compile(r"[ \t]*(?=[\r\n])").match(text, end)
        if rest and not self._draft.line_before(start).strip():
            return self._draft.whole_lines(start, rest.end())
        return span


def _without_arguments(call: Node, values: list[Node]) -> Edit:
    written = inner(child(call, "arguments"))
    at, rest = written.index(values[0]), arguments_of(call)[arguments_of(call).index(values[-1]) :]
    if len(rest) > 1:
        return Edit(Span(values[0].start_byte, rest[1].start_byte), "")
    start = written[at - 1].end_byte if at else child(call, "arguments").start_byte + 1
    return Edit(Span(start, values[-1].end_byte), "")

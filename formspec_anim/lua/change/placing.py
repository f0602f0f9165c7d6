"""Writing elements beside another one, as its author would."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.changes import NewElements
from formspec_anim.lua.change.code import (
    BLOCKS,
    arguments_of,
    bracketed,
    child,
    inner,
    operands_of,
    parent,
)
from formspec_anim.lua.change.draft import LuaDraft
from formspec_anim.lua.change.lists import (
    add_members,
    add_operands,
    dots_near,
    is_in_lines,
    member_with,
)
from formspec_anim.lua.change.patterns import format_call_of, format_string_around
from formspec_anim.lua.change.snippets import Snippet
from formspec_anim.lua.change.spelling import in_string, with_brackets


class Placing:
    """The place of new elements in a draft, until that changes."""

    def __init__(self, draft: LuaDraft, change: NewElements, is_formatted: bool) -> None:
        self._draft, self._code, self._before = draft, draft.code, change.before
        spot = change.call or change.anchor
        start, end = draft.now(spot.start), draft.now(spot.end - 1) + 1
        string = self._code.string_at(start)
        self._string = string if string and string.start_byte < start else None
        self._is_formatted = is_formatted and self._string is not None
        self._offset = start if change.before else end
        self.node = self._string or self._code.node_at(start, end)

    def write(self, snippets: Sequence[Snippet], *, tidy: bool) -> None:
        """`tidy` allows new table entries and statements. Otherwise all is joined with `..`."""
        if self._string and not self._is_at_edge(self._string):
            self._draft.apply(self._inside(self._string, snippets))
        else:
            self._draft.apply(self._beside(snippets, tidy))

    def _is_at_edge(self, string: Node) -> bool:
        start, end = self._code.body_of(string)
        text = self._code.text
        rest = text[start : self._offset] if self._before else text[self._offset : end]
        return re.fullmatch(r"(?:\s|\\n)*", rest) is not None and not self._has_lines(string)

    def _has_lines(self, string: Node) -> bool:
        is_long = self._code.text[string.start_byte] == "["
        return is_long and self._draft.has_break(string.start_byte, string.end_byte)

    def _inside(self, string: Node, snippets: Sequence[Snippet]) -> list[Edit]:
        code, draft, at = self._code, self._draft, self._offset
        opener, closer = code.quotes_of(string)
        gap = ""
        if self._has_lines(string):
            line = draft.line_before(at) if self._before else code.text[at : at + 200]
            if not line.strip() if self._before else re.match(r"[ \t]*(?:[\r\n]|\]=*\])", line):
                following = re.compile(r"[ \t]*[\r\n]+([ \t]*)\w").match(code.text, at)
                is_first = not draft.has_break(string.start_byte, at)
                indent = following[1] if following and is_first else draft.indent_at(at)
                gap = draft.line_end + indent

        def written(snippet: Snippet) -> str:
            head, *rest = parts = snippet.parts
            if not snippet.computed:
                return in_string(code, string, snippet.text)
            tail = parts[-1]
            if (
                isinstance(head, str)
                and isinstance(tail, str)
                and not any(p.directive for p in snippet.computed)
            ):
                middle = Snippet(rest[:-1]).as_expression(
                    '"' if len(closer) > 1 else closer, " .. "
                )
                head, tail = (in_string(code, string, each) for each in (head, tail))
                return f"{head}{closer} .. {middle} .. {opener}{tail}"
            whole = snippet.as_expression('"', " .. ")
            return f"{' ' * (len(closer) > 1)}{closer} .. {whole} .. {opener}"

        own = self._as_written(snippets)
        text = "".join(written(s) + gap if self._before else gap + written(s) for s in own)
        edit = Edit(Span(at, at), text)
        edits = (
            [edit] if any(each.computed for each in own) else with_brackets(code, string, [edit])
        )
        return edits + self._arguments(snippets)

    def _as_written(self, snippets: Sequence[Snippet]) -> Sequence[Snippet]:
        return [each.as_pattern() for each in snippets] if self._is_formatted else snippets

    def _beside(self, snippets: Sequence[Snippet], tidy: bool) -> list[Edit]:
        code, draft, node, edge = self._code, self._draft, self.node, 0 if self._before else -1
        if parent(node).type in BLOCKS:
            raise draft.refusal(
                "a function adds this element, so add beside it by hand", self._offset
            )
        while True:
            node = bracketed(node)
            chain, member = code.chain_of(node), member_with(draft, node)
            operands = member[1] if member else operands_of(chain)
            is_list = len(operands) > 1 and is_in_lines(draft, chain)
            if node != operands[edge] or is_list:
                member = None
                break
            if call := format_call_of(draft, bracketed(chain)):
                node, self._is_formatted = call, False
            elif bracketed(chain) != chain and not member:
                node = chain
            else:
                break
        string = self._string or next(
            (each for each in operands_of(chain) if each.type == "string"), None
        )
        quote = code.quotes_of(string)[0] if string else '"'
        quote, dots = quote if len(quote) == 1 else '"', dots_near(draft, node)
        lines = [
            (each.as_expression(quote, dots), each.comment) for each in self._as_written(snippets)
        ]
        if member and tidy:
            edits = add_members(draft, *member, lines, before=self._before)
        else:
            edits = add_operands(draft, node, lines, before=self._before)
        return edits + self._arguments(snippets)

    def _arguments(self, snippets: Sequence[Snippet]) -> list[Edit]:
        """The edit that gives `format` the values for the new directives, if there are any."""
        values = [each for snippet in snippets for each in snippet.values]
        if not values or not self._is_formatted:
            return []
        if (around := format_string_around(self._draft, self.node)) is None:
            raise self._draft.refusal("`format` fills this text in another place", self._offset)
        given, written = arguments_of(around.call), child(around.call, "arguments")
        index = around.index_at(self._offset)
        lead = self._draft.line_before(given[min(index, len(given) - 1)].start_byte)
        is_listed = len(given) > 2 and self._draft.has_break(
            given[-2].end_byte, given[-1].start_byte
        )
        comma = f",{self._draft.line_end}{lead}" if is_listed and not lead.strip() else ", "
        if index < len(given):
            at, text = given[index].start_byte, comma.join([*values, ""])
        elif inner(written):
            at, text = given[-1].end_byte, comma.join(["", *values])
        else:
            at, text = written.start_byte + 1, comma.join(values)
        return [Edit(Span(at, at), text)]

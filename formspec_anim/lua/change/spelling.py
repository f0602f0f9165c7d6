"""Writing a form's text in a Lua literal, so that it comes out as it was meant."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from formspec_anim.base.edits import edited
from formspec_anim.base.files import line_end_of
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lua.change.code import Code
from formspec_anim.lua.template import Passage
from formspec_anim.syntax.escapes import unescape
from formspec_anim.syntax.lua_strings import quoted


def before_passing(text: str, through: Sequence[Passage]) -> str:
    """The text that comes out as `text` once it has gone through these functions."""
    for passage in reversed(through):
        if passage == "format":
            text = text.replace("%", "%%")
        elif passage == "translate":
            text = text.replace("@", "@@").replace("\n", "@n")
        else:
            text = unescape(text)
    return text


def in_quotes(text: str, quote: str) -> str:
    """What stands between the quotes of a literal with this text."""
    body = quoted(text)[1:-1]
    return body if quote == '"' else body.replace('\\"', '"').replace("'", "\\'")


def in_string(code: Code, string: Node, text: str) -> str:
    """A text as it is written inside this literal."""
    if (quote := code.quotes_of(string)[0])[0] != "[":
        return in_quotes(text, quote)
    return text.replace("\n", line_end_of(code.text)) if "\n" in text else text


def with_brackets(code: Code, string: Node, edits: Sequence[Edit]) -> list[Edit]:
    """Edits inside a literal, with those that make `[[ ]]` longer if the text would end it."""
    opener, closer = code.quotes_of(string)
    if opener[0] != "[":
        return list(edits)
    start, end = code.body_of(string)
    inside = [Edit(Span(span.start - start, span.end - start), text) for span, text in edits]
    body, level = edited(code.text[start:end], sorted(inside)), closer[1:-1]
    # Lua 5.1 also refuses `[[` inside `[[ ]]`.
    while f"]{level}]" in body + f"]{level}" or (not level and re.search(r"\[\[", body)):
        level += "="
    if level == closer[1:-1]:
        return list(edits)
    more = "=" * (len(level) - len(closer) + 2)
    return [Edit(Span(start - 1, start - 1), more), *edits, Edit(Span(end + 1, end + 1), more)]

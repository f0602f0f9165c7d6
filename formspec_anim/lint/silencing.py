"""Comments such as `-- formspec-anim: ignore missing-texture`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from formspec_anim.base.diagnostics import Diagnostic
from formspec_anim.base.files import line_end_of
from formspec_anim.base.findings import Edit, Span
from formspec_anim.lint.catalog import RULES

_COMMENT = re.compile(
    r"--+[ \t]*formspec-anim:[ \t]*ignore\b[ \t]*([a-z][-a-z]*(?:[ \t,]+[-a-z]+)*)?"
)
_LONG_STRING = re.compile(r"\[(=*)\[.*?\]\1\]", re.DOTALL)
_ALL = "*"


def without_silenced(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    def is_silenced(each: Diagnostic) -> bool:
        text = each._built.text if each._built else each._text
        if "formspec-anim:" not in text or each.code not in RULES:
            return False
        words = _silenced(text).get(each.line, set())
        return not words.isdisjoint((_ALL, each.code, RULES[each.code].category))

    return [each for each in diagnostics if not is_silenced(each)]


def ignoring(lua: str, offset: int, code: str) -> Edit | None:
    """The edit that silences a rule on the line of an offset. None if no comment can be there."""
    from formspec_anim.lua.tree import strings_in

    start = lua.rfind("\n", 0, offset) + 1
    if around := next((each for each in strings_in(lua) if each.start < start < each.end), None):
        start = lua.rfind("\n", 0, around.start) + 1
        if any(each.start < start < each.end for each in strings_in(lua)):
            return None
    above = lua[lua.rfind("\n", 0, max(start - 1, 0)) + 1 : start].lstrip()
    if (comment := _COMMENT.match(above)) and comment[1]:
        at, text, added = start - len(above) + comment.start(1), f"{code}, ", 0
    else:
        indent = re.compile(r"[ \t]*").findall(lua, start, offset)[0]
        at, text, added = start, f"{indent}-- formspec-anim: ignore {code}{line_end_of(lua)}", 1
    words = _silenced(lua[:at] + text + lua[at:]).get(lua.count("\n", 0, offset) + 1 + added, ())
    return Edit(Span(at, at), text) if code in words else None


@lru_cache(maxsize=8)
def _silenced(text: str) -> dict[int, set[str]]:
    """The words ignored on each line. A lone comment covers the next line and its long string."""
    silenced: dict[int, set[str]] = {}
    line, done = 1, 0
    for comment in _COMMENT.finditer(text):
        line, done = line + text.count("\n", done, comment.start()), comment.start()
        last = line
        if not text[text.rfind("\n", 0, done) + 1 : done].strip():
            start = text.find("\n", done) + 1
            opening = re.compile(r"[^\n]*?(?=\[=*\[)").match(text, start)
            long = opening and _LONG_STRING.match(text, opening.end())
            last += 1 + (long[0].count("\n") if long else 0)
        for number in range(line, last + 1):
            silenced.setdefault(number, set()).update(re.split(r"[\s,]+", comment[1] or _ALL))
    return silenced

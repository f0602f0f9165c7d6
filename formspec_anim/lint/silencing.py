"""Comments such as `-- formspec-anim: ignore missing-texture`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from formspec_anim.base.diagnostics import Diagnostic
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
